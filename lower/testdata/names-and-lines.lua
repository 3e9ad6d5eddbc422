local t, step <const> = {}, "key"
t.a
  .b[1]
  :method(
    t[step],
    t[t] .. t[256]
  )
local _ENV = t
return #missing +
  "text"
