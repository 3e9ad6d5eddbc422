-- One function of conditional statements, in a loop.
function Run(t, n)
  local a, s = 1, "s"
  for i = 1, n do
    -- repeat
    if (a + i) % 7 == THIS % 7 then
      a, s = a + THIS, t.name
    elseif t[THIS] then
      t[i] = s
    end
    -- end
  end
  return a, s
end
print(Run({ name = "t" }, 3))
