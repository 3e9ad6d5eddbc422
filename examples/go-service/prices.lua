-- A module that the service offers to every script.
local prices = { tax_percent = 20 }

function prices.with_tax(net)
  return net + net * prices.tax_percent / 100
end

return prices
