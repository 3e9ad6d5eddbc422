-- disable: escape inline
return function(n)
  pcall(function() print(n) end) --> closure: heap; it captures n; \+0 escape analysis is switched off
end
