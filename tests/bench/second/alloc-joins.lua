-- Answers reports on a lending library with an in-memory query builder: filters, hash joins and groups.
local Rng = require "lib.rng"
local util = require "lib.util"

local ROUNDS = 20 * (tonumber(arg[1]) or 1)

local Query = {}
Query.__index = Query

local function from(rows) return setmetatable({ rows = rows }, Query) end

function Query:where(column, low, high)
  local kept = {}
  for _, row in ipairs(self.rows) do
    if row[column] >= low and row[column] <= high then kept[#kept + 1] = row end
  end
  return from(kept)
end

function Query:select(...)
  local columns, result = { ... }, {}
  for i, row in ipairs(self.rows) do
    local narrow = {}
    for _, column in ipairs(columns) do narrow[column] = row[column] end
    result[i] = narrow
  end
  return from(result)
end

local function index_by(rows, column)
  local index = {}
  for _, row in ipairs(rows) do
    local bucket = index[row[column]]
    if bucket then table.insert(bucket, row) else index[row[column]] = { row } end
  end
  return index
end

function Query:join(other, column)
  local index, result = index_by(other.rows, column), {}
  for _, left in ipairs(self.rows) do
    for _, right in ipairs(index[left[column]] or {}) do
      local merged = {}
      for k, v in pairs(left) do merged[k] = v end
      for k, v in pairs(right) do merged[k] = v end
      result[#result + 1] = merged
    end
  end
  return from(result)
end

function Query:group(column, measure)
  local index, result = index_by(self.rows, column), {}
  for i, key in ipairs(util.sorted_keys(index)) do
    local total, most = 0, 0
    for _, row in ipairs(index[key]) do
      total = total + row[measure]
      most = math.max(most, row[measure])
    end
    result[i] = { key = key, count = #index[key], total = total, most = most }
  end
  return result
end

local rng = Rng.new(4711)
local genres = { "crime", "poetry", "history", "travel", "science", "comics", "cookery" }
local towns = { "Alnwick", "Brecon", "Cromer", "Dunbar", "Ely" }
local books, members, loans = {}, {}, {}
for id = 1, 3000 do
  books[id] = { book = id, title = "Volume " .. id, genre = rng:pick(genres), year = rng:int(1900, 2020) }
end
for id = 1, 1500 do
  members[id] = { member = id, town = rng:pick(towns), age = rng:int(7, 90) }
end
for id = 1, 40000 do
  loans[id] = { book = rng:int(#books), member = rng:int(#members), day = rng:int(365), days = rng:int(40) }
end

local sum, last = 0, nil
for round = 1, ROUNDS do
  local start = round * 37 % 200
  local season = from(loans):where("day", start, start + 150)
    :join(from(books):where("year", 1920, 2020):select("book", "genre"), "book")
    :join(from(members), "member")
  last = season:group("genre", "days")
  for _, report in ipairs { last, season:where("age", 7, 30):select("town", "days"):group("town", "days") } do
    for _, line in ipairs(report) do
      sum = util.checksum(line.key .. line.count .. ":" .. line.total, sum)
    end
  end
end
for _, line in ipairs(last) do
  util.printf("%-8s %5d loans %7d days, longest %d", line.key, line.count, line.total, line.most)
end
print("checksum", sum)
