-- Generates the code of expressions.
--
-- Each function here takes `free`, the first register that holds nothing, and may use all
-- from there on. A `target` is `free` itself or a variable's register; a variable is written
-- only by the last instruction, since the expression may read it.
local host, code = ...
local OP, MODE, is_field_name = host.ops, host.modes, host.is_field_name
local emit, constant, new_label, place = code.emit, code.constant, code.label, code.place

local ITEM_GROUP <const> = 50
local MAX_NAMED_INDEX <const> = 255

local BINARY = {
  ["+"] = OP.ADD, ["-"] = OP.SUB, ["*"] = OP.MUL, ["/"] = OP.DIV, ["//"] = OP.IDIV, ["%"] = OP.MOD, ["^"] = OP.POW,
  ["&"] = OP.BAND, ["|"] = OP.BOR, ["~"] = OP.BXOR, ["<<"] = OP.SHL, [">>"] = OP.SHR,
}
local UNARY = { ["-"] = OP.UNM, ["~"] = OP.BNOT, ["#"] = OP.LEN, ["not"] = OP.NOT }
local COMPARE = { ["=="] = OP.EQ, ["~="] = OP.EQ, ["<"] = OP.LT, [">"] = OP.LT, ["<="] = OP.LE, [">="] = OP.LE }

local generators = {}

-- Whether a node may have a truth, as far as its constants tell.
local function may_be(truth, node)
  while node.kind == "logical" do
    if (node.operator == "or") ~= truth then
      node = node.right
    elseif may_be(truth, node.right) then
      return true
    else
      node = node.left
    end
  end
  return node.kind ~= "constant" or (not node.value) ~= truth
end

-- What error messages call the value of a node, if anything.
local function describe(node)
  local kind = node.kind
  if kind == "local" or kind == "upvalue" then
    if not node.description then node.description = kind .. " '" .. node.name .. "'" end
    return node.description
  elseif kind == "logical" then
    return not may_be(node.operator == "or", node.left) and describe(node.right)
  elseif kind == "constant" then
    return node.is_string and "constant '" .. node.value .. "'"
  elseif kind == "field" or kind == "index" then
    local object, key = node.object, node.key
    local index = key and key.kind == "constant" and math.type(key.value) == "integer" and key.value
    if index and index >= 0 and index <= MAX_NAMED_INDEX then return "field 'integer index'" end
    local is_global = object.name == "_ENV" and object.kind ~= "field"
    return (is_global and "global '" or "field '") .. (node.name or "?") .. "'"
  end
  return false
end

local function generate(node, target, free)
  generators[node.kind](node, target, free)
end

-- Returns an operand with the node's value, and the first register that is still free.
local function operand(node, free)
  local kind = node.kind
  if kind == "local" and not node.is_captured then return node.register, free end
  if kind == "constant" then return constant(node.value), free end
  generators[kind](node, free, free)
  return free, free + 1
end

-- The same, except that it gives false for a captured variable, which `late` then reads.
-- PUC Lua reads a variable when it operates, so it sees what the other operands did to it.
local function early(node, free)
  if node.kind == "local" then return not node.is_captured and node.register, free end
  local value, after = operand(node, free)
  return value, after
end

local function late(value, node, free)
  if value then return value, free end
  generate(node, free, free)
  return free, free + 1
end

local function operand_pair(left, right, free)
  local first, after = early(left, free)
  local second, last = operand(right, after)
  return first or late(false, left, last), second
end

local function key_node(node)
  return node.key or { kind = "constant", value = node.name }
end

local several

-- Evaluates all the values of a call or "...", and returns the mode that says where they are.
local function open(node, free)
  if node.kind == "vararg" then return MODE.VARARGS end
  several(node, free, -1)
  return MODE.RESULTS
end

-- Evaluates a list into registers from `first` on. Returns how many plain values there are,
-- and the mode that says where any more are.
local function spread(list, first)
  local count = #list
  local is_open = count > 0 and list[count].is_multiple
  if is_open then count = count - 1 end
  for index = 1, count do generate(list[index], first + index - 1, first + index - 1) end
  return count, is_open and open(list[count + 1], first + count) or 0
end

local function call(op, node, base, wanted)
  local callee, method, first, name = node.callee, node.method, base + 1, nil
  if not method then
    generate(callee, base, base)
    name = describe(callee)
  elseif is_field_name(method) then
    emit(OP.METHOD, node.method_line, base, operand(callee, base), method, describe(callee))
  else
    generate(callee, first, first)
    emit(OP.GET, node.method_line, base, first, constant(method), describe(callee))
  end
  if method then first, name = base + 2, "method '" .. method .. "'" end
  local count, mode = spread(node.arguments, first)
  emit(op + mode, node.line, base, first - base - 1 + count, wanted, name)
end

-- Puts `wanted` values of a call or "..." in registers from `first` on; a call can put -1, which is all, in `first`.
function several(node, first, wanted)
  if node.kind == "vararg" then
    emit(OP.VARARG, node.line, first, wanted)
  else
    call(OP.CALL, node, first, wanted)
  end
end

