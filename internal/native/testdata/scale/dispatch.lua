-- One function that jumps to any of many labels, each of which may go back to the one before.
function Run(n)
  local a, b = 0, 1
  ::s0::
  -- repeat
  if n == THIS then goto sTHIS end
  -- end
  do return a, b end
  -- repeat
  ::sTHIS::
  a, b = a + THIS, b ~ a
  if a < n then goto sLAST end
  -- end
  return a, b
end
print(Run(100))
