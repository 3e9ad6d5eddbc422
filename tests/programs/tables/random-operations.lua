-- Applies seeded random stores to real tables and to a model of docs/tables.md, and
-- compares their content, length and order. PUC Lua, which alone can dump a function,
-- has another order and other borders, so there only the content is compared.
local follows_model = not pcall(string.dump, function() end)

local seed = 20240607
local function random(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n + 1
end

local function power_of_two(least, count)
  while least < count do least = least * 2 end
  return least
end

local function is_name(key) return type(key) == "string" and #key <= 40 end

local Model = {}
Model.__index = Model

local function new_model()
  return setmetatable({ items = {}, length = 0, room = 64, entries = {}, by_key = {}, mark = 8 }, Model)
end

local rules_used = { grow = 0, drop = 0, cut = 0, revive = 0, follow = 0 }
local function note(rule) rules_used[rule] = rules_used[rule] + 1 end

function Model:kill(entry)
  local value = entry.value
  entry.value = nil
  if not is_name(entry.key) then self.by_key[entry.key] = nil end
  return value
end

function Model:set_length(length)
  self.length = length
  self.room = power_of_two(self.room, length)
end

function Model:tidy()
  local keys = {}
  for _, entry in ipairs(self.entries) do
    if entry.value ~= nil and math.type(entry.key) == "integer" and entry.key > 0 then
      keys[#keys + 1] = entry.key
    end
  end
  table.sort(keys)
  for rank = #keys, 1, -1 do
    if self.length + rank > keys[rank] / 2 then
      note("grow")
      for i = 1, rank do self.items[keys[i]] = self:kill(self.by_key[keys[i]]) end
      self:set_length(keys[rank])
      break
    end
  end
  local kept = {}
  for _, entry in ipairs(self.entries) do
    if entry.value ~= nil or (is_name(entry.key) and self.mark < 128) then
      kept[#kept + 1] = entry
    elseif is_name(entry.key) then
      note("drop")
      self.by_key[entry.key] = nil
    end
  end
  self.entries = kept
  self.mark = power_of_two(8, #kept * 3 // 2 + 1)
end

function Model:is_full_but_sparse()
  if self.length < self.room then return false end
  local filled = 0
  for _ in pairs(self.items) do filled = filled + 1 end
  return filled <= self.length / 4
end

function Model:cut()
  note("cut")
  local items, length = self.items, self.length
  self.items, self.length = {}, 0
  for key = 1, length do self:store(key, items[key], true) end
  self.room = power_of_two(64, self.length)
end

function Model:append(value)
  local length = self.length + 1
  self.items[length] = value
  while self.by_key[length + 1] do
    note("follow")
    length = length + 1
    self.items[length] = self:kill(self.by_key[length])
  end
  self:set_length(length)
end

function Model:store(key, value, is_tidying)
  if math.type(key) == "float" then key = math.tointeger(key) or key end
  local entry = self.by_key[key]
  if math.type(key) == "integer" and key >= 1 and key <= self.length then
    self.items[key] = value
    while self.length > 0 and self.items[self.length] == nil do self.length = self.length - 1 end
  elseif value == nil then
    if entry then self:kill(entry) end
  elseif key == self.length + 1 then
    if is_tidying or not self:is_full_but_sparse() then return self:append(value) end
    self:cut()
    self:store(key, value, true)
  elseif entry then
    if entry.value == nil then note("revive") end
    entry.value = value
  elseif #self.entries == self.mark then
    self:tidy()
    self:store(key, value, true)
  else
    entry = { key = key, value = value }
    self.entries[#self.entries + 1] = entry
    self.by_key[key] = entry
  end
end

function Model:in_order()
  local order = {}
  for key = 1, self.length do
    if self.items[key] ~= nil then order[#order + 1] = { key = key, value = self.items[key] } end
  end
  for _, entry in ipairs(self.entries) do
    if entry.value ~= nil then order[#order + 1] = { key = entry.key, value = entry.value } end
  end
  return order
end

-- Clears one key in `clear_one_in` on the way, which a traversal must survive.
local function compare(real, model, clear_one_in)
  local order, seen, is_doomed = model:in_order(), 0, {}
  for _, entry in ipairs(order) do
    assert(real[entry.key] == entry.value, "wrong value")
    is_doomed[entry.key] = clear_one_in and random(clear_one_in) == 1
  end
  assert(not follows_model or #real == model.length, "wrong length")
  local key = next(real)
  while key ~= nil do
    seen = seen + 1
    assert(not follows_model or rawequal(key, order[seen].key), "wrong order")
    if is_doomed[key] then
      real[key] = nil
      model:store(key, nil)
    end
    key = next(real, key)
  end
  assert(seen == #order, "wrong number of keys")
end

local literals = { "x", "y", "z", "name", "kind", "left", "right", "next", "size", "id", "__len2", "parent" }
local others = { true, false, print, 0, -1, 0.5, -2.25, 1e100, math.maxinteger, math.mininteger, 3.0 }
for i = 1, 12 do
  others[#others + 1] = {}
  others[#others + 1] = ("long"):rep(10) .. i
end

local key_makers = {
  function() return literals[random(#literals)] end,
  function() return "key" .. random(300) end,
  function() return others[random(#others)] end,
  function() return random(24) end,
  function() return random(400) end,
  function(model) return model.length + 1 end,
  function(model) return model.length end,
  function(model) return model.length + random(5) end,
}

local function store(real, model, key, value)
  if key == "x" then real.x = value
  elseif key == "name" then real.name = value
  elseif random(4) == 1 then rawset(real, key, value)
  else real[key] = value end
  model:store(key, value)
end

local function mix_of_keys(real, model)
  local makers, nil_one_in = {}, 1 + random(6)
  for i = 1, random(4) do makers[i] = key_makers[random(#key_makers)] end
  for step = 1, random(2) == 1 and random(30) or random(500) do
    store(real, model, makers[random(#makers)](model), random(nil_one_in) > 1 and step or nil)
  end
end

local function queue(real, model)
  local first, last, size = 1, model.length, random(40)
  for _ = 1, random(300) do
    last = last + 1
    store(real, model, last, last)
    while last - first >= size do
      if random(50) > 1 then store(real, model, first, nil) end
      first = first + 1
    end
  end
end

local function backwards(real, model)
  for key = random(150), 1, -random(3) do store(real, model, key, false) end
end

local workloads = { mix_of_keys, mix_of_keys, mix_of_keys, queue, backwards }
for _ = 1, tonumber(arg and arg[1]) or 60 do
  local real, model = {}, new_model()
  for _ = 1, random(6) do
    workloads[random(#workloads)](real, model)
    compare(real, model, random(3) == 1 and random(4))
    compare(real, model)
  end
end

for _, rule in ipairs({ "grow", "drop", "cut", "revive", "follow" }) do
  print(rule, rules_used[rule] > 0)
end
