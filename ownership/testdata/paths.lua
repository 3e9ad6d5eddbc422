-- A closure that leaves by some paths and dies on others.
function choose(items, wanted)
  local function matches(item) return item.kind == wanted end
  for i = 1, #items do
    if matches(items[i]) then return { test = matches, item = items[i] } end
    if i > 10 then break end
  end
  return nil
end
return choose
