-- Generates the code of statements and whole functions.
--
-- Variables take registers in the order of their declarations. A captured one has a cell
-- in its register, made anew each time that its declaration runs. Each generator takes
-- the first free register, and a declaration returns the next.
local host, code, expressions = ...
local OP, is_field_name = host.ops, host.is_field_name
local emit, new_label, place = code.emit, code.label, code.place
local generate, operand, fill, branch = expressions.generate, expressions.operand, expressions.fill, expressions.branch
local describe, early, late, move = expressions.describe, expressions.early, expressions.late, expressions.move

local generators = {}
local closing -- the innermost value to be closed: its register, its level and the `outer` one

local function mark_close(register, level, name, line)
  emit(OP.MARK_CLOSE, line, register, 0, 0, "local '" .. name .. "'")
  closing = { register = register, level = level, outer = closing }
end

local function close_above(level, line)
  local pending = closing
  while pending and pending.level > level do
    emit(OP.CLOSE, line, pending.register)
    pending = pending.outer
  end
end

-- Binds variables to the values in registers from `first` on, and returns the next free one.
local function bind(variables, first, line)
  local free = first + #variables
  for index = 1, #variables do
    local variable, register = variables[index], first + index - 1
    if variable.attribute == "close" then
      mark_close(register, variable.level, variable.name, line)
      if variable.is_captured then
        move(free, register)
        register, free = free, free + 1
      end
    end
    variable.register = register
    if variable.is_captured then emit(OP.BOX, line, register) end
  end
  return free
end

local function statements(list, free)
  for index = 1, #list do
    local node = list[index]
    free = generators[node.kind](node, free) or free
  end
  return free
end

local function block(list, free)
  local outer = closing
  statements(list, free)
  close_above(outer and outer.level or 0, list.line)
  closing = outer
end

local function label_of(node)
  node.number = node.number or new_label()
  return node.number
end

local function here()
  local label = new_label()
  place(label)
  return label
end

