-- Validates hotel bookings against schemas that are composed from small functions, one for each request.
local Rng = require "lib.rng"
local S = require "lib.schema"
local util = require "lib.util"

local REQUESTS = 200000 * (tonumber(arg[1]) or 1)

local function between(low, high)
  return function(n) return n >= low and n <= high, "out of range" end
end

local function whole(n) return n % 1 == 0, "not whole" end

local function length(low, high)
  local fits = between(low, high)
  return function(text) return (fits(#text)), "wrong length" end
end

local function matches(pattern)
  return function(text) return text:find(pattern) ~= nil, "malformed" end
end

local function one_of(...)
  local allowed = {}
  for i = 1, select("#", ...) do allowed[select(i, ...)] = true end
  return function(value) return allowed[value], "unknown choice" end
end

local guest = S.record {
  { "name", S.string(length(2, 12)) },
  { "age", S.optional(S.number(whole, between(0, 120)), 30) },
}
local email = S.string(matches "^[%w.]+@%w+%.%a+$")
local board = S.optional(S.string(one_of("none", "half", "full")), "none")

-- The limits depend on the hotel and on the day of the request.
local function booking_schema(hotel, today)
  return S.record {
    { "contact", S.either(email, S.number(whole)) },
    { "arrival", S.number(whole, between(today, today + hotel.horizon)) },
    { "nights", S.number(between(hotel.shortest, 28)) },
    { "board", board },
    { "guests", S.list(guest) },
    { "pets", S.optional(S.boolean(function(pets) return hotel.pets or not pets, "not allowed" end), false) },
  }
end

local rng = Rng.new(8080)
local names = { "Ada", "Bo", "Chidi", "Dagny", "Emeka", "Fen", "Gus", "Hana", "Ivo", "Jun", "Kit", "X" }
local contacts = { "ada@example.org", "bo.b@example.com", "kit@example.net", "jun@example.org", 5550123, "nobody" }
local boards = { "none", "half", "full", "half", "none", "full", "lunch" }
local hotels, bookings = {}, {}
for i = 1, 7 do hotels[i] = { horizon = rng:int(300, 400), shortest = rng:int(2), pets = i % 2 == 0 } end
for i = 1, 500 do
  local guests = {}
  for g = 1, rng:int(4) do guests[g] = { name = rng:pick(names), age = g > 1 and rng:int(0, 125) or nil } end
  bookings[i] = {
    contact = rng:pick(contacts), arrival = rng:int(20, 330), nights = rng:int(29), guests = guests,
    board = i % 3 > 0 and rng:pick(boards) or nil, pets = i % 9 == 0 or nil,
  }
end

local outcomes = {}
for request = 1, REQUESTS do
  local validate = booking_schema(hotels[request % #hotels + 1], request % 31)
  local ok, problem = pcall(validate, bookings[request % #bookings + 1], "booking")
  local outcome = ok and "accepted" or problem.path .. ": " .. problem.reason
  outcomes[outcome] = (outcomes[outcome] or 0) + 1
end
for _, outcome in ipairs(util.sorted_keys(outcomes)) do util.printf("%-26s %d", outcome, outcomes[outcome]) end
