-- Loading code needs nothing that a program can change, and modules that require each other fail soon.
local load, print, pcall, select, require, preload = load, print, pcall, select, require, package.preload
for _, library in ipairs { string, table, math, utf8, getmetatable(""), _G } do
  for name in pairs(library) do
    if name ~= "pairs" then library[name] = nil end
  end
end
local sources = { "return -0x10, '\\u{48}\\65\\x42', [[\nlong]], ({ 7 })[1]", "return 'a' 'b'" }
print(load(sources[1])())
print(load(sources[2], "=faulty"))

function preload.first() return require "second" end
function preload.second() return require "first" end
print(select(2, pcall(require, "first")))
function preload.third() return "loaded" end
print(require "third")