-- Evaluates a list into exactly `wanted` registers from `first` on.
local function fill(list, first, wanted)
  local count = #list
  for index = 1, count do
    local node, register = list[index], first + index - 1
    if index == count and index < wanted and node.is_multiple then
      several(node, register, wanted - index + 1)
      return
    end
    generate(node, register, register)
  end
  for index = count, wanted - 1 do emit(OP.MOVE, 0, first + index, code.NIL_OPERAND) end
end

-- Jumps to a label if the truth of a node is `when`.
local function branch(node, when, label, free)
  local kind, operator = node.kind, node.operator
  if kind == "compare" then
    local left, right = operand_pair(node.left, node.right, free)
    if operator == ">" or operator == ">=" then left, right = right, left end
    emit(COMPARE[operator] + (when ~= (operator == "~=") and MODE.IF_TRUE or 0), node.line, label, left, right)
  elseif kind == "logical" then
    local decides = operator == "or"
    local decided = when == decides and label or new_label()
    branch(node.left, decides, decided, free)
    branch(node.right, when, label, free)
    if decided ~= label then place(decided) end
  elseif operator == "not" then
    branch(node.operand, not when, label, free)
  elseif kind ~= "constant" then
    emit(OP.TEST + (when and MODE.IF_TRUE or 0), 0, label, (operand(node, free)))
  elseif when == (node.value and true or false) then
    emit(OP.JUMP, 0, label)
  end
end

local function move(target, source)
  if target ~= source then emit(OP.MOVE, 0, target, source) end
end

function generators.constant(node, target)
  move(target, constant(node.value))
end

generators["local"] = function(node, target)
  emit(node.is_captured and OP.GET_CELL or OP.MOVE, 0, target, node.register)
end

function generators.upvalue(node, target)
  emit(OP.GET_UPVALUE, 0, target, node.index)
end

function generators.vararg(node, target)
  emit(OP.VARARG, node.line, target, 1)
end

generators["function"] = function(node, target)
  emit(OP.CLOSURE, 0, target, constant(node.prototype))
  for index = 1, #node.upvalues do
    local outer = node.upvalues[index].outer
    emit(outer.register and OP.CAPTURE_LOCAL or OP.CAPTURE_UPVALUE, 0, outer.register or outer.index)
  end
end

function generators.call(node, target, free)
  call(OP.CALL, node, free, 1)
  move(target, free)
end

function generators.index(node, target, free)
  local object, key = operand_pair(node.object, key_node(node), free)
  emit(OP.GET, node.line, target, object, key, describe(node.object))
end

function generators.field(node, target, free)
  local object, name = node.object, node.name
  if not is_field_name(name) then
    generators.index(node, target, free)
  elseif object.kind == "upvalue" then
    emit(OP.GET_UPVALUE_FIELD, node.line, target, object.index, name, describe(object))
  else
    emit(OP.GET_FIELD, node.line, target, operand(object, free), name, describe(object))
  end
end

function generators.unary(node, target, free)
  emit(UNARY[node.operator], node.line, target, operand(node.operand, free), 0, describe(node.operand))
end

function generators.binary(node, target, free)
  local left, right = operand_pair(node.left, node.right, free)
  emit(BINARY[node.operator], node.line, target, left, right, describe(node.left), describe(node.right))
end

function generators.concat(node, target, free)
  local names, line = {}, 0
  while node do
    local part = node
    if node.kind == "concat" then part, line = node.left, node.line end
    generate(part, free + #names, free + #names)
    names[#names + 1], node = describe(part), part ~= node and node.right
  end
  emit(OP.CONCAT, line, target, free, #names, names)
end

function generators.compare(node, target, free)
  local holds, done = new_label(), new_label()
  branch(node, true, holds, free)
  move(target, constant(false))
  emit(OP.JUMP, 0, done)
  place(holds)
  move(target, constant(true))
  place(done)
end

function generators.logical(node, target, free)
  local done = new_label()
  generate(node.left, free, free)
  emit(OP.TEST + (node.operator == "or" and MODE.IF_TRUE or 0), 0, done, free)
  generate(node.right, free, free)
  place(done)
  move(target, free)
end

local function store_entry(entry, table, free)
  local key = entry.key
  if key.is_string and is_field_name(key.value) then
    emit(OP.INIT_FIELD, entry.line, table, operand(entry.value, free), key.value)
  else
    emit(OP.INIT, entry.line, table, operand_pair(key, entry.value, free))
  end
end

function generators.table(node, target, free)
  local entries, stored, waiting, mode = node.entries, 0, 0, 0
  emit(OP.NEW_TABLE, node.line, free, node.key_count, #entries - node.key_count)
  for index = 1, #entries do
    local entry, register = entries[index], free + 1 + waiting
    if entry.kind == "entry" then
      store_entry(entry, free, register)
    elseif index == #entries and entry.is_multiple then
      mode = open(entry, register)
    else
      generate(entry, register, register)
      waiting = waiting + 1
    end
    if waiting == ITEM_GROUP or index == #entries and waiting + mode > 0 then
      emit(OP.ITEMS + mode, node.line, free, waiting, stored + 1)
      stored, waiting = stored + waiting, 0
    end
  end
  move(target, free)
end

return {
  describe = describe, generate = generate, operand = operand, early = early, late = late, key_node = key_node,
  spread = spread, call = call, fill = fill, branch = branch, move = move,
}
