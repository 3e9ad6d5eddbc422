-- Parses a chunk by recursive descent, with PUC Lua's messages and limits.
--
-- Each function becomes a tree of nodes, which is handed to `generate` as soon as the
-- function ends, since only then is it known which of its variables are captured.
-- A node's `line` is the one that its run-time errors name.
local lexer, make_scope, generate = ...

local MAX_NESTING <const> = 200
local MAX_REGISTERS <const> = 255
local UNARY_PRIORITY <const> = 12

local PRIORITIES = {
  ["or"] = 1, ["and"] = 2, ["<"] = 3, [">"] = 3, ["<="] = 3, [">="] = 3, ["~="] = 3, ["=="] = 3,
  ["|"] = 4, ["~"] = 5, ["&"] = 6, ["<<"] = 7, [">>"] = 7, [".."] = 9, ["+"] = 10, ["-"] = 10,
  ["*"] = 11, ["/"] = 11, ["//"] = 11, ["%"] = 11, ["^"] = 14,
}
local ENDS_BLOCK = { ["end"] = true, ["else"] = true, ["elseif"] = true, ["until"] = true, ["<eof>"] = true }

local token, nesting = "<eof>", 0
local is_assignable = false -- whether the last `suffixed` ended in a name or an index
local next_token = lexer.next

local function fail(message)
  lexer.fail_at(token, message)
end

local scope = make_scope(lexer, fail)
local find = scope.find

local function accept(wanted)
  if token ~= wanted then return false end
  token = next_token()
  return true
end

local function expect(wanted)
  if token ~= wanted then fail("'" .. wanted .. "' expected") end
  token = next_token()
end

local function expect_closing(wanted, opener, line)
  if token ~= wanted and line ~= lexer.line then
    fail("'" .. wanted .. "' expected (to close '" .. opener .. "' at line " .. line .. ")")
  end
  expect(wanted)
end

local function take_value()
  local value = lexer.value
  token = next_token()
  return value
end

local function take_name()
  if token ~= "<name>" then fail("<name> expected") end
  return (take_value())
end

local function nest()
  nesting = nesting + 1
  if nesting >= MAX_NESTING then error("C stack overflow", 0) end
end

local function constant(value, is_string)
  return { kind = "constant", value = value, is_string = is_string }
end

local function field(object, name)
  return { kind = "field", object = object, name = name, line = lexer.last_line }
end

-- Takes the current token, unless the caller has taken a name already.
local function named(name)
  if not name then name, token = lexer.value, next_token() end
  return find(name) or field(find("_ENV"), name)
end

local expression, statements

