-- Collects the instructions and constants of one function, for the host to assemble.
--
-- runtime-c/src/eval.h defines the instructions and the form that they take here.
local host = ...

local code = { NIL_OPERAND = -1 }
local words, word_count, constants, labels
local integers -- the operand of each integer among the constants

function code.open()
  words, word_count, constants, labels, integers = {}, 0, {}, {}, {}
end

-- `op` may have a mode added. The names are what errors call the operands.
function code.emit(op, line, a, b, c, first_name, second_name)
  local list, at = words, word_count
  list[at + 1] = op | line << 16
  list[at + 2] = a
  list[at + 3] = b or 0
  list[at + 4] = c or 0
  list[at + 5] = first_name or false
  list[at + 6] = second_name or false
  word_count = at + 6
end

-- Returns the operand that stands for a value.
function code.constant(value)
  if value == nil then return code.NIL_OPERAND end
  local is_integer = math.type(value) == "integer"
  local operand = is_integer and integers[value]
  if operand then return operand end
  constants[#constants + 1] = value
  operand = code.NIL_OPERAND - #constants
  if is_integer then integers[value] = operand end
  return operand
end

function code.label()
  labels[#labels + 1] = 0
  return #labels
end

-- Makes a label stand for the next instruction.
function code.place(label)
  labels[label] = word_count // 6
end

-- Takes the other arguments of `assemble`, and returns the function's prototype.
function code.close(...)
  local prototype = host.assemble(words, constants, labels, ...)
  words, constants, labels, integers = nil, nil, nil, nil
  return prototype
end

return code
