local adler = require "textsum.adler"

local report = {}

function report.line(name, text)
  local _, words = text:gsub("%S+", "")
  return ("%08x %d %s"):format(adler.checksum(text), words, name)
end

return report
