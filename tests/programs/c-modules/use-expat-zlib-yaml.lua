-- C modules that call back from inside their own libraries, and that build large buffers.
-- skip in: vm (it cannot load C modules)
local lxp, zlib, yaml = require "lxp", require "zlib", require "yaml"

local events = {}
local parser = lxp.new {
  StartElement = function(_, name, attributes) events[#events + 1] = name .. ":" .. (attributes.id or "-") end,
  CharacterData = function(_, text) events[#events + 1] = text end,
}
assert(parser:parse "<list><item id='1'>one &amp; ")
assert(parser:parse "more</item><item id='2'/></list>")
parser:close()
print(table.concat(events, "|"))
print((lxp.new {}):parse "<a><b></a>")
local failing = lxp.new { StartElement = function(_, name) error("no " .. name, 0) end }
print(pcall(failing.parse, failing, "<thanks/>"))

local numbers = {}
for i = 1, 20000 do numbers[i] = i * i end
local text = table.concat(numbers, " ")
local packed = zlib.deflate()(text, "finish")
print(#packed < #text, zlib.inflate()(packed) == text, zlib.crc32()(text))
print((pcall(zlib.inflate(), "not compressed")))

for event in yaml.parser "name: neap\ntags: [lua, c]\n" do
  io.write(event.value or event.type, " ")
  if event.type == "STREAM_END" then break end
end
print()
-- skip in: musl-gcc aarch64-linux-gnu-gcc (Debian's modules are for the host's own C library)
