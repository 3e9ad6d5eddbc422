return 3, 0xA.8p1, 1e2, .5, 0xffffffffffffffff, 9223372036854775808, nil, true, false,
  "\a\b\f\n\r\t\v\\\"\'", '\65\0661\x41\u{48}\u{20AC}\u{7FFFFFFF}', "a\z
     b\
c", [[
first]], [==[]]]=]]==], --[=[ comment
]=] "" -- comment
