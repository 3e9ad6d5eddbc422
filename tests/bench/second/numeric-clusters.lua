-- Standardises measurements, clusters them by k-means for several k, and scores each by its silhouette.
local Rng = require "lib.rng"

local TRIALS = 2 * (tonumber(arg[1]) or 1)
local SAMPLES, FEATURES = 3000, 6
local rng = Rng.new(314159)

local function noise()
  return rng:float() + rng:float() + rng:float() + rng:float() - 2
end

local function measurements(species)
  local means, rows = {}, {}
  for s = 1, species do
    means[s] = {}
    for f = 1, FEATURES do means[s][f] = rng:float() * 4 * f end
  end
  for i = 1, SAMPLES do
    local mean = rng:pick(means)
    rows[i] = {}
    for f = 1, FEATURES do rows[i][f] = mean[f] + noise() * f end
  end
  return rows
end

local function standardise(rows)
  for f = 1, #rows[1] do
    local sum, squares = 0, 0
    for _, row in ipairs(rows) do sum, squares = sum + row[f], squares + row[f] * row[f] end
    local mean = sum / #rows
    local deviation = math.sqrt(squares / #rows - mean * mean)
    for _, row in ipairs(rows) do row[f] = (row[f] - mean) / deviation end
  end
  return rows
end

local function distance2(a, b)
  local sum = 0
  for f = 1, #a do
    local d = a[f] - b[f]
    sum = sum + d * d
  end
  return sum
end

local function nearest(row, centres)
  local best, least = nil, math.huge
  for c, centre in ipairs(centres) do
    local d = distance2(row, centre)
    if d < least then best, least = c, d end
  end
  return best, least
end

local function kmeans(rows, k)
  local centres, labels = {}, {}
  for c = 1, k do centres[c] = rng:pick(rows) end
  local rounds, inertia = 0
  repeat
    local sums, counts, moved = {}, {}, 0
    for c = 1, k do sums[c], counts[c] = {}, 0 end
    inertia, rounds = 0, rounds + 1
    for i, row in ipairs(rows) do
      local c, d = nearest(row, centres)
      if labels[i] ~= c then labels[i], moved = c, moved + 1 end
      inertia, counts[c] = inertia + d, counts[c] + 1
      for f = 1, #row do sums[c][f] = (sums[c][f] or 0) + row[f] end
    end
    for c = 1, k do
      for f, sum in ipairs(sums[c]) do sums[c][f] = sum / counts[c] end
      if counts[c] > 0 then centres[c] = sums[c] end
    end
  until moved == 0 or rounds == 30
  return labels, inertia, rounds
end

-- Every hundredth row stands for the others.
local function silhouette(rows, labels, k)
  local total, count = 0, 0
  for i = 1, #rows, 100 do
    local sums, sizes = {}, {}
    for c = 1, k do sums[c], sizes[c] = 0, 0 end
    for j = 1, #rows do
      local c = labels[j]
      sums[c], sizes[c] = sums[c] + math.sqrt(distance2(rows[i], rows[j])), sizes[c] + 1
    end
    local own, other = sums[labels[i]] / sizes[labels[i]], math.huge
    for c = 1, k do
      if c ~= labels[i] and sizes[c] > 0 then other = math.min(other, sums[c] / sizes[c]) end
    end
    total, count = total + (other - own) / math.max(own, other), count + 1
  end
  return total / count
end

for trial = 1, TRIALS do
  local rows = standardise(measurements(4 + trial % 4))
  for k = 3, 9 do
    local labels, inertia, rounds = kmeans(rows, k)
    print(("k=%d: %2d rounds, inertia %.2f, silhouette %.4f"):format(k, rounds, inertia, silhouette(rows, labels, k)))
  end
end
