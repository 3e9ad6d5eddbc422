-- Prints the word count and checksum of each file named on the command line.
local report = require "textsum.report"

if #arg == 0 then
  io.stderr:write("usage: sum FILE...\n")
  os.exit(2)
end
for _, path in ipairs(arg) do
  local file <close> = assert(io.open(path, "rb"))
  print(report.line(path, file:read "a"))
end