function generators.declare(node, free)
  fill(node.values, free, #node.variables)
  return (bind(node.variables, free, node.line))
end

-- `object` and `key` are operands, or false if they are yet to be read.
local function store(target, object, key, value, free, line)
  local kind = target.kind
  if kind == "upvalue" then
    emit(OP.SET_UPVALUE, line, target.index, value)
  elseif kind == "local" then
    emit(target.is_captured and OP.SET_CELL or OP.MOVE, line, target.register, value)
  else
    object, free = late(object, target.object, free)
    if kind == "field" and is_field_name(target.name) then
      emit(OP.SET_FIELD, line, object, value, target.name, describe(target.object))
    else
      emit(OP.SET, line, object, late(key, expressions.key_node(target), free), value, describe(target.object))
    end
  end
end

-- Evaluates the object or key of a target. A variable is copied if the statement may change it.
local function target_part(node, free, variables_change)
  if not node then return false, free end
  if variables_change and (node.kind == "local" or node.kind == "upvalue") then return late(false, node, free) end
  if node.kind == "upvalue" then return false, free end
  return early(node, free)
end

generators["assign several"] = function(node, free)
  local targets, objects, keys, variables_change = node.targets, {}, {}, false
  for index = 1, #targets do variables_change = variables_change or not targets[index].object end
  for index = 1, #targets do
    objects[index], free = target_part(targets[index].object, free, variables_change)
    keys[index], free = target_part(targets[index].key, free, variables_change)
  end
  fill(node.values, free, #targets)
  for index = #targets, 1, -1 do
    store(targets[index], objects[index], keys[index], free + index - 1, free + index, node.line)
  end
end

function generators.assign(node, free)
  local target, source = node.target, node.value
  if target.kind == "local" and not target.is_captured then
    generate(source, target.register, free)
  else
    local object, key, value
    object, free = target_part(target.object, free, false)
    key, free = target_part(target.key, free, false)
    value, free = operand(source, free)
    store(target, object, key, value, free, node.line)
  end
end

generators["local function"] = function(node, free)
  local variable = node.variable
  if variable.is_captured then move(free, code.NIL_OPERAND) end
  bind({ variable }, free, 0)
  generators.assign({ target = variable, value = node.value, line = 0 }, free + 1)
  return free + 1
end

function generators.call(node, free)
  expressions.call(OP.CALL, node, free, 0)
end

generators["return"] = function(node, free)
  local values = node.values
  local only = #values == 1 and not closing and values[1]
  if only and not only.is_multiple then
    emit(OP.RETURN_ONE, node.line, (operand(only, free)))
  elseif only and only.kind == "call" then
    expressions.call(OP.TAIL_CALL, only, free, 0)
  else
    local count, mode = expressions.spread(values, free)
    close_above(0, node.line)
    emit(OP.RETURN + mode, node.line, free, count)
  end
end

-- A label that ends a block comes after the block's variables are closed.
function generators.label(node)
  close_above(node.level, node.line)
  while closing and closing.level > node.level do closing = closing.outer end
  place(label_of(node))
  node.is_placed = true
end

generators["goto"] = function(node, free)
  close_above(node.label.level, node.line)
  emit(node.label.is_placed and OP.LOOP or OP.JUMP, node.line, label_of(node.label), free)
end

generators["do"] = function(node, free)
  block(node.body, free)
end

generators["if"] = function(node, free)
  local done, bodies = new_label(), node.bodies
  for index = 1, #bodies do
    local condition, otherwise = node.conditions[index], new_label()
    if condition then branch(condition, false, otherwise, free) end
    block(bodies[index], free)
    if index < #bodies then emit(OP.JUMP, 0, done) end
    place(otherwise)
  end
  place(done)
end

generators["while"] = function(node, free)
  local top = here()
  branch(node.condition, false, label_of(node.exit), free)
  block(node.body, free)
  emit(OP.LOOP, node.body.line, top, free)
  place(label_of(node.exit))
end

generators["repeat"] = function(node, free)
  local top, finished, outer = here(), new_label(), closing
  branch(node.condition, true, finished, statements(node.body, free))
  close_above(node.exit.level, node.line)
  emit(OP.LOOP, node.line, top, free)
  place(finished)
  close_above(node.exit.level, node.line)
  closing = outer
  place(label_of(node.exit))
end

generators["numeric for"] = function(node, free)
  for index = 1, 3 do generate(node.values[index], free + index - 1, free + index - 1) end
  emit(OP.FOR_PREPARE, node.do_line, label_of(node.exit), free)
  local top = here()
  block(node.body, bind(node.variables, free + 3, node.line))
  emit(OP.FOR_STEP, node.line, top, free)
  place(label_of(node.exit))
end

generators["generic for"] = function(node, free)
  local finished, outer = new_label(), closing
  fill(node.values, free, 4)
  mark_close(free + 3, node.exit.level + 1, "(for state)", node.do_line)
  emit(OP.ITERATE_PREPARE, node.line, free)
  local top = here()
  emit(OP.ITERATE, node.line, finished, free, #node.variables, "for iterator 'for iterator'")
  block(node.body, bind(node.variables, free + 4, node.line))
  emit(OP.LOOP, node.line, top, free + 4)
  place(finished)
  close_above(node.exit.level, node.end_line)
  closing = outer
  place(label_of(node.exit))
end

-- Returns the prototype of a function, given its state in the scope module.
return function(state, parameters, body, last_line, chunk_name)
  code.open()
  closing = nil
  body.line = last_line
  block(body, bind(parameters, 0, state.line))
  emit(OP.RETURN, last_line, 0, 0)
  local names = {}
  for index = 1, #state.upvalues do names[index] = state.upvalues[index].name end
  return (code.close(names, state.line, last_line, #parameters, state.is_vararg, chunk_name))
end
