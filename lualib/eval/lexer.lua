-- Splits Lua source into tokens.
--
-- A token is a string: a keyword or symbol stands for itself, and the rest are
-- "<name>", "<string>", "<number>" and "<eof>". The lexer's table also has the current
-- token's `value`, the `line` where it ends, and the `last_line` of the one before.
local host = ...
local byte, char, find, gsub, sub = string.byte, string.char, string.find, string.gsub, string.sub
local concat = table.concat

local lexer = { line = 1, last_line = 1, value = false, chunk_name = "" }
local source = ""
local position, token_start = 1, 1
local long_strings -- equal literals of a chunk are one object

local NEWLINE <const> = 10
local RETURN <const> = 13
local SAFE_DIGITS <const> = 18 -- so many cannot overflow an integer

local tokens = {}
gsub("and break do else elseif end false for function goto if in local nil not or repeat return then true "
  .. "until while == ~= <= >= << >> // :: ..", "[^ ]+", function(token) tokens[token] = true end)

-- The class of each byte. Those from LETTER on can continue a name.
local PLAIN <const> = 0 -- always a token by itself
local SPECIAL <const> = 1
local BLANK <const> = 2
local LETTER <const> = 3
local DIGIT <const> = 4
local classes = {}
for code = 1, 255 do
  local character = char(code)
  classes[code] = find(character, "[%a_]") and LETTER or find(character, "%d") and DIGIT
    or find(character, "[ \t\v\f]") and BLANK or find(character, "[-\n\r'\"[.=~<>/:]") and SPECIAL or PLAIN
end

