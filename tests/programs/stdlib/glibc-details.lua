-- What C leaves to the library. The VM follows glibc, and native code the library that it links.
local show = require "show"

for format in ("%a|%A|%.0a|%.1a|%#a|%.15a|%012a|%+a"):gmatch("[^|]+") do show(string.format, format, 5e-324) end
show(string.format, "%#g", 999999.5)
for _, moment in ipairs { -62000000000, 1 << 40 } do
  show(os.date, "!%a %A %b %B|%c|%C %d %D %e %F %g %G %h %H %I %j %m %M%n%p %r %R %S%t%T %u %U %V %w %W %x %X %y %Y %z %Z %%", moment)
end
-- skip in: musl-gcc (PUC Lua too prints other things with musl)