-- The caller may have taken the first expression already.
local function expression_list(first)
  local list = { first or expression(0) }
  while accept(",") do
    list[#list + 1] = expression(0)
    if #list + scope.level() >= MAX_REGISTERS then fail("function or expression needs too many registers") end
  end
  return list
end

local function function_body(line, is_method)
  local state, parameters = scope.open_function(line), {}
  expect("(")
  if is_method then parameters[1] = scope.declare("self") end
  if token ~= ")" then
    repeat
      state.is_vararg = accept("...")
      if state.is_vararg then break end
      if token ~= "<name>" then fail("<name> or '...' expected") end
      parameters[#parameters + 1] = scope.declare(take_value())
    until not accept(",")
  end
  scope.activate()
  expect(")")
  local body, last_line = statements(), lexer.line
  expect_closing("end", "function", line)
  scope.close_function()
  local prototype = generate(state, parameters, body, last_line, lexer.chunk_name)
  return { kind = "function", prototype = prototype, upvalues = state.upvalues }
end

-- Its `entries` are expressions, for items, and nodes of kind "entry".
local function constructor()
  local line, entries, key_count = lexer.line, {}, 0
  expect("{")
  while token ~= "}" do
    local name, key = token == "<name>" and take_value(), nil
    if name and token == "=" then
      key = constant(name, true)
    elseif not name and accept("[") then
      key = expression(0)
      expect("]")
    end
    if key then
      expect("=")
      key_count = key_count + 1
      entries[#entries + 1] = { kind = "entry", key = key, value = expression(0), line = lexer.last_line }
    else
      entries[#entries + 1] = expression(0, name)
    end
    if not accept(",") and not accept(";") then break end
  end
  expect_closing("}", "{", line)
  return { kind = "table", entries = entries, key_count = key_count, line = line }
end

local function call(callee, method)
  local line, method_line, arguments = lexer.line, lexer.last_line, nil
  if accept("(") then
    arguments = token == ")" and {} or expression_list()
    expect_closing(")", "(", line)
  elseif token == "<string>" then
    arguments = { constant(take_value(), true) }
  elseif token == "{" then
    arguments = { constructor() }
  else
    fail("function arguments expected")
  end
  return {
    kind = "call", callee = callee, method = method, method_line = method_line, arguments = arguments,
    line = line, is_multiple = true,
  }
end

-- A name or parenthesis, and what follows it. The caller may have taken the name already.
local function suffixed(name)
  local node, parenthesised
  if name or token == "<name>" then
    node = named(name)
  else
    local line = lexer.line
    if not accept("(") then fail("unexpected symbol") end
    node = expression(0)
    expect_closing(")", "(", line)
    if node.is_multiple then node.is_multiple = false end
    parenthesised = node
  end
  while true do
    local suffix = token
    if suffix == "." then
      token = next_token()
      node = field(node, take_name())
    elseif suffix == "[" then
      token = next_token()
      local key = expression(0)
      expect("]")
      node = key.is_string and field(node, key.value)
        or { kind = "index", object = node, key = key, line = lexer.last_line }
    elseif suffix == ":" then
      token = next_token()
      node = call(node, take_name())
    elseif suffix == "(" or suffix == "<string>" or suffix == "{" then
      node = call(node, false)
    else
      is_assignable = node ~= parenthesised and node.kind ~= "call"
      return node
    end
  end
end

local function operand()
  local first, line = token, lexer.line
  if first == "<number>" or first == "<string>" then return (constant(take_value(), first == "<string>")) end
  if first == "{" then return (constructor()) end
  if accept("nil") then return (constant(nil, false)) end
  if accept("true") or accept("false") then return (constant(first == "true", false)) end
  if accept("function") then return (function_body(lexer.line)) end
  if first == "..." then
    if not scope.is_vararg() then fail("cannot use '...' outside a vararg function") end
    token = next_token()
    return { kind = "vararg", is_multiple = true, line = line }
  end
  if first ~= "not" and first ~= "-" and first ~= "#" and first ~= "~" then return (suffixed()) end
  token = next_token()
  local inner = expression(UNARY_PRIORITY)
  if first == "-" and inner.kind == "constant" and math.type(inner.value) then
    return (constant(-inner.value, false))
  end
  return { kind = "unary", operator = first, operand = inner, line = line }
end

-- Takes the operators that bind tighter than `limit`.
function expression(limit, name)
  nest()
  local node = (name or token == "<name>") and suffixed(name) or operand()
  while token ~= "<name>" do
    local operator, priority, line = token, PRIORITIES[token], lexer.line
    if not priority or priority <= limit then break end
    token = next_token()
    local right = expression((operator == ".." or operator == "^") and priority - 1 or priority)
    local kind = priority <= 2 and "logical" or priority == 3 and "compare" or priority == 9 and "concat" or "binary"
    if kind == "compare" then line = lexer.last_line end
    node = { kind = kind, operator = operator, left = node, right = right, line = line }
  end
  nesting = nesting - 1
  return node
end

local function block(exit)
  scope.open_block(exit)
  local body = statements()
  scope.close_block()
  return body
end

local function loop_exit()
  return { kind = "label", level = scope.level() }
end

local function check_writable(node, name)
  local kind = node.kind
  if kind == "constant" or (kind == "local" or kind == "upvalue") and node.attribute then
    lexer.fail("attempt to assign to const variable '" .. name .. "'")
  end
end

local function check_target(node, name)
  if not is_assignable then fail("syntax error") end
  check_writable(node, name)
  nest()
end

local function assignment_or_call()
  local name = token == "<name>" and lexer.value
  local node = suffixed()
  if token ~= "=" and token ~= "," then
    if node.kind ~= "call" or not node.is_multiple then fail("syntax error") end
    return node
  end
  local targets, outer = token == "," and { node }, nesting
  check_target(node, name)
  while targets and accept(",") do
    name, node = token == "<name>" and lexer.value, suffixed()
    check_target(node, name)
    targets[#targets + 1] = node
  end
  expect("=")
  nesting = outer
  local value = expression(0)
  if not targets and token ~= "," then
    return { kind = "assign", target = node, value = value, line = lexer.last_line }
  end
  local values = expression_list(value)
  return { kind = "assign several", targets = targets or { node }, values = values, line = lexer.last_line }
end

local parsers = {}

parsers["do"] = function(line)
  local body = block()
  expect_closing("end", "do", line)
  return { kind = "do", body = body }
end

parsers["if"] = function(line)
  local conditions, bodies = {}, {}
  repeat
    conditions[#conditions + 1] = expression(0)
    expect("then")
    bodies[#conditions] = block()
  until not accept("elseif")
  if accept("else") then bodies[#bodies + 1] = block() end
  expect_closing("end", "if", line)
  return { kind = "if", conditions = conditions, bodies = bodies }
end

parsers["while"] = function(line)
  local condition, exit = expression(0), loop_exit()
  expect("do")
  local body = block(exit)
  expect_closing("end", "while", line)
  return { kind = "while", condition = condition, body = body, exit = exit }
end

parsers["repeat"] = function(line)
  local exit = loop_exit()
  scope.open_block(exit)
  local body = statements()
  expect_closing("until", "repeat", line)
  local condition = expression(0)
  scope.close_block()
  return { kind = "repeat", body = body, condition = condition, exit = exit, line = lexer.last_line }
end

parsers["for"] = function(line)
  local exit, name = loop_exit(), take_name()
  local is_numeric, values_line = token == "=", line
  if not is_numeric and token ~= "," and token ~= "in" then fail("'=' or 'in' expected") end
  scope.open_block(exit)
  for _ = 1, is_numeric and 3 or 4 do scope.declare("(for state)") end
  local variables = { scope.declare(name) }
  local values
  if accept("=") then
    values = { expression(0) }
    expect(",")
    values[2] = expression(0)
    values[3] = accept(",") and expression(0) or constant(1, false)
  else
    while accept(",") do variables[#variables + 1] = scope.declare(take_name()) end
    expect("in")
    values_line, values = lexer.line, expression_list()
  end
  expect("do")
  scope.activate()
  local do_line, body = lexer.last_line, block()
  expect_closing("end", "for", line)
  scope.close_block()
  return {
    kind = is_numeric and "numeric for" or "generic for", variables = variables, values = values, body = body,
    exit = exit, line = values_line, do_line = do_line, end_line = lexer.last_line,
  }
end

parsers["function"] = function(line)
  local name = take_name()
  local node = named(name)
  while accept(".") do node = field(node, take_name()) end
  local is_method = accept(":")
  if is_method then node = field(node, take_name()) end
  local value = function_body(line, is_method)
  check_writable(node, name)
  return { kind = "assign", target = node, value = value, line = line }
end

parsers["local"] = function()
  if accept("function") then
    local variable = scope.declare(take_name())
    scope.activate()
    return { kind = "local function", variable = variable, value = function_body(lexer.line) }
  end
  local variables, closes = {}, false
  repeat
    local variable = scope.declare(take_name())
    variables[#variables + 1] = variable
    if accept("<") then
      local attribute = take_name()
      expect(">")
      if attribute ~= "const" and attribute ~= "close" then lexer.fail("unknown attribute '" .. attribute .. "'") end
      if attribute == "close" and closes then lexer.fail("multiple to-be-closed variables in local list") end
      variable.attribute, closes = attribute, closes or attribute == "close"
    end
  until not accept(",")
  local values = accept("=") and expression_list() or {}
  local count = #variables
  if variables[count].attribute == "const" and #values == count and values[count].kind == "constant" then
    variables[count].constant, variables[count], values[count] = values[count], nil, nil
  end
  scope.activate()
  return { kind = "declare", variables = variables, values = values, line = lexer.last_line }
end

parsers["return"] = function()
  local values = (ENDS_BLOCK[token] or token == ";") and {} or expression_list()
  local node = { kind = "return", values = values, line = lexer.last_line }
  accept(";")
  return node
end

parsers["goto"] = function()
  local line = lexer.line
  return (scope.jump(take_name(), line))
end

parsers["break"] = function(line)
  return (scope.jump("break", line))
end

-- Adds a statement to a list. A label takes the labels and ";" after it too, to see if it ends the block.
local function statement(list)
  local first, line = token, lexer.line
  nest()
  if first == "<name>" then
    list[#list + 1] = assignment_or_call()
  elseif accept("::") then
    local label = { kind = "label", name = take_name(), line = line, level = 0 }
    list[#list + 1] = label
    expect("::")
    while token == ";" or token == "::" do statement(list) end
    scope.define_label(label, ENDS_BLOCK[token] and token ~= "until")
  elseif parsers[first] then
    token = next_token()
    list[#list + 1] = parsers[first](line)
  elseif not accept(";") then
    list[#list + 1] = assignment_or_call()
  end
  nesting = nesting - 1
end

function statements()
  local list, is_last = { line = 0 }, false
  while not is_last and (token == "<name>" or not ENDS_BLOCK[token]) do
    is_last = token == "return"
    statement(list)
  end
  list.line = lexer.last_line
  return list
end

local function parse()
  local main = scope.open_chunk()
  nesting, token = 0, next_token()
  local body = statements()
  if token ~= "<eof>" then fail("<eof> expected") end
  scope.close_function()
  return (generate(main, {}, body, body.line, lexer.chunk_name))
end

-- Returns the prototype of a chunk, or a message.
return function(source, chunk_name)
  lexer.open(source, chunk_name)
  local _, result = pcall(parse)
  lexer.open("", "")
  scope.reset()
  return result
end
