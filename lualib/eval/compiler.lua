-- The evaluator's compiler, from Lua source to prototypes for runtime-c/src/eval_run.c.
--
-- This file ends a chunk in which lualib.go has made each of the others a function. The standard
-- functions that they name are bound when Neap compiles them, so no program can change them.
-- The chunk is called with a table of what the host provides:
--
--   short_source(name)    a chunk name as messages show it
--   ops, modes            the numbers of instructions and their modes, by name
--   is_field_name(key)    whether a string may be the key of an instruction's cache
--   assemble(...)         the prototype for a function's code
--
-- It returns a function from source and chunk name to a prototype or a message. The parts
-- keep their state in variables, so that function must not be called while it is running.

-- luacheck: read globals make_lexer make_scope make_parser make_code make_expressions make_statements
local host = ...
local code = make_code(host)
local generate = make_statements(host, code, make_expressions(host, code))
local compile = make_parser(make_lexer(host), make_scope, generate)
return compile
