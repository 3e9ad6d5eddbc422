-- A small Lisp that compiles each expression to a closure, and runs list and number code.
local scale = tonumber(arg and arg[1]) or 1

local function read(text)
  local stack = { {} }
  for token in text:gsub("[()]", " %0 "):gmatch("%S+") do
    if token == "(" then
      stack[#stack + 1] = {}
    else
      local form = token == ")" and table.remove(stack) or tonumber(token) or token
      table.insert(stack[#stack], form)
    end
  end
  return stack[1]
end

local globals = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["<"] = function(a, b) return a < b end,
  mod = function(a, b) return a % b end,
  cons = function(head, tail) return { head, tail } end,
  car = function(pair) return pair[1] end,
  cdr = function(pair) return pair[2] end,
  empty = false,
}

local compile
local special = {}

special["if"] = function(form, scope)
  local test, yes, no = compile(form[2], scope), compile(form[3], scope), compile(form[4], scope)
  return function(frame)
    if test(frame) then return yes(frame) end
    return no(frame)
  end
end

function special.define(form, scope)
  local name, value = form[2], compile(form[3], scope)
  return function(frame) globals[name] = value(frame) end
end

function special.lambda(form, scope)
  local body = compile(form[3], { names = form[2], outer = scope })
  return function(frame)
    return function(...) return body({ outer = frame, ... }) end
  end
end

local function variable(name, scope)
  local depth = 0
  while scope do
    for slot, candidate in ipairs(scope.names) do
      if candidate == name and depth == 0 then
        return function(frame) return frame[slot] end
      elseif candidate == name then
        return function(frame)
          for _ = 1, depth do frame = frame.outer end
          return frame[slot]
        end
      end
    end
    scope, depth = scope.outer, depth + 1
  end
  return function() return globals[name] end
end

function compile(form, scope)
  if type(form) == "number" then return function() return form end end
  if type(form) == "string" then return variable(form, scope) end
  if special[form[1]] then return special[form[1]](form, scope) end
  local parts = {}
  for i, part in ipairs(form) do parts[i] = compile(part, scope) end
  local callee, a, b, c = parts[1], parts[2], parts[3], parts[4]
  if c then return function(frame) return callee(frame)(a(frame), b(frame), (c(frame))) end end
  if b then return function(frame) return callee(frame)(a(frame), (b(frame))) end end
  return function(frame) return callee(frame)((a(frame))) end
end

for _, form in ipairs(read [[
  (define fib (lambda (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))
  (define range (lambda (a b) (if (< b a) empty (cons a (range (+ a 1) b)))))
  (define map (lambda (f list) (if list (cons (f (car list)) (map f (cdr list))) empty)))
  (define fold (lambda (f sum list) (if list (fold f (f sum (car list)) (cdr list)) sum)))
  (define scaler (lambda (k) (lambda (x) (mod (* x k) 1009))))
  (define main (lambda (k) (+ (fib 12) (fold + 0 (map (scaler k) (range 1 200))))))
]]) do
  compile(form)()
end

local total = 0
for round = 1, math.ceil(1300 * scale) do total = total + globals.main(round) end
print(string.format("total %d", total))
