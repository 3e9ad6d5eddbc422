-- Penlight: only modules that do not load lfs. template, pretty.read, comprehension and string lambdas call load().
local List, Map, Set, OrderedMap = require "pl.List", require "pl.Map", require "pl.Set", require "pl.OrderedMap"
local class, tablex, stringx = require "pl.class", require "pl.tablex", require "pl.stringx"
local template, pretty, seq = require "pl.template", require "pl.pretty", require "pl.seq"
local lexer, array2d, utils = require "pl.lexer", require "pl.array2d", require "pl.utils"
local comprehension, permute, stringio = require "pl.comprehension", require "pl.permute", require "pl.stringio"
local config, xml = require "pl.config", require "pl.xml"
local seed = 2
local function rnd(n) seed = (seed * 1103515245 + 12345) % 2147483648; return (seed >> 8) % n + 1 end
local function hash(s, h) for i = 1, #s do h = (h * 31 + s:byte(i)) % 4294967291 end return h end

local Person = class()
function Person:_init(name) self.name = name end
function Person:pay() return 0 end
local Staff = class(Person)
function Staff:_init(name, dept, rate) self:super(name); self.dept, self.rate = dept, rate end
function Staff:pay() return self.rate * 160 end
function Staff:__tostring() return self.name .. "/" .. self.dept end
local depts, staff = {"ops", "sales", "lab", "legal", "field"}, List()
for i = 1, 9000 do staff:append(Staff(stringx.title(("user %x n%d"):format(rnd(65535), i)), depts[rnd(5)], 20 + rnd(80))) end
staff:sort(function(a, b) if a.rate ~= b.rate then return a.rate > b.rate end return a.name < b.name end)
print("class", staff:slice(1, 3):map(tostring):join(", "), staff[1]:is_a(Person))
local totals = Map()
for p in staff:iter() do totals:set(p.dept, (totals:get(p.dept) or 0) + p:pay()) end
local ordered = OrderedMap()
for k, v in tablex.sort(totals) do ordered:set(k, v) end
print("map", ordered)
local a, b = Set(staff:slice(1, 900):map(utils.string_lambda "|p| p.rate")), Set(List.range(1, 100, 3))
print("set", Set.len(a + b), List(Set.values(a * b)):sort())

local page = "<h1>$(title)</h1>\n# for i, p in ipairs(rows) do\n#  if p.rate % 2 == 0 then\n<li>$(i): $(p.name) $(p:pay())</li>\n#  else\n<li class=odd>$(p.name:upper())</li>\n#  end\n# end\n"
local h = 0
for i = 1, 600 do h = hash(assert(template.substitute(page, {title = "page " .. i, rows = staff:slice(i * 10, i * 10 + 99), _parent = _G})), h) end
print("template", h)
io.write((template.substitute(page, {title = "top", rows = staff:slice(1, 2), _parent = _G})))

local function tree(d)
  if d == 0 then return ({rnd(1000), rnd(1000) / 4, "s\t" .. rnd(99), rnd(2) == 1})[rnd(4)] end
  return {tree(d - 1), tree(d - 1), ["key " .. rnd(9)] = tree(d - 1), name = "n" .. rnd(999)}
end
local bytes, kinds = 0, {}
for _ = 1, 130 do
  local t = tree(4)
  local text = pretty.write(t)
  assert(tablex.deepcompare(assert(pretty.read(text)), tablex.deepcopy(t)))
  bytes = bytes + #text
  for kind in lexer.lua(text) do kinds[kind] = (kinds[kind] or 0) + 1 end
end
print("pretty", bytes, pretty.write({1, {2, "x"}, k = {true}}, ""), pretty.number(1234567, "M"))
for k, n in tablex.sort(kinds) do io.write(k, ":", n, " ") end; print()
print("pretty.read", pretty.read "{f = function() end}")
print("pretty.load", pretty.load("x = 1 y = {x, 2}").y[2])

local C = comprehension.new()
print("comprehension", C "sum(x*y for x=1,200 for y=1,200 if (x+y)%7==0)" ())
print("seq", seq.reduce("+", seq.map(function(x) return x * x end, seq.filter(seq.range(1, 100000), function(x) return x % 3 == 0 end))))
h = 0
for p in permute.order_iter{1, 2, 3, 4, 5, 6, 7} do h = hash(table.concat(p), h) end
print("permute", h)
local m = array2d.new(60, 60, function(i, j) return (i * j) % 17 end)
print("array2d", array2d.reduce2("+", "+", array2d.map2("*", 2, 2, m, m)))
h = 0
for p in staff:iter() do h = hash(stringx.center(stringx.join("-", stringx.split(stringx.strip("  " .. p.name .. " "))), 30, "."), h) end
print("stringx", h)
local ini = stringio.create()
for i = 1, 400 do ini:writef("[s%d]\nport = %d\nhosts = a%d,b%d\n", i, 1000 + i, i, i) end
local cfg = config.read(stringio.open(ini:value()))
print("config", tablex.size(cfg), cfg.s77.port, cfg.s400.hosts[2])
local doc = xml.new("staff")
for i = 1, 800 do doc:addtag("p", {dept = staff[i].dept}):text(staff[i].name .. " <&>"):up() end
local parsed = xml.basic_parse(tostring(doc))
print("xml", #parsed:get_elements_with_name("p"), hash(tostring(parsed), 0))
assert(not package.loaded.lfs)
-- build flags: --include pl.*
