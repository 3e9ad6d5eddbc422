-- The evaluator's compiler, from Lua source to prototypes for runtime-c/src/eval_run.c.
--
-- The chunk is called with a table of what the host provides:
--
--   byte, char, concat, error, find, gsub, pcall, sub, tonumber, math_type, utf8_char
--                         the standard functions of those names
--   module(name)          the chunk of another file in this folder
--   short_source(name)    a chunk name as messages show it
--   ops, modes            the numbers of instructions and their modes, by name
--   is_field_name(key)    whether a string may be the key of an instruction's cache
--   assemble(...)         the prototype for a function's code
--
-- It returns a function from source and chunk name to a prototype or a message. The modules
-- keep their state in variables, so that function must not be called while it is running.
local host = ...
local module = host.module

local code = module("code")(host)
local generate = module("statements")(host, code, module("expressions")(host, code))
local compile = module("parser")(host, module("lexer")(host), module("scope"), generate)
return compile
