-- Each level of the recursion passes through a chain of tail calls, which must add no depth.
local steps = {}
function steps.hop(left, depth)
  if left == 0 then return steps.descend(depth) end
  return steps[left % 2 == 0 and "hop" or "skip"](left - 1, depth)
end
steps.skip = steps.hop
function steps.descend(depth)
  if depth == 0 then return 0 end
  return 1 + steps.hop(30, depth - 1)
end
print(steps.descend(120000))
-- skip in: checked (the tests' unoptimised C has larger frames; the stress mode checks for leaks)
