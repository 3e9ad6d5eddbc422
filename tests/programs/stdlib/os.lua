-- Dates and times. Nothing here depends on the time zone.
local show = require "show"

for _, moment in ipairs { 0, 951827696, 1230768000, 1704024000 } do
  show(os.date, "!%a %A %b %B|%c|%C %d %D %e %F %g %G %h %H %I %j %m %M%n%p %r %R %S%t%T %u %U %V %w %W %x %X %y %Y %z %%", moment)
end
show(os.date, "!%Ey %EC %Od %OV \0 end", 86400)
for _, format in ipairs { "%", "%E", "%Ed rest", "%Oa", "%s", "%5d" } do show(os.date, format) end
show(os.date, "%Y", 1 << 60)
show(os.date, "%Y", 0.5)
local function fields(date) return date.year, date.month, date.day, date.hour, date.min, date.sec, date.yday, date.wday end
print(fields(os.date("!*t", 951827696)))
print(os.date("!*t").isdst, os.time(os.date("*t", 1000000000)), math.type(os.time()), math.type(os.clock()))

local date = { year = 2023, month = 14, day = 0, hour = "36", min = -1, sec = 61.0 }
print(os.time(date) - os.time { year = 2024, month = 2, day = 1 }, fields(date))
show(os.time, { year = 2000, month = 1 })
show(os.time, { year = 2000, month = 1, day = 1.5 })
show(os.time, { year = 1 << 40, month = 1, day = 1 })
show(os.time, { year = (1 << 31) + 1899, month = 13, day = 1 })
show(os.time, 5)
show(os.difftime, 10, 25)
show(os.difftime, 10)

print(os.setlocale(), os.setlocale("C", "numeric"), os.setlocale("no such locale"), os.getenv("NO SUCH VARIABLE"))
show(os.setlocale, "C", "colour")
