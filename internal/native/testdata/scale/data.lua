-- A table of records, 100 bytes to a line.
local data = {
  -- repeat
  { id = THIS, name = "item THIS", price = THIS.25, tags = { "new", "tLAST" }, stocked = true },
  -- end
}
print(#data, data[#data].name)
