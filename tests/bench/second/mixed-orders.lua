-- Imports CSV: splits it by hand, validates each row under pcall, then groups, sorts and reports.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"

local function split(line)
  local fields, at = {}, 1
  while at <= #line do
    if line:sub(at, at) == '"' then
      local close = line:find('"', at + 1, true)
      fields[#fields + 1], at = line:sub(at + 1, close - 1), close + 2
    else
      local comma = line:find(",", at, true) or #line + 1
      fields[#fields + 1], at = line:sub(at, comma - 1), comma + 1
    end
  end
  return fields
end

local function fail(format, ...) error(string.format(format, ...), 0) end

local convert = {}
function convert.text(field) return field:upper() end

function convert.number(field, column)
  local value = tonumber(field) or fail("%s: %q is not a number", column.name, field)
  assert(value >= column.least, "too small")
  return value
end

function convert.date(field, column)
  local year, month = field:match("^(%d+)-(%d+)-%d+$")
  if not year or tonumber(month) > 12 then fail("%s: bad date %s", column.name, field) end
  return year .. "/" .. month
end

local COLUMNS = {
  { name = "id", kind = "number", least = 1 }, { name = "customer", kind = "text" }, { name = "month", kind = "date" },
  { name = "quantity", kind = "number", least = 1 }, { name = "price", kind = "number", least = 0 },
}

local function validate(fields)
  local order = {}
  for index, column in ipairs(COLUMNS) do order[column.name] = convert[column.kind](fields[index], column) end
  return order
end

local function export(rows)
  local lines = {}
  for id = 1, rows do
    lines[id] = string.format('%d,"%s, %s",2024-%02d-%02d,%s,%.2f', id, random.choice { "Ito", "Silva", "Novak", "Okafor", "Berg" },
      string.char(random.int(97, 122)), random.int(1, 13), random.int(1, 28), id % 41 == 0 and "n/a" or random.int(0, 30), random.int(1, 4000) / 4)
  end
  return table.concat(lines, "\n")
end

local rejected, report = 0, nil
for _ = 1, math.ceil(30 * scale) do
  local totals = setmetatable({}, { __index = function() return 0 end })
  for line in export(5000):gmatch("[^\n]+") do
    local ok, order = pcall(validate, split(line))
    if ok then
      local key = order.customer .. " " .. order.month
      totals[key] = totals[key] + order.quantity * order.price
    else
      rejected = rejected + 1
    end
  end
  local ranking = {}
  for key, total in pairs(totals) do table.insert(ranking, { key = key, total = total }) end
  table.sort(ranking, function(a, b)
    if a.total ~= b.total then return a.total > b.total end
    return a.key < b.key
  end)
  report = string.format("%-20s %10.2f of %d", ranking[1].key, ranking[1].total, #ranking)
end
print(report .. ", rejected " .. rejected)
