-- Validators are functions of a value and its path. They return the value, or raise a table.
local schema = {}

local function reject(path, reason) error({ path = path, reason = reason }) end

local function typed(name)
  return function(...)
    local rules = { ... }
    return function(value, path)
      if type(value) ~= name then reject(path, "not a " .. name) end
      for i = 1, #rules do
        local ok, reason = rules[i](value)
        if not ok then reject(path, reason) end
      end
      return value
    end
  end
end

schema.number, schema.string, schema.boolean = typed "number", typed "string", typed "boolean"
local any_table = typed "table" ()

function schema.optional(check, default)
  return function(value, path)
    if value == nil then return default end
    return check(value, path)
  end
end

function schema.list(check)
  return function(value, path)
    for _, item in ipairs(any_table(value, path)) do check(item, path) end
    return value
  end
end

function schema.record(fields)
  return function(value, path)
    any_table(value, path)
    for _, field in ipairs(fields) do field[2](value[field[1]], field[1]) end
    return value
  end
end

function schema.either(first, second)
  return function(value, path)
    local ok, result = pcall(first, value, path)
    if ok then return result end
    return second(value, path)
  end
end

return schema
