-- A web router: middleware that wraps handlers, and route parameters passed as varargs.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"

local function App()
  local app, routes, layers = {}, {}, {}

  function app.use(layer) layers[#layers + 1] = layer end

  function app.route(method, path, handler)
    routes[#routes + 1] = { method = method, pattern = "^" .. path:gsub(":%w+", "([^/]+)") .. "$", handler = handler }
  end

  local function attempt(route, request, first, ...)
    if first then return route.handler(request, first, ...) end
  end

  local function dispatch(request)
    for _, route in ipairs(routes) do
      if route.method == request.method then
        local status, body = attempt(route, request, request.path:match(route.pattern))
        if status then return status, body end
      end
    end
    return 404, "not found"
  end

  function app.handle(request)
    local function step(index)
      local layer = layers[index]
      if not layer then return dispatch(request) end
      return layer(request, function() return step(index + 1) end)
    end
    return step(1)
  end

  return app
end

local function partial(f, first)
  return function(...) return f(first, ...) end
end

local function limiter(allowed)
  local seen = {}
  return function(request, continue)
    seen[request.user] = (seen[request.user] or 0) + 1
    if seen[request.user] % allowed == 0 then return 429, "slow down" end
    return continue()
  end
end

local statuses, bytes = {}, 0
local app = App()
app.use(function(_, continue)
  local status, body = continue()
  statuses[status], bytes = (statuses[status] or 0) + 1, bytes + #body
  return status, body
end)
app.use(function(_, continue)
  local ok, status, body = pcall(continue)
  if ok then return status, body end
  return 500, status
end)
app.use(limiter(50))
app.use(function(request, continue)
  request.admin = request.user % 10 == 0
  return continue()
end)

local function show(kind, _, ...) return 200, kind .. " " .. table.concat({ ... }, "/") end
app.route("GET", "/users/:id", partial(show, "user"))
app.route("GET", "/users/:id/posts/:post", partial(show, "post"))
app.route("POST", "/users/:id", function(request, id)
  if not request.admin then error("forbidden", 0) end
  return 201, id
end)

local paths = {}
for i = 1, 300 do paths[i] = random.choice { "/users/" .. i, "/users/" .. i .. "/posts/" .. i * 3, "/files/" .. i } end
for i = 1, math.ceil(480000 * scale) do
  app.handle { method = i % 7 == 0 and "POST" or "GET", path = random.choice(paths), user = random.int(1, 100) }
end
for _, status in ipairs { 200, 201, 404, 429, 500 } do io.write(status, ":", statuses[status] or 0, " ") end
print("bytes " .. bytes)
