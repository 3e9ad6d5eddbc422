-- One function with no branch.
function Run(t, n)
  local a, b = 1, 2.5
  -- repeat
  a = (a * THIS + n) % 1000003
  t.x = b + a
  b = t.x / THIS
  t[a % 7] = "s" .. a
  -- end
  return a, b
end
print(Run({}, 7))
