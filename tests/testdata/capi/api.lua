-- Drives each function of the C API through probe.c.
local run = require("probe").run

local function show(label, ...)
  local values = table.pack(...)
  for i = 1, values.n do
    local kind = type(values[i])
    local is_opaque = kind == "table" or kind == "function" or kind == "userdata" or kind == "thread"
    values[i] = is_opaque and "<" .. kind .. ">" or tostring(values[i])
  end
  print(label:gsub("%s+", " ") .. " -> " .. table.concat(values, " | "))
end

local function try(script, ...) show(script, pcall(run, script, ...)) end

local function fresh(text) return (text .. " "):rep(12) end

local cases = {}

function cases.stack()
  try("gettop; absindex -2; absindex R; settop 7", "a", "b")
  try("rotate 2 1", 1, 2, 3, 4)
  try("rotate 1 -2", 1, 2, 3, 4, 5)
  try("rotate -1 0; copy 1 -1; pushvalue 2; replace 1; settop -2", {}, fresh "b", 3, 4)
  try("checkstack 5000; checkstack 2000000")
  try("needstack 2000000 room")
  try("pushinteger 7; concat 2; popandread", fresh "a")
  show("many", select("#", run("settop 300")), select("#", run("gettop", table.unpack({}, 1, 5000))))
end

function cases.values()
  for _, value in ipairs { false, 1, 1.5, 3.0, "0x10", "1e1", "text", {}, print, run, show, io.stdout } do
    try("type 1; is 1; tointeger 1; tonumber 1; isrun 1; tostring 1; type 1", value)
  end
  try("type 1; is 5; tostring 9")
  try("format 5 word")
  try("badformat 1")
  try("stringtonumber 1; stringtonumber 2", " 0x1p4 ", "1e")
  local t = {}
  show("pointer", ("%p"):format((run("topointer 1; return 1", t))) == ("%p"):format(t))
  show("same function", run("pushrun 0") == run, run("pushnil; pushrun 1") == run("pushnil; pushrun 1"))
  local counter = run("pushrun 2", 0, fresh "kept")
  for _ = 1, 2 do show("upvalues", counter("pushvalue ^1; pushinteger 1; arith 0; copy -1 ^1; type ^2; type ^3")) end
  local wide = run("pushrun 255", table.unpack(setmetatable({}, { __index = function(_, i) return i end }), 1, 255))
  show("wide", wide("pushvalue ^255; type ^256"))
end

function cases.tables()
  local logged = setmetatable({}, {
    __index = function(_, key) return "got " .. key end,
    __newindex = function(_, key, value) print("set", key, value) end,
  })
  try("getfield 1 x; geti 1 3; pushstring y; gettable 1; pushstring y; rawget 1; rawgeti 1 3", logged)
  try("pushinteger 1; setfield 1 x; pushinteger 2; seti 1 3; pushstring k; pushnil; settable 1", logged)
  try([[createtable 2 2; pushstring a; rawseti 1 1; pushstring k; pushstring v; rawset -3; pushstring p; rawsetp 1;
        rawgetp 1; getfield 1 k; rawlen 1]])
  try("pushnil; next 1; pop 2; next 1; pushvalue 2; next 1", { 10, key = 20 })
  try("next 1", {}, "absent")
  try("getfield 1 x", 5)
  try("rawset 1", {}, nil, 1)
  try("pushinteger 5; setglobal from_c; getglobal from_c; getglobal absent; getfield 1 len", "text")
  try("getmetatable 1; createtable 0 0; setmetatable 1; getmetatable 1; pushnil; setmetatable 1; getmetatable 1", {})
  show("registry", run("rawgeti R 2; pop 1") == _G, run("rawgeti R 1; pop 1") == coroutine.running())
end

function cases.userdata()
  try("newuserdata 100 2; pushstring v; setuservalue 1 2; pushnil; setuservalue 1 3; getuservalue 1 2; getuservalue 1 1; getuservalue 1 3; rawlen 1")
  local metatable = run("newtype Point; pop 1")
  metatable.__gc = function(point) show("finalized", run("getuservalue 1 1; return 2", point)) end
  do
    local point = run("newuserdata 0 1; settype Point; pushstring name; setuservalue 1 1; pop 1")
    try("newtype Point; testudata 1 Point; testudata 1 FILE*; testudata 2 Point; getmetafield 1 __name; getmetafield 1 no", point)
    try("checkudata 1 FILE*", point)
    show("display", (run("display 1; return 1", point):gsub("0x%x+", "")))
  end
  collectgarbage()
  local file = run "stream"
  show("stream", io.type(file), file:write "text" == file, file:seek "set", file:read "a", file:close())
  try("testudata 1 FILE*", io.stdout)
  run "stream"
end

