local stack = require("stack").new()
stack:push "first"
stack:push "second"
print(stack:pop(), stack:pop())
print(pcall(function() stack:pop() end))
