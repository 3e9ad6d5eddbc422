-- Returns a function that makes a call and prints its results, or its error, so that types and bytes can be told apart.
local function escape(character) return "\\" .. character:byte() end

return function(...)
  local results = table.pack(pcall(...))
  local words = { results[1] and "=" or "!" }
  for i = 2, results.n do
    local value = results[i]
    if type(value) == "string" then
      words[i] = '"' .. value:gsub("[^ -~]", escape) .. '"'
    elseif value ~= value then
      words[i] = "NaN"
    else
      words[i] = (type(value) == "number" or type(value) == "boolean") and tostring(value) or type(value)
    end
  end
  print(table.concat(words, " "))
end
