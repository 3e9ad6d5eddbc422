-- One function that is one chain of elseif.
function Run(t, n)
  local a = 0
  if n == 0 then
    a = 1
  -- repeat
  elseif n == THIS then
    a = t.x + THIS
  -- end
  end
  return a
end
print(Run({ x = 1 }, 100))