local ESCAPES = { a = "\a", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
ESCAPES["\\"], ESCAPES["'"], ESCAPES['"'] = "\\", "'", '"'

function lexer.open(text, name)
  source, position, long_strings = text, 1, nil
  lexer.line, lexer.value, lexer.chunk_name = 1, false, name
end

-- Raises a syntax error at the current line.
function lexer.fail(message)
  error(host.short_source(lexer.chunk_name) .. ":" .. lexer.line .. ": " .. message, 0)
end

local function fail_near(message, text)
  lexer.fail(message .. " near " .. (text and "'" .. gsub(text, "\0.*", "") .. "'" or "<eof>"))
end

-- Raises a syntax error that shows the current token.
function lexer.fail_at(token, message)
  if token == "\0" then lexer.fail(message) end
  local text = token ~= "<eof>" and sub(source, token_start, position - 1)
  if token == "<string>" then
    local _, width = find(text, "^%[=*%[")
    text = sub(text, 1, width or 1) .. lexer.value .. sub(text, -(width or 1))
  elseif #token == 1 and not find(token, "[ -~]") then
    text = "<\\" .. byte(token) .. ">"
  end
  fail_near(message, text)
end

-- Counts the line break at a position, and returns the position after it.
local function skip_break(at)
  lexer.line = lexer.line + 1
  return byte(source, at) + (byte(source, at + 1) or 0) == NEWLINE + RETURN and at + 2 or at + 1
end

-- Returns the text from `at` up to `stop`, with its line breaks counted and made "\n".
local function read_lines(at, stop)
  local text = sub(source, at, stop - 1)
  local pieces, start = {}, 1
  while true do
    local found = find(text, "[\n\r]", start)
    pieces[#pieces + 1] = sub(text, start, found and found - 1)
    if not found then return concat(pieces, "\n") end
    start = skip_break(at + found - 1) - at + 1
  end
end

-- Reads the long bracket that opens from `at` to `last`.
local function read_long(at, last, what)
  local line, start = lexer.line, last + 1
  local stop, finish = find(source, "]" .. sub(source, at + 1, last - 1) .. "]", start, true)
  if find(source, "^[\n\r]", start) then start = skip_break(start) end
  local text = read_lines(start, stop or #source + 1)
  if not stop then fail_near("unfinished long " .. what .. " (starting at line " .. line .. ")") end
  position = finish + 1
  return text
end

-- Decodes the escape whose backslash is at `at`, and returns its text and the position
-- after it. If it is wrong, returns nil, the position of the fault and a message.
local function read_escape(at)
  local letter = sub(source, at + 1, at + 1)
  if ESCAPES[letter] then return ESCAPES[letter], at + 2 end
  if letter == "" then return "", at + 1 end
  if letter == "\n" or letter == "\r" then return "\n", skip_break(at + 1) end
  if letter == "z" then
    local _, last = find(source, "^[ \t-\r]*", at + 2)
    read_lines(at + 2, last + 1)
    return "", last + 1
  elseif letter == "x" then
    local _, last, digits = find(source, "^(%x?%x?)", at + 2)
    if #digits < 2 then return nil, last + 1, "hexadecimal digit expected" end
    return char(tonumber(digits, 16)), last + 1
  elseif letter == "u" then
    local _, last, digits = find(source, "^{(%x*)", at + 2)
    if not last then return nil, at + 2, "missing '{'" end
    if digits == "" then return nil, last + 1, "hexadecimal digit expected" end
    local code = 0
    for digit = at + 3, last do
      code = code * 16 + tonumber(sub(source, digit, digit), 16)
      if code > 0x7FFFFFFF then return nil, digit, "UTF-8 value too large" end
    end
    if not find(source, "^}", last + 1) then return nil, last + 1, "missing '}'" end
    return utf8.char(code), last + 2
  end
  local _, last, digits = find(source, "^(%d%d?%d?)", at + 1)
  if not last then return nil, at + 1, "invalid escape sequence" end
  if tonumber(digits) > 255 then return nil, last + 1, "decimal escape too large" end
  return char(tonumber(digits)), last + 1
end

local function read_quoted(start, quote)
  local text, at, pieces = source, start + 1, nil
  while true do
    local stop = at
    local code = byte(text, stop)
    while code and code ~= quote and code ~= 92 and code ~= NEWLINE and code ~= RETURN do
      stop = stop + 1
      code = byte(text, stop)
    end
    position = stop + 1
    if code == quote and not pieces then return sub(text, at, stop - 1) end
    pieces = pieces or {}
    pieces[#pieces + 1] = sub(text, at, stop - 1)
    if code == quote then return concat(pieces) end
    if code ~= 92 then fail_near("unfinished string", code and char(quote) .. concat(pieces)) end
    local decoded, after, problem = read_escape(stop)
    if not decoded then fail_near(problem, char(quote) .. concat(pieces) .. sub(text, stop, after)) end
    pieces[#pieces + 1], at = decoded, after
  end
end

local function string_token(text)
  if #text > 40 then
    long_strings = long_strings or {}
    text = long_strings[text] or text
    long_strings[text] = text
  end
  lexer.value = text
  return "<string>"
end

-- Takes all that could belong to a numeral, and a letter that touches it, before judging it.
local function read_numeral(start)
  local text = source
  local at = byte(text, start) == 46 and start + 1 or start
  local is_hexadecimal = byte(text, at) == 48 and (byte(text, at + 1) or 0) | 32 == 120
  if is_hexadecimal then at = at + 2 end
  while true do
    local code = byte(text, at) or 0
    local letter = classes[code] == LETTER and code | 32 or 0
    if letter == (is_hexadecimal and 112 or 101) then -- "p" or "e"
      if find(text, "^[+-]", at + 1) then at = at + 1 end
    elseif letter > 102 then -- beyond "f"
      at = at + 1
      break
    elseif letter == 0 and code ~= 46 and classes[code] ~= DIGIT then
      break
    end
    at = at + 1
  end
  local numeral = sub(text, start, at - 1)
  position, lexer.value = at, tonumber(numeral) or fail_near("malformed number", numeral)
  return "<number>"
end

-- Most numerals are a few decimal digits, which need no conversion from text.
local function read_digits(start)
  local text, at, value = source, start, 0
  local code = byte(text, at) or 0
  while code >= 48 and code <= 57 and at - start < SAFE_DIGITS do
    value, at = value * 10 + code - 48, at + 1
    code = byte(text, at) or 0
  end
  if code == 46 or (classes[code] or PLAIN) >= LETTER then return (read_numeral(start)) end
  position, lexer.value = at, value
  return "<number>"
end

local function skip_comment(at)
  local _, last = find(source, "^%[=*%[", at)
  if not last then return find(source, "[\n\r]", at) or #source + 1 end
  read_long(at, last, "comment")
  return position
end

local function read_symbol(at, code, following)
  if code == 91 and (following == 91 or following == 61) then -- "[[" or "[="
    local _, last, second = find(source, "^=*(%[?)", at + 1)
    if second == "" then fail_near("invalid long string delimiter", sub(source, at, last)) end
    return string_token(read_long(at, last, "string"))
  end
  if following ~= code and following ~= 61 or not tokens[sub(source, at, at + 1)] then
    position = at + 1
    return (char(code))
  end
  local last = code == 46 and byte(source, at + 2) == 46 and at + 2 or at + 1
  position = last + 1
  return (sub(source, at, last))
end

-- Reads and returns the next token.
function lexer.next()
  lexer.last_line = lexer.line
  local text, at = source, position
  while at <= #text do
    local code = byte(text, at)
    local class = classes[code] or PLAIN
    if class == BLANK then
      at = at + 1
    elseif class == LETTER then
      local last = at
      while (classes[byte(text, last + 1) or 0] or PLAIN) >= LETTER do last = last + 1 end
      local word = sub(text, at, last)
      token_start, position, lexer.value = at, last + 1, word
      return last > at and tokens[word] and word or "<name>"
    elseif class == PLAIN then
      token_start, position = at, at + 1
      return (char(code))
    elseif code == NEWLINE or code == RETURN then
      at = skip_break(at)
    else
      token_start = at
      local following = byte(text, at + 1) or 0
      if class == DIGIT or code == 46 and classes[following] == DIGIT then return (read_digits(at)) end
      if code == 34 or code == 39 then return (string_token(read_quoted(at, code))) end
      if code ~= 45 or following ~= 45 then return (read_symbol(at, code, following)) end
      at = skip_comment(at + 2)
    end
  end
  position = at
  return "<eof>"
end

return lexer
