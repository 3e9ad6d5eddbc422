-- Keeps revisions of a document as patches: finds line differences, writes them as text and applies them again.
local Rng = require "lib.rng"
local util = require "lib.util"

local REVISIONS = 1700 * (tonumber(arg[1]) or 1)
local insert, concat = table.insert, table.concat

-- Myers' search for the shortest edit. It returns the frontier before each step.
local function search(a, b)
  local frontier, trace = { [1] = 0 }, {}
  for d = 0, #a + #b do
    local copy = {}
    for k, x in pairs(frontier) do copy[k] = x end
    trace[d] = copy
    for k = -d, d, 2 do
      local down = k == -d or (k ~= d and frontier[k - 1] < frontier[k + 1])
      local x = down and frontier[k + 1] or frontier[k - 1] + 1
      while x < #a and a[x + 1] == b[x - k + 1] do x = x + 1 end
      frontier[k] = x
      if x >= #a and x - k >= #b then return trace, d end
    end
  end
end

local function diff(old, new)
  local a, b = util.split(old, "\n"), util.split(new, "\n")
  local trace, steps = search(a, b)
  local lines, k = {}, #a - #b
  for d = steps, 1, -1 do
    local frontier = trace[d]
    if k == -d or (k ~= d and frontier[k - 1] < frontier[k + 1]) then
      k = k + 1
      insert(lines, 1, string.format("@%d +%s", frontier[k], b[frontier[k] - k + 1]))
    else
      k = k - 1
      insert(lines, 1, string.format("@%d -%s", frontier[k], a[frontier[k] + 1]))
    end
  end
  return concat(lines, "\n"), steps
end

local function apply(text, patch)
  local source, result, copied = util.split(text, "\n"), {}, 0
  local function copy_to(last)
    for i = copied + 1, last do insert(result, source[i]) end
    copied = math.max(copied, last)
  end
  for position, sign, line in patch:gmatch("@(%d+) ([+-])([^\n]*)") do
    copy_to(tonumber(position))
    if sign == "+" then
      insert(result, line)
    elseif source[copied + 1] == line then
      copied = copied + 1
    else
      error("conflict at line " .. copied + 1, 0)
    end
  end
  copy_to(#source)
  return concat(result, "\n")
end

local rng = Rng.new(1986)
local words = util.split("the tenant shall pay keep repair any all rent notice within days of landlord premises", " ")

local function sentence()
  local picked = {}
  for i = 1, rng:int(3, 9) do picked[i] = rng:pick(words) end
  return (concat(picked, " "):gsub("^%l", string.upper)) .. "."
end

local function revise(text)
  local lines = util.split(text, "\n")
  for _ = 1, rng:int(40) do
    local at, action = rng:int(#lines), rng:int(3)
    if action == 1 then
      insert(lines, at, sentence())
    elseif action == 2 and #lines > 200 then
      table.remove(lines, at)
    else
      lines[at] = lines[at]:gsub(rng:pick(words), rng:pick(words), 1)
    end
  end
  return concat(lines, "\n")
end

local draft = {}
for i = 1, 300 do draft[i] = sentence() end
local current = concat(draft, "\n")
local stale, edits, bytes, conflicts = current, 0, 0, 0
for revision = 1, REVISIONS do
  local revised = revise(current)
  local patch, steps = diff(current, revised)
  assert(apply(current, patch) == revised, "the patch does not give the revision")
  if not pcall(apply, stale, patch) then conflicts = conflicts + 1 end
  if revision % 3 == 0 then stale = revised end
  current, edits, bytes = revised, edits + steps, bytes + #patch
end
print(edits .. " edits in " .. bytes .. " bytes")
print(conflicts .. " conflicts with a stale copy")
print("final text", #current, util.checksum(current))
