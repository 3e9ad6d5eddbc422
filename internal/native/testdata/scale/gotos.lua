-- One function that is a state machine, whose loops overlap and are entered in the middle.
function Run(t, n)
  local a = 0
  ::s0::
  -- repeat
  ::sTHIS::
  a = a + t.step
  if a % 11 == 0 then goto sLAST end
  if a % 13 == 0 then goto sNEXT end
  if a > n then goto done end
  -- end
  ::sNEXT::
  ::done::
  return a
end
print(Run({ step = 1 }, 1000))
