-- gcd lacks call
local function gcd(a, b)
  if b == 0 then return a end
  return gcd(b, a % b)
end
_G.gcd = gcd
