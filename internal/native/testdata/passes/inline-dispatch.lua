-- Each of five handlers is tested for, so no call is indirect.
-- run has (?s)(isfunction.*){5}
-- run lacks call
local handlers = {
  function(n) return n + 1 end, function(n) return n * 2 end, function(n) return n - 3 end,
  function(n) return -n end, function(n) return n * n end,
}
function run(program)
  local n = 0
  for i = 1, #program do n = handlers[program[i]](n) end
  return n
end
print(run({ 1, 2, 3, 4, 5 }))
return run
