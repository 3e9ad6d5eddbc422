-- A site generator: Markdown to HTML with patterns, then a page template.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }
local PAGE = "<html><title>{{ title }}</title><nav>{{ contents }}</nav><body>{{ body }}</body></html>"

local function trim(text) return text:match("^%s*(.-)%s*$") end
local function slug(text) return (text:lower():gsub("%W+", "-")) end

local function inline(text)
  text = text:gsub("[&<>]", ENTITIES):gsub("`([^`]+)`", "<code>%1</code>")
  text = text:gsub("%*%*(.-)%*%*", "<b>%1</b>")
  return (text:gsub("(%b[])(%b())", function(label, target)
    return string.format('<a href="%s">%s</a>', target:sub(2, -2), label:sub(2, -2))
  end))
end

local function render(source)
  local html, contents, open = {}, "", nil
  local function enter(tag)
    if open == tag then return end
    if open then table.insert(html, "</" .. open .. ">") end
    if tag then table.insert(html, "<" .. tag .. ">") end
    open = tag
  end
  for line in source:gmatch("([^\n]*)\n") do
    local marks, heading = line:match("^(#+)%s+(.*)")
    if marks then
      enter(nil)
      table.insert(html, ('<h%d id="%s">%s</h%d>'):format(#marks, slug(heading), inline(heading), #marks))
      contents = contents .. string.rep(" ", #marks) .. "<a href='#" .. slug(heading) .. "'></a>"
    elseif line:sub(1, 2) == "- " then
      enter("ul")
      table.insert(html, "<li>" .. inline(trim(line:sub(3))) .. "</li>")
    elseif line:find("%S") then
      enter("p")
      table.insert(html, inline(trim(line)))
    else
      enter(nil)
    end
  end
  enter(nil)
  return table.concat(html, "\n"), contents
end

local WORDS = { "the", "Quick", "compiler", "**frees**", "every", "`table`", "a < b", "[once](/docs/memory)", "and", "runs", "R&D" }
local function document()
  local lines = {}
  for i = 1, 60 do
    local words = {}
    for w = 1, random.int(3, 12) do words[w] = random.choice(WORDS) end
    lines[i] = random.choice { "# ", "## ", "- ", "- ", "", "", "  ", "\n" } .. table.concat(words, " ")
  end
  return table.concat(lines, "\n") .. "\n"
end

local bytes, checksum = 0, 0
for number = 1, math.ceil(1500 * scale) do
  local fields = { title = "Page " .. number }
  fields.body, fields.contents = render(document())
  local page = PAGE:gsub("{{%s*(%w+)%s*}}", fields)
  bytes = bytes + #page
  for i = 1, #page, 16 do checksum = (checksum * 33 + page:byte(i)) % 1000003 end
end
print(string.format("bytes %d checksum %d", bytes, checksum))
