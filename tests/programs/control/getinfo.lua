local function show(info, ...)
  local fields = {}
  for i, name in ipairs({ ... }) do fields[i] = name .. "=" .. tostring(info[name]) end
  print(table.concat(fields, " "))
end

local function sample(a, b, ...)
  local info = debug.getinfo(1)
  return info
end
show(sample(), "source", "short_src", "what", "currentline", "linedefined", "lastlinedefined")
show(sample(), "name", "namewhat", "nparams", "isvararg", "istailcall")
show((function() return sample() end)(), "name", "namewhat", "istailcall")
show(debug.getinfo(sample), "currentline", "linedefined", "name", "namewhat")
show(debug.getinfo(1, "S"), "what", "linedefined", "currentline")
show(debug.getinfo(print), "source", "short_src", "what", "linedefined", "nups", "isvararg")
show(debug.getinfo(require, "S"), "source", "what", "linedefined")
show(debug.getinfo(0, "n"), "name", "namewhat")
print(sample().func == sample, debug.getinfo(0, "f").func == debug.getinfo)
print(debug.getinfo(100), debug.getinfo(-1))
print(pcall(debug.getinfo, 1, "X"))
print(pcall(debug.getinfo, 1, ">f"))
print(pcall(debug.getinfo, {}))

setmetatable({}, { __gc = function() show(debug.getinfo(1, "n"), "name", "namewhat") end })
collectgarbage()
debug.sethook()
print(debug.gethook())
