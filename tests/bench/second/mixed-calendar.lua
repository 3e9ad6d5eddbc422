-- Expands recurring appointments from their rules with coroutines, and merges them into agendas.
local class = require "lib.class"
local Date = require "lib.date"
local Rng = require "lib.rng"
local util = require "lib.util"

local PEOPLE = 80 * (tonumber(arg[1]) or 1)
local WEEKDAYS = { "MO", "TU", "WE", "TH", "FR", "SA", "SU" }

local Rule = class()

function Rule:init(fields)
  self.title, self.start = fields.TITLE, Date.parse(fields.START)
  self.interval = tonumber(fields.INTERVAL or "1")
end

function Rule:dates()
  return coroutine.wrap(function() self:generate(coroutine.yield) end)
end

function Rule:describe(date)
  return string.format("%s %s %s", WEEKDAYS[date:weekday()], tostring(date), self.title)
end

local Daily = class(Rule)

function Daily:wanted() return self.interval > 0 end

function Daily:generate(emit)
  local date = self.start
  while true do
    if self:wanted(date) then emit(date) end
    date = date + self.interval
  end
end

local Weekly = class(Daily)

function Weekly:init(fields)
  Weekly.super.init(self, fields)
  self.interval, self.days = 1, {}
  for day in fields.BYDAY:gmatch("%u%u") do self.days[day] = true end
end

function Weekly:wanted(date) return self.days[WEEKDAYS[date:weekday()]] end

local Monthly = class(Rule)

function Monthly:generate(emit)
  local months = self.start.year * 12 + self.start.month - 1
  while true do
    local exists, date = pcall(Date.new, math.floor(months / 12), months % 12 + 1, self.start.day)
    if exists then emit(date) end
    months = months + self.interval
  end
end

function Monthly:describe(date) return Rule.describe(self, date):upper() end

local KINDS = { DAILY = Daily, WEEKLY = Weekly, MONTHLY = Monthly }

local function parse_rule(text)
  local fields = {}
  for key, value in text:gmatch("(%u+)=([^;]*)") do fields[key] = value end
  return KINDS[fields.FREQ](fields)
end

local function agenda(last, ...)
  local heads = {}
  for i, rule in ipairs { ... } do
    local advance = rule:dates()
    heads[i] = { rule = rule, advance = advance, date = advance() }
  end
  return function()
    local first = heads[1]
    for i = 2, #heads do
      if heads[i].date < first.date then first = heads[i] end
    end
    local date = first.date
    if last < date then return nil end
    first.date = first.advance()
    return date, first.rule
  end
end

local rng = Rng.new(20240229)
local titles = { "stand-up", "choir", "rent", "swimming", "backup", "dentist", "bins" }
local function random_rule(frequency)
  return parse_rule(("FREQ=%s;START=2021%02d%02d;INTERVAL=%d;BYDAY=%s,%s;TITLE=%s"):format(
    frequency, rng:pick { 1, 3, 5, 7 }, rng:int(31), rng:int(5), rng:pick(WEEKDAYS), rng:pick(WEEKDAYS),
    rng:pick(titles)))
end

local entries, clashes, size, final = 0, 0, 0, nil
for _ = 1, PEOPLE do
  local lines, previous = {}, nil
  for date, rule in agenda(Date.new(2026, 12, 31), random_rule "DAILY", random_rule "WEEKLY", random_rule "WEEKLY",
    random_rule "MONTHLY", random_rule "MONTHLY") do
    if date == previous then clashes = clashes + 1 end
    lines[#lines + 1], previous = rule:describe(date), date
  end
  final = table.concat(lines, "\n")
  entries, size = entries + #lines, size + #final
end
util.printf("%d entries, %d clashes, %d bytes", entries, clashes, size)
util.printf("the last agenda ends with %s (checksum %d)", final:match("[^\n]*$"), util.checksum(final))
