-- A search box's suggestions: a trie of phrases that is filled, queried with typing errors, and rebuilt.
local class = require "lib.class"
local Rng = require "lib.rng"
local util = require "lib.util"

local DAYS = 4 * (tonumber(arg[1]) or 1)

local Trie = class()

function Trie:init()
  self.root, self.nodes = { children = {} }, 1
end

function Trie:insert(word, weight)
  local node = self.root
  for letter in word:gmatch(".") do
    if not node.children[letter] then
      node.children[letter] = { letter = letter, children = {} }
      table.insert(node.children, node.children[letter])
      self.nodes = self.nodes + 1
    end
    node = node.children[letter]
  end
  node.weight = (node.weight or 0) + weight
end

local function collect(node, prefix, found)
  if node.weight then found[#found + 1] = { text = prefix, weight = node.weight } end
  for _, child in ipairs(node.children) do collect(child, prefix .. child.letter, found) end
  return found
end

function Trie:candidates(prefix)
  local node = self.root
  for i = 1, #prefix do
    node = node.children[prefix:sub(i, i)]
    if not node then return {} end
  end
  return collect(node, prefix, {})
end

function Trie:suggest(typed, count)
  local found = self:candidates(typed)
  table.sort(found, function(a, b)
    if a.weight ~= b.weight then return a.weight > b.weight end
    return a.text < b.text
  end)
  local best = {}
  for i = 1, math.min(count, #found) do best[i] = found[i].text end
  return best
end

-- Falls back on the words within one edit of what was typed.
local ForgivingTrie = class(Trie)

local function near(node, prefix, typed, above, found)
  for _, child in ipairs(node.children) do
    local letter = child.letter
    local row, least = { above[1] + 1 }, above[1] + 1
    for i = 1, #typed do
      local cost = typed:sub(i, i) == letter and 0 or 1
      row[i + 1] = math.min(row[i] + 1, above[i + 1] + 1, above[i] + cost)
      least = math.min(least, row[i + 1])
    end
    if child.weight and row[#row] <= 1 then found[#found + 1] = { text = prefix .. letter, weight = child.weight } end
    if least <= 1 then near(child, prefix .. letter, typed, row, found) end
  end
  return found
end

function ForgivingTrie:candidates(typed)
  local found = Trie.candidates(self, typed)
  if #found > 0 then return found end
  local first = {}
  for i = 0, #typed do first[i + 1] = i end
  return near(self.root, "", typed, first, found)
end

local rng = Rng.new(1066)
local syllables = util.split("ka lo mi ra ten su vo ne bar di fo gul hi jo pe qua sti wen", " ")
local function invent()
  local parts = {}
  for i = 1, rng:int(2, 5) do parts[i] = rng:pick(syllables) end
  return table.concat(parts)
end

local sum = 0
for day = 1, DAYS do
  local trie, words = ForgivingTrie(), {}
  for i = 1, 15000 do
    words[i] = invent()
    trie:insert(words[i], rng:int(100))
  end
  local offered = 0
  for query = 1, 1200 do
    local word = rng:pick(words)
    local typed = query % 5 == 0 and word:sub(1, 2) .. "x" .. word:sub(4) or word:sub(1, rng:int(4, 7))
    local best = trie:suggest(typed, 5)
    offered, sum = offered + #best, util.checksum(table.concat(best, ","), sum)
  end
  util.printf("day %d: %d nodes, %d suggestions, checksum %d", day, trie.nodes, offered, sum)
end
