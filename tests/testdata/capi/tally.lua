local total = 0

return function(amount)
  total = total + amount
  return total
end
