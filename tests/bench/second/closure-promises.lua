-- Promises on a job queue: chains of callbacks under pcall, some of which fail and recover.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"

local jobs = {}
local function run_jobs()
  while #jobs > 0 do
    local current = jobs
    jobs = {}
    for _, job in ipairs(current) do job() end
  end
end

local Promise = {}
Promise.__index = Promise

local function settle(promise, state, value)
  if promise.state ~= "pending" then return end
  if state == "kept" and getmetatable(value) == Promise then
    value:next(function(inner) settle(promise, "kept", inner) end, function(reason) settle(promise, "broken", reason) end)
    return
  end
  promise.state, promise.value = state, value
  for _, waiter in ipairs(promise.waiters) do table.insert(jobs, waiter) end
  promise.waiters = nil
end

function Promise.new(start)
  local self = setmetatable({ state = "pending", waiters = {} }, Promise)
  if start then
    start(function(value) settle(self, "kept", value) end, function(reason) settle(self, "broken", reason) end)
  end
  return self
end

function Promise:next(on_kept, on_broken)
  local follower = Promise.new()
  local function react()
    local handler = on_broken
    if self.state == "kept" then handler = on_kept end
    if not handler then return settle(follower, self.state, self.value) end
    local ok, result = pcall(handler, self.value)
    settle(follower, ok and "kept" or "broken", result)
  end
  table.insert(self.waiters or jobs, react)
  return follower
end

function Promise.all(promises)
  return Promise.new(function(keep, fail)
    local results, missing = {}, #promises
    for index, promise in ipairs(promises) do
      promise:next(function(value)
        results[index], missing = value, missing - 1
        if missing == 0 then keep(results) end
      end, fail)
    end
  end)
end

local function fetch(id)
  return Promise.new(function(keep) table.insert(jobs, function() keep(id * 7 % 1000) end) end)
end

local total, recovered = 0, 0
for _ = 1, math.ceil(17000 * scale) do
  local requests = {}
  for i = 1, 6 do
    requests[i] = fetch(random.int(1, 5000)):next(function(value)
      if value % 19 == 0 then error({ code = value }) end
      return fetch(value + i)
    end):next(nil, function(reason)
      recovered = recovered + 1
      return reason.code
    end)
  end
  Promise.all(requests):next(function(values)
    for i = 1, #values do total = (total * 3 + values[i]) % 1000003 end
  end)
  run_jobs()
end
print(string.format("total %d recovered %d", total, recovered))
