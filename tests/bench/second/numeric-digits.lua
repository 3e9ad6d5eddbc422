-- Long arithmetic with overloaded operators: digits of pi by Machin's formula, a factorial and a Fibonacci number.
local util = require "lib.util"

local SCALE = tonumber(arg[1]) or 1
local BASE, WIDTH = 10000000, 7
local floor = math.floor

-- A natural number is a list of limbs, lowest first, without leading zeros.
local Big = {}
Big.__index = Big

local function trimmed(limbs)
  while limbs[#limbs] == 0 do limbs[#limbs] = nil end
  return setmetatable(limbs, Big)
end

local function big(n)
  if type(n) == "table" then return n end
  return trimmed { n % BASE, floor(n / BASE) }
end

function Big.__add(a, b)
  local sum, carry = {}, 0
  for i = 1, math.max(#a, #b) + 1 do
    local limb = (a[i] or 0) + (b[i] or 0) + carry
    carry = limb >= BASE and 1 or 0
    sum[i] = limb - carry * BASE
  end
  return trimmed(sum)
end

function Big.__sub(a, b)
  local difference, borrow = {}, 0
  for i = 1, #a do
    local limb = a[i] - (b[i] or 0) - borrow
    borrow = limb < 0 and 1 or 0
    difference[i] = limb + borrow * BASE
  end
  assert(borrow == 0, "negative result")
  return trimmed(difference)
end

function Big.__mul(a, b)
  a, b = big(a), big(b)
  local product = {}
  for i = 1, #a + #b do product[i] = 0 end
  for j = 1, #b do
    local carry, factor = 0, b[j]
    for i = 1, #a do
      local limb = product[i + j - 1] + a[i] * factor + carry
      carry = floor(limb / BASE)
      product[i + j - 1] = limb % BASE
    end
    product[#a + j] = carry
  end
  return trimmed(product)
end

function Big.__div(a, divisor)
  local quotient, rest = {}, 0
  for i = 1, #a do quotient[i] = 0 end
  for i = #a, 1, -1 do
    local limb = rest * BASE + a[i]
    quotient[i], rest = floor(limb / divisor), limb % divisor
  end
  return trimmed(quotient)
end

function Big.__pow(a, exponent)
  if exponent == 0 then return big(1) end
  local half = a ^ floor(exponent / 2)
  return exponent % 2 == 1 and half * half * a or half * half
end

function Big:__tostring()
  local parts = { string.format("%d", self[#self] or 0) }
  for i = #self - 1, 1, -1 do parts[#parts + 1] = string.format("%0" .. WIDTH .. "d", self[i]) end
  return table.concat(parts)
end

local function arccot(x, unit)
  local power = unit / x
  local sum, n = power, 1
  while #power > 0 do
    power, n = power / (x * x), n + 2
    if n % 4 == 3 then sum = sum - power / n else sum = sum + power / n end
  end
  return sum
end

local function fibonacci(n)
  if n == 0 then return big(0), big(1) end
  local a, b = fibonacci(floor(n / 2))
  local even, odd = a * (b + b - a), a * a + b * b
  if n % 2 == 0 then return even, odd end
  return odd, even + odd
end

local function show(name, number)
  local digits = tostring(number)
  util.printf("%-9s %s... %d digits, checksum %d", name, digits:sub(1, 30), #digits, util.checksum(digits))
end

local unit = big(10) ^ floor(6000 * SCALE)
show("pi", (arccot(5, unit) * 4 - arccot(239, unit)) * 4)
local factorial = big(1)
for n = 2, floor(4000 * SCALE) do factorial = factorial * n end
show("factorial", factorial)
show("fibonacci", (fibonacci(floor(80000 * SCALE))))
