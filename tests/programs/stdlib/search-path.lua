-- package.searchpath replaces marks as plain text, and finds whatever can be read.
local show = require "show"

show(package.searchpath, "search-path", "./?.none;./?.lua")
show(package.searchpath, "stdlib", "../?")
show(package.searchpath, "a.b", "?;x/?.lua;;??")
show(package.searchpath, "a--b", "?", "--", "%1")
show(package.searchpath, "a.b", "?", "", "/")
show(package.searchpath, "a.b", "")
print(select(2, pcall(package.searchpath, {}, {}, {}, {})):match "bad argument #%d")
