local counts = { total = 0, "first" }
return function(key)
  counts.total = counts.total + counts[key]
  return function() return key .. "!", counts end
end
