-- Files: every read format, modes, seeking, buffering, iteration, default files, pipes and failures.
local show = require "show"
local name = os.tmpname()

local function holding(content, mode)
  assert(assert(io.open(name, "w")):write(content)):close()
  return assert(io.open(name, mode))
end
local function content()
  local file <close> = assert(io.open(name))
  return file:read("a")
end

local file = holding("one\r\n\nthree\0!\nrest")
show(file.read, file, "l", "L", 0, 2, "*l", "a", "a", 0, "l")
show(file.read, file)
show(file.read, file, "x")
show(file.write, file, "x")
print(file:seek("set", 1), file:read(2), file:seek(), file:seek("cur", 2), file:seek("cur", -1), file:seek("end", -2), file:read(99))
show(file.seek, file, "set", -1)
show(file.seek, file, "middle")
print(io.type(file), file:close(), io.type(file), io.type(name), tostring(file))
show(file.read, file)
show(file.close, file)
show(file.read, {})

for _, numerals in ipairs { " 12\n-0x1F +.5e1 0x.8p1", "1e+ 2", "0x 1", "- 1", "1.2.3", "9223372036854775808 7up", ("1"):rep(201) } do
  file = holding(numerals)
  show(file.read, file, "n", "n", "n", "n")
  print(file:read("a"), file:close())
end

file = holding("abcdef", "r+")
print(file:read(2), file:seek("cur"), file:write("XY") == file, file:seek("cur"), file:read(1), file:close(), content())
file = holding("abc", "a")
print(file:seek(), file:seek("set"), file:write(1, " ", 2.5, " ", 3.0, " ", -0.0, " ", 1e100):close(), content())
file = holding("abc", "a+b")
print(file:read(1), file:seek("end"), file:write("d"):seek("set"), file:read("a"), file:close())
file = holding("abc", "w")
show(file.read, file)
show(file.write, file, "x", {})
print(content(), file:flush(), content())
print(file:setvbuf("no"), file:write("y") and content())
file:close()
file = holding("", "w")
print(file:setvbuf("line"), file:write("z") and content(), file:write("\n") and content(), file:close())
for _, mode in ipairs { "", "rw", "rb+", "+", "r++" } do show(io.open, name, mode) end

-- Lines and blocks longer than any buffer.
local long = ("0123456789"):rep(10000)
file = holding(long .. "\n" .. long)
print(file:read("l") == long, file:read(99999) == long:sub(1, -2), file:read("L"), file:close())

holding("1 a\n2 b\n"):close()
for number, rest in io.lines(name, "n", "L") do io.write(number, rest) end
local step, _, _, handle = io.lines(name)
print(step(), step(), step(), io.type(handle))
show(step)
show(io.lines, name, table.unpack(setmetatable({}, { __index = function() return 1 end }), 1, 251))
file = io.open(name)
for line in file:lines(2) do io.write("<", line, ">") end
print(io.type(file), file:close())

io.output(name)
print(io.write("default\n") == io.output(), io.flush(), io.close())
show(io.write, "x")
io.output(io.stdout)
io.input(name)
print(io.read(3), io.lines()(), io.read(), io.close(io.input()))
show(io.read)
show(io.lines)
show(io.stdout.close, io.stdout)

file = io.tmpfile()
print(file:write("kept"):seek("set"), file:read("a"), file:close())
io.open(name, "w"):write("closed by the collector")
collectgarbage()
print(content())

local missing = "/no such folder/file"
show(io.open, missing)
show(io.lines, missing)
show(io.input, missing)
show(os.remove, missing)
show(os.rename, missing, missing)
file = io.open(".")
show(file.read, file)
show(file:lines())
file:close()

file = io.popen("echo out; exit 3")
show(file.read, file, "a")
show(file.close, file)
print(io.popen("cat > '" .. name .. "'", "w"):write("piped"):close())
print(content())
show(io.popen, "true", "rw")
print(os.execute(), os.execute("true"))
print(os.execute("kill -TERM $$"))
print(os.rename(name, name .. ".moved"), os.remove(name .. ".moved"), (io.open(name)))
