-- Where literals leave only the last operand as the result, an error names that operand.
local t, unset = {}, nil
for _, f in ipairs {
  function() return ((t and nil) or missing) ~ 1 end,
  function() return ((unset or 1) and t.field) + 1 end,
  function() return ((t and false) or (unset and nil) or unset) .. "" end,
  function() local own; return ((unset or "x") and own).y end,
  function() return ((t and nil and t) or missing) + 1 end,
  function() return ((t and unset) or missing) + 1 end,
  function() return ((unset or (t and 1)) and missing) + 1 end,
  function() ((t and nil) or missing)() end,
} do
  print(select(2, pcall(f)))
end
