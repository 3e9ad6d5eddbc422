local copied, shared = 1, 2
local function count(n)
  shared = shared + copied
  return count(n - 1)
end
local function outer(parameter)
  return function() parameter = outer end
end
return shared + count()
