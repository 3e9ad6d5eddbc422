-- A value that is read from a shared variable, which a call may then overwrite.
local latest = {}
function replace(value)
  local previous = latest
  latest = value
  notify(previous)
  return previous
end

function last(node)
  while node.next do node = node.next end
  return node
end

function pair(value) return { value, value } end
return replace, last, pair
