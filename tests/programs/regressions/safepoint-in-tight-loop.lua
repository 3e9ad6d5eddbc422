-- A long loop that allocates nothing runs no finalizer, which could move its list.
local a, b, kept = {}, {}, {}
for i = 1, 120 do b[i] = 0 end
local mt = {__gc = function() for i = #a + 1, 300 do a[i] = 0 end end}
local function run(a, b, n, text)
  kept.junk = false
  local s = text .. text
  for i = 1, n do
    a[i] = n
    b[1] = i b[2] = i b[3] = i b[4] = i b[5] = i b[6] = i b[7] = i b[8] = i b[9] = i b[10] = i
    b[11] = i b[12] = i b[13] = i b[14] = i b[15] = i b[16] = i b[17] = i b[18] = i b[19] = i b[20] = i
    b[21] = i b[22] = i b[23] = i b[24] = i b[25] = i b[26] = i b[27] = i b[28] = i b[29] = i b[30] = i
    b[31] = i b[32] = i b[33] = i b[34] = i b[35] = i b[36] = i b[37] = i b[38] = i b[39] = i b[40] = i
    b[41] = i b[42] = i b[43] = i b[44] = i b[45] = i b[46] = i b[47] = i b[48] = i b[49] = i b[50] = i
    b[51] = i b[52] = i b[53] = i b[54] = i b[55] = i b[56] = i b[57] = i b[58] = i b[59] = i b[60] = i
    b[61] = i b[62] = i b[63] = i b[64] = i b[65] = i b[66] = i b[67] = i b[68] = i b[69] = i b[70] = i
    b[71] = i b[72] = i b[73] = i b[74] = i b[75] = i b[76] = i b[77] = i b[78] = i b[79] = i b[80] = i
    b[81] = i b[82] = i b[83] = i b[84] = i b[85] = i b[86] = i b[87] = i b[88] = i b[89] = i b[90] = i
    b[91] = i b[92] = i b[93] = i b[94] = i b[95] = i b[96] = i b[97] = i b[98] = i b[99] = i b[100] = i
    b[101] = i b[102] = i b[103] = i b[104] = i b[105] = i b[106] = i b[107] = i b[108] = i b[109] = i b[110] = i
  end
  return s
end
local bad, text = 0, ("x"):rep(1000)
for r = 1, 14 do
  a = {0, 0, 0, 0, 0, 0, 0, 0}
  local n = 3 + r % 5
  kept.junk = setmetatable({}, mt); text = run(a, b, n, text)
  for i = 1, n do if a[i] ~= n then bad = bad + 1 end end
end
print(bad)
