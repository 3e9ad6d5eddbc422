local finalizable = setmetatable({}, { __gc = function() print("finalized") end })
local pending <close> = setmetatable({}, { __close = function() print("closed") end })
io.write("buffered output is not lost\n")
coroutine.wrap(function(held)
  string.gsub(("x"):rep(2000) .. "y", ".", function(letter)
    if letter == "y" and held then os.exit(0) end
  end)
end)(finalizable)
