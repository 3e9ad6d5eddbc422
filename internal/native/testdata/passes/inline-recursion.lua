-- One level is inlined, so the test for the end stands three times.
-- fib has (?s)rt_int_lt.*rt_int_lt.*rt_int_lt
local function fib(n)
  if n < 2 then return n end
  return fib(n - 1) + fib(n - 2)
end
print(fib(20))
