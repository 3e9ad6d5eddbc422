-- attempt has :light.* = closure
function attempt(x)
  return pcall(function() return x.field end)
end
return attempt