function cases.operators()
  for operation = 0, 13 do show("arith " .. operation, run("arith " .. operation, 7, 2)) end
  local odd = setmetatable({}, {
    __add = function() return fresh "sum" end, __lt = function() return 1 end, __len = function() return "long" end,
    __concat = function() return select("#", run("settop 5000")) end, __tostring = function() return "odd" end,
  })
  try("arith 0", 1, odd)
  try("arith 0", 1, {})
  try("compare 1 2 0; compare 1 2 1; compare 1 2 2; compare 1 9 0; rawequal 1 2; rawequal 8 9", 1, 1.0)
  try("compare 1 2 1; len 1; rawlen 1; callmeta 1 __tostring; callmeta 1 __none; display 1", odd, 1)
  try("length 1; length 2", "four", odd)
  try("concat 4; concat 1; concat 0", "a", 1, odd, "b")
  try("concat 2", fresh "a", {})
end

function cases.calls()
  local function echo(...) return ... end
  try("call 2 -1", echo, 1, 2)
  try("call 2 3", echo, fresh "a", 2)
  try("call 2 0", echo, {}, {})
  try("call 0 1", echo)
  try("call 12 -1", echo, table.unpack { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, {} })
  try("call 1 1", setmetatable({}, { __call = function(_, x) return x end }), 5)
  try("call 0 0", nil)
  try("pcall 1 2 0; gettop", "below", error, {})
  try("pcall 1 0 1", function(problem) return "handled " .. problem end, error, "it")
  try("pcall 3 0 0; gettop; pushvalue 1", "below", run, "error", 1, fresh "nested")
  try("call 0 1; gettop; pushvalue 1", "below", function() return (pcall(run, "fail 1 inner", 1, 2, 3)) end)
  try("geti 2 1; gettop", "below", setmetatable({}, { __index = function() return (pcall(run, "error", 1, 2)) end }))
  show("where", pcall(function() run "fail 3 times" end))
  local function recurse() run("call 0 0", recurse) end
  show("endless", select(2, pcall(recurse)):match "stack overflow")
end

function cases.arguments()
  for _, script in ipairs { "checkinteger 1", "checknumber 1", "checkstring 1", "checkany 1", "checktype 1 5", "checkoption 1" } do
    try(script)
    for _, value in ipairs { "12", 1.5, "second", {}, io.stdout } do try(script, value) end
  end
  try("checkoption 1 second")
  try("checkinteger -1", true)
  try("topointer 1; checkstring 2", {})
  try("optional")
  try("optional", 1, 2, 3)
  try("checkversion 504 136; checkversion 503 136")
  try("checkversion 504 68")
  show("method", pcall(function() local object = { method = run } object:method() end))
end

function cases.auxiliary()
  try("pushstring a; ref 1; pushstring b; ref 1; pushnil; ref 1; unref 1 -1; unref 1 4; pushstring c; ref 1; rawgeti 1 4; rawgeti 1 5", { 1, 2 })
  local library = run("setfuncs 1", {}, "shared")
  show("setfuncs", library.later, library.run "pushvalue ^1")
  try("getsubtable 1 part; getsubtable 1 part; rawequal 2 4", { part = 1 })
  show("requiref", run("requiremath 1 maths").pi, package.loaded.maths == _G.maths, run("requiremath 0 math") == math)
  try("fileresult 0; fileresult 2 name")
  try("execresult 0; execresult 768; execresult 9")
  try("repeat 1 3", 1.5)
  show("long", run("repeat 1 5000; return 1", "piece") == ("<piece>,"):rep(5000))
  local count = 0
  try("repeat 1 500", setmetatable({}, { __tostring = function() count = count + 1 return count < 400 and "x" or error("late", 0) end }))
  try("gsub; return 1", "a.b..c", ".", "::")
  try("gc 0; gc 9; gc 1; gc 9; gc 2; gc 6 160; gc 6 200; gc 10; gc 11; gc 11")
end

function cases.loading()
  try("load 1; pop 1; call 0 1", "return 6 * 7")
  try("load 1", "return +")
  try("load 1 b", "return 1")
  try("load 1", "abc!")
  try("loadstring 1; pop 1; pcall 0 0 0", "error 'loaded'")
  try("loadfile 1", "absent.lua")
  show("file", run("loadfile 1; return 2", "api.lua"))
end

local function closable(name)
  return setmetatable({}, { __close = function(_, problem) print("close", name, problem) end })
end

function cases.closing()
  try("toclose 1; toclose 2; toclose 3; pushstring result; return 1", closable "a", false, closable "b")
  try("toclose 1; toclose 2; pop 1; call 0 0", closable "a", closable "b")
  try("toclose 1; closeslot 1; pushvalue 2; call 0 0", closable "a", function() print "after" end)
  try("toclose 1", 5)
  local outer <close> = closable "outer"
  try("settop 0", outer)
