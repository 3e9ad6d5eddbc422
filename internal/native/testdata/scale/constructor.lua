-- One table of many fields that are computed.
local function entry(n) return { n } end
local all = {
  -- repeat
  fTHIS = function(n) return entry(n + THIS) end,
  entry(THIS),
  -- end
}
print(#all, all.f100(1)[1])
