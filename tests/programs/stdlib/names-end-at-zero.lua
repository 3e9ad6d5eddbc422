-- A name that goes to the system ends at its first zero byte.
local name = os.tmpname()
assert(io.open(name .. "\0ignored", "w")):write("line"):close()
for line in io.lines(name .. "\0") do print(line) end
print(os.rename(name .. "\0a", name .. "\0b"), os.remove(name .. "\0c"), (io.open(name)))
print(os.getenv("PATH\0x") == os.getenv("PATH"), os.execute("exit 3\0; exit 4"))
