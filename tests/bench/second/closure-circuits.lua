-- Simulates a clocked digital circuit, an accumulator, in which wires and gates are closures.
-- luacheck: allow defined top
local CYCLES = 4000 * (tonumber(arg[1]) or 1)
local WIDTH = 24

local agenda, now, pending, switches = {}, 0, 0, 0

function after(delay, action)
  local slot = agenda[now + delay]
  if not slot then
    slot = {}
    agenda[now + delay] = slot
  end
  slot[#slot + 1] = action
  pending = pending + 1
end

function settle()
  while pending > 0 do
    now = now + 1
    local slot = agenda[now]
    if slot then
      agenda[now] = nil
      for _, action in ipairs(slot) do action() end
      pending = pending - #slot
    end
  end
end

function wire()
  local level, watchers = false, {}
  local self = {}
  function self.get() return level end
  function self.set(new)
    if new == level then return end
    level, switches = new, switches + 1
    for i = 1, #watchers do watchers[i]() end
  end
  function self.watch(watcher)
    table.insert(watchers, watcher)
    watcher()
  end
  return self
end

local function gate(delay, logic)
  return function(a, b)
    local output = wire()
    local function update()
      local level = logic(a.get(), b.get())
      after(delay, function() output.set(level) end)
    end
    a.watch(update)
    b.watch(update)
    return output
  end
end

AND = gate(2, function(a, b) return a and b end)
OR = gate(2, function(a, b) return a or b end)
NAND = gate(1, function(a, b) return not (a and b) end)

function XOR(a, b)
  local both = NAND(a, b)
  return NAND(NAND(a, both), NAND(b, both))
end

function full_adder(a, b, carry)
  local half = XOR(a, b)
  return XOR(half, carry), OR(AND(a, b), AND(half, carry))
end

function flip_flop(clock, input, output)
  clock.watch(function()
    if not clock.get() then return end
    local level = input.get()
    after(1, function() output.set(level) end)
  end)
end

function bus(width)
  local wires = {}
  for i = 1, width do wires[i] = wire() end
  local function read()
    local number = 0
    for i = width, 1, -1 do number = number * 2 + (wires[i].get() and 1 or 0) end
    return number
  end
  local function write(number)
    for i = 1, width do
      wires[i].set(number % 2 == 1)
      number = math.floor(number / 2)
    end
  end
  return wires, read, write
end

local clock, carry = wire(), wire()
local inputs, _, feed = bus(WIDTH)
local register, total = bus(WIDTH)
for i = 1, WIDTH do
  local sum
  sum, carry = full_adder(inputs[i], register[i], carry)
  flip_flop(clock, sum, register[i])
end

local operand, expected = 1, 0
for cycle = 1, CYCLES do
  operand = operand * 75 % 16777213
  expected = (expected + operand) % 16777216
  feed(operand)
  settle()
  clock.set(true)
  settle()
  clock.set(false)
  assert(total() == expected, "the adder is wrong")
  if cycle % 1000 == 0 then print(cycle, total(), now, switches) end
end
