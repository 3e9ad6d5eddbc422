-- A text adventure in the style of a game script, with globals, played by a bot that types random commands.
-- luacheck: allow defined
local class = require "lib.class"
local Rng = require "lib.rng"
local util = require "lib.util"

TURNS = 200000 * (tonumber(arg[1]) or 1)
dice = Rng.new(1977)
transcript, score = {}, 0

function say(text, ...)
  if select("#", ...) > 0 then text = text:format(...) end
  table.insert(transcript, text)
end

function refuse(text, ...) error({ text = text:format(...) }) end

Thing = class()
function Thing:init(name, place)
  self.name, self.contents = name, {}
  if place then self:move(place) end
end
function Thing:move(place)
  if self.place then
    for i, thing in ipairs(self.place.contents) do
      if thing == self then table.remove(self.place.contents, i) break end
    end
  end
  self.place = place
  table.insert(place.contents, self)
end
function Thing:title() return (self.name:find("^[aeiou]") and "an " or "a ") .. self.name end
function Thing:take() self:move(player); say("Taken.") end
function Thing:use() refuse("The %s does nothing.", self.name) end

Treasure = class(Thing)
function Treasure:take()
  Thing.take(self)
  score = score + 5
end

Lamp = class(Treasure)
function Lamp:title() return Thing.title(self) .. (self.lit and " (lit)" or "") end
function Lamp:use()
  self.lit = not self.lit
  say("The %s is now %s.", self.name, self.lit and "on" or "off")
end

Creature = class(Thing)
function Creature:take() refuse("The %s will not be carried.", self.name) end
function Creature:use()
  say("%s runs off.", (self:title():gsub("^%l", string.upper)))
  self:move(dice:pick(rooms))
end

function list(things)
  local titles = {}
  for _, thing in ipairs(things) do
    if thing ~= player then titles[#titles + 1] = thing:title() end
  end
  return #titles == 0 and "nothing" or (table.concat(titles, ", "):gsub(", ([^,]*)$", " and %1"))
end

function find(name, ...)
  for _, place in ipairs({ ... }) do
    for _, thing in ipairs(place.contents) do
      if thing.name == name then return thing end
    end
  end
  refuse("There is no %s here.", name or "such thing")
end

verbs = {}
function verbs.look() say("You are in the %s. You see %s.", player.place.name, list(player.place.contents)) end
function verbs.inventory() say("You carry %s.", list(player.contents)) end
function verbs.take(name) find(name, player.place):take() end
function verbs.use(name) find(name, player, player.place):use() end
function verbs.drop(name) find(name, player):move(player.place); say("Dropped.") end
function verbs.go(way)
  player:move(player.place.exits[way] or refuse("You cannot go %s.", way))
  verbs.look()
end

synonyms = { get = "take", l = "look", i = "inventory", walk = "go", the = "", to = "", please = "" }

function obey(line)
  local words = util.split(line:lower():gsub("%a+", synonyms), " .!")
  local verb = verbs[words[1]] or refuse("I do not know how to %s.", words[1])
  return verb(util.unpack(words, 2))
end

ways, nouns, rooms = { "north", "south", "east", "west" }, {}, {}
for i, name in ipairs { "hall", "cellar", "attic", "orchard", "chapel", "kitchen" } do rooms[i] = Thing(name) end
for i, room in ipairs(rooms) do
  room.exits = { north = rooms[i % #rooms + 1], south = rooms[i - 1], east = dice:pick(rooms) }
end
for i, name in ipairs(util.split("rope emerald lantern owl apple coin torch troll key idol candle imp", " ")) do
  nouns[i] = name
  local kind = ({ Creature, Thing, Treasure, Lamp })[i % 4 + 1]
  kind(name, dice:pick(rooms))
end
player = Creature("you", rooms[1])

local phrases = { "Get the NOUN", "take NOUN!", "drop NOUN", "Please drop the NOUN.", "use NOUN", "walk to the WAY",
  "go WAY", "l", "i", "eat NOUN" }
local refused, written, sum = 0, 0, 0
for turn = 1, TURNS do
  local line = dice:pick(phrases):gsub("%u%u+", { NOUN = dice:pick(nouns), WAY = dice:pick(ways) })
  say("> " .. line)
  local ok, problem = pcall(obey, line)
  if not ok then
    refused = refused + 1
    say(problem.text)
  end
  if turn % 500 == 0 then
    local page = table.concat(transcript, "\n")
    transcript, written, sum = {}, written + #page, util.checksum(page:sub(-200), sum)
  end
end
print(("score %d, %d refusals, %d bytes, checksum %d"):format(score, refused, written, sum))
print("You end with " .. list(player.contents) .. ".")
