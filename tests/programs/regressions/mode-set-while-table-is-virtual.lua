-- A metatable gets its __mode after it is set, while the table has yet to be allocated.
for _ = 1, 2 do
  local metatable = {}
  local cache = setmetatable({}, metatable)
  metatable.__mode = "v"
  cache.entry = {}
  collectgarbage()
  print(cache.entry == nil)
end