end

-- Resumes a function until it ends.
local function drive(label, body, ...)
  local thread = coroutine.create(body)
  show(label, coroutine.resume(thread, ...))
  for turn = 1, math.huge do
    if coroutine.status(thread) == "dead" then break end
    show(" resumed", coroutine.resume(thread, "turn", turn))
  end
end

function cases.yielding()
  local function try_in_thread(script, ...) drive(script, run, script, ...) end
  try("isyieldable; yield 0")
  try_in_thread("isyieldable; yield 2; fail 0 unreachable", "stays", fresh "goes")
  try_in_thread("yieldk 1; yieldk 0; gettop", "stays", "goes")
  try_in_thread("callk 1 -1; gettop", "stays", coroutine.yield, "out")
  try_in_thread("callk 1 1; gettop", type, 1)
  try_in_thread("call 0 0", coroutine.yield)
  try_in_thread("pcall 0 0 0", coroutine.yield)
  try_in_thread("geti 1 1", setmetatable({}, { __index = function() coroutine.yield() end }))
  try_in_thread("pcallk 1 0 0; gettop", error, "at once")
  try_in_thread("pcallk 0 0 1", string.upper, function() coroutine.yield() error("later", 0) end)
  try_in_thread("callk 3 -1", run, "callk 0 0; callk 1 1", type, coroutine.yield)
  try_in_thread("toclose 1", setmetatable({}, { __close = function() coroutine.yield "closing" end }))
  local abandoned = coroutine.create(run)
  coroutine.resume(abandoned, "toclose 1; yieldk 0", closable "suspended", {})
  show("close", coroutine.close(abandoned))
  local threads, sum = {}, 0
  for i = 1, 600 do
    threads[i] = coroutine.wrap(run)
    threads[i]("callk 0 0; pop 1; yieldk 0; pop 1", i, coroutine.yield)
  end
  for i = 1, 500 do sum = sum + (threads[i]() or threads[i]()) end
  show("many", sum)
end

function cases.threads()
  local function body(a, b) return coroutine.yield(a + b, fresh "y") .. "!" end
  try([[newthread; rotate 1 1; on 1; give 3; gettop; status; resume 2; status; gettop; pushstring in; resume 1; status;
        gettop; resume 0]], body, 1, 2)
  try("on 1; gettop; pushinteger 3; pushinteger 4; resume 2", coroutine.create(body))
  try([[newthread; rotate 1 1; on 1; pushnil; back; pushvalue 2; on 1; give 1; resume 0; status; traceback 0 here]],
    function() error "inside" end)
  try("newthread; rotate 1 1; on 1; give 1; resume 0; resetthread; status; gettop; pushrun 0; pushstring gettop; resume 1",
    function() local _ <close> = closable "reset" coroutine.yield() end)
  local made = run("newthread; rotate 1 1; on 1; give 1", body)
  show("made in C", coroutine.status(made), coroutine.resume(made, 1, 2))
  show("empty", coroutine.status(run "newthread"))
  try("newthread; rotate 1 1; on 1; give 2; pcall 1 1 0; gettop; take 1", error, "on another stack")
  try("pushthread; on 1; resume 0")
  drive("pushthread", run, "pushthread; isyieldable; rawgeti R 1; pop 1; on -1; isyieldable; getglobal type; pushnil; call 1 1; take 1")
  try("setextra 42; newthread; on 1; getextra")
  drive("extra", run, "getextra")
  -- A C function's locals stay readable while the coroutines that it waits for run.
  local readers = {}
  show("lent", coroutine.wrap(run)("lend 77", function(address)
    local sum = 0
    for i = 1, 600 do
      readers[i] = coroutine.wrap(function() coroutine.yield(run("peek 1; return 1", address)) end)
      sum = sum + readers[i]()
    end
    return sum
  end))
end

function cases.debugging()
  local function caller(_) show("levels", run "level 0; level 1; level 200; where 1; where 0") end
  caller()
  try("describe", caller)
  try("describe", run)
  show("function", run "levelfunction 0" == run)
  local first, second = "one", "two"
  local function a() return first end
  local function b() return second end
  try("getupvalue 1 1; getupvalue 1 2; pushstring new; setupvalue 1 1", a)
  run("upvaluejoin 1 2", a, b)
  show("joined", first, a(), run("upvalueid 1 1; return 1", a) == debug.upvalueid(b, 1))
  try("pushrun 1; getupvalue 1 1; pushinteger 2; setupvalue 1 1; getupvalue 1 1; getupvalue 1 2", 1)
end

for name in ("stack values tables userdata operators calls arguments auxiliary loading closing yielding threads debugging"):gmatch "%a+" do
  print("== " .. name)
  cases[name]()
end
