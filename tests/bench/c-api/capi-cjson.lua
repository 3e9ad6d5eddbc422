-- skip in: vm luajit (they cannot load the module)
local cjson = require "cjson"

local users = {}
for i = 1, 200 do
  users[i] = { id = i, name = "user " .. i, active = i % 3 == 0, tags = { "a", "bb", "ccc" }, place = { city = "Town", zip = "Z" .. i } }
end
local bytes = 0
for _ = 1, 1500 do
  local text = cjson.encode(users)
  users, bytes = cjson.decode(text), bytes + #text
end
print(bytes, users[200].place.zip)
