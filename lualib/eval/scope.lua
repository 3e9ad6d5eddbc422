-- Binds names and labels while a chunk is parsed.
--
-- A variable is its own node of the tree, and so is each function's view of it as an
-- upvalue. A `level` counts the variables of one function that are in scope.
local lexer, fail_at_token = ...

local MAX_LOCALS <const> = 200
local MAX_UPVALUES <const> = 255

local scope = {}
local current -- the function being parsed
local visible -- variables by name

local function check_limit(owner, count, limit, what)
  if count <= limit then return end
  local where = owner.line == 0 and "main function" or "function at line " .. owner.line
  fail_at_token("too many " .. what .. " (limit is " .. limit .. ") in " .. where)
end

-- Makes a variable, which is not visible until it is activated.
function scope.declare(name)
  local variables = current.variables
  local level = #variables + 1
  check_limit(current, level, MAX_LOCALS, "local variables")
  local variable = {
    kind = "local", name = name, level = level, depth = current.depth, is_captured = false,
    attribute = false, constant = false, shadowed = false, register = 0, description = false,
  }
  variables[level] = variable
  return variable
end

-- Makes the variables that were declared visible.
function scope.activate()
  local variables = current.variables
  for level = current.level + 1, #variables do
    local variable = variables[level]
    variable.shadowed, visible[variable.name] = visible[variable.name] or false, variable
  end
  current.level = #variables
end

function scope.level()
  return current.level
end

function scope.is_vararg()
  return current.is_vararg
end

local function view(owner, variable)
  if variable.depth == owner.depth then return variable end
  local upvalue = owner.upvalue_of[variable]
  if upvalue then return upvalue end
  local outer, index = owner.parent and view(owner.parent, variable), #owner.upvalues
  check_limit(owner, index + 1, MAX_UPVALUES, "upvalues")
  upvalue = {
    kind = "upvalue", name = variable.name, index = index, outer = outer, attribute = variable.attribute,
    description = false,
  }
  variable.is_captured, owner.upvalue_of[variable], owner.upvalues[index + 1] = true, upvalue, upvalue
  return upvalue
end

-- The node that a name stands for, or nil for a global.
function scope.find(name)
  local variable = visible[name]
  if not variable then return nil end
  return variable.constant or variable.depth == current.depth and variable or view(current, variable)
end

-- A loop passes the label that `break` goes to.
function scope.open_block(exit)
  local outer = current.block
  current.block = {
    outer = outer, level = current.level, exit = exit or outer and outer.exit,
    labels = false, first_goto = #current.gotos + 1,
  }
end

function scope.close_block()
  local block, variables, gotos = current.block, current.variables, current.gotos
  for level = #variables, block.level + 1, -1 do
    local variable = variables[level]
    visible[variable.name], variables[level] = variable.shadowed or nil, nil
  end
  for index = block.first_goto, #gotos do gotos[index].level = block.level end
  current.block, current.level = block.outer, block.level
end

function scope.open_function(line)
  current = {
    parent = current, depth = current and current.depth + 1 or 1, line = line, is_vararg = false,
    variables = {}, level = 0, block = false, gotos = {}, upvalues = {}, upvalue_of = {},
  }
  scope.open_block()
  return current
end

function scope.close_function()
  scope.close_block()
  local stray = current.gotos[1]
  if stray and stray.name == "break" then lexer.fail("break outside loop at line " .. stray.line) end
  if stray then lexer.fail("no visible label '" .. stray.name .. "' for <goto> at line " .. stray.line) end
  current = current.parent
end

function scope.reset()
  current, visible = nil, nil
end

function scope.open_chunk()
  visible = { _ENV = { name = "_ENV", depth = 0 } }
  local main = scope.open_function(0)
  main.is_vararg = true
  scope.find("_ENV")
  return main
end

local function find_label(name)
  local block = current.block
  while block and not (block.labels and block.labels[name]) do block = block.outer end
  return block and block.labels[name]
end

-- Makes the node of a goto. A `break` goes to the name "break", which no label can have.
function scope.jump(name, line)
  local label = name == "break" and current.block.exit or find_label(name)
  local node = { kind = "goto", name = name, line = line, level = current.level, label = label }
  if not label then current.gotos[#current.gotos + 1] = node end
  return node
end

-- A label that ends its block lies outside the scope of the block's variables.
function scope.define_label(label, ends_block)
  local block, gotos, name = current.block, current.gotos, label.name
  local earlier = find_label(name)
  if earlier then lexer.fail("label '" .. name .. "' already defined on line " .. earlier.line) end
  label.level = ends_block and block.level or current.level
  block.labels = block.labels or {}
  block.labels[name] = label
  local kept = block.first_goto
  for index = kept, #gotos do
    local node = gotos[index]
    gotos[index] = nil
    if node.name ~= name then
      gotos[kept], kept = node, kept + 1
    elseif node.level < label.level then
      lexer.fail("<goto " .. name .. "> at line " .. node.line .. " jumps into the scope of local '"
        .. current.variables[node.level + 1].name .. "'")
    else
      node.label = label
    end
  end
end

return scope
