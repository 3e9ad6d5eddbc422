-- Runs the script named by its first argument through the evaluator, as `lua` would run it.
arg[0] = table.remove(arg, 1)
return assert(loadfile(arg[0]))(table.unpack(arg))
