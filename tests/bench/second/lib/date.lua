-- Days of the Gregorian calendar, with arithmetic and comparison.
local Date = {}
Date.__index = Date

local LENGTHS = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 }

function Date.month_length(year, month)
  local leap = year % 4 == 0 and (year % 100 ~= 0 or year % 400 == 0)
  return month == 2 and leap and 29 or LENGTHS[month]
end

function Date.new(year, month, day)
  if day > Date.month_length(year, month) then error("no such day", 0) end
  return setmetatable({ year = year, month = month, day = day }, Date)
end

function Date.parse(text)
  local year, month, day = text:match("^(%d%d%d%d)(%d%d)(%d%d)$")
  return Date.new(tonumber(year), tonumber(month), tonumber(day))
end

function Date:ordinal()
  local year, month = self.year, self.month
  if month < 3 then year, month = year - 1, month + 12 end
  local leaps = math.floor(year / 4) - math.floor(year / 100) + math.floor(year / 400)
  return 365 * year + leaps + math.floor((153 * (month - 3) + 2) / 5) + self.day
end

-- Monday is 1.
function Date:weekday() return (self:ordinal() + 1) % 7 + 1 end

function Date:__add(days)
  local year, month, day = self.year, self.month, self.day + days
  while day > Date.month_length(year, month) do
    day, month = day - Date.month_length(year, month), month + 1
    if month > 12 then year, month = year + 1, 1 end
  end
  return Date.new(year, month, day)
end

function Date.__lt(a, b) return a:ordinal() < b:ordinal() end
function Date.__eq(a, b) return a.day == b.day and a.month == b.month and a.year == b.year end
function Date:__tostring() return ("%04d-%02d-%02d"):format(self.year, self.month, self.day) end

return Date
