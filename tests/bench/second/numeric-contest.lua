-- Answers to contest problems, written with globals: primes, edit distance, a knapsack and a long factorial.
scale = tonumber(arg and arg[1]) or 1
random = require "lib.random"

function count_primes(limit)
  composite = {}
  for i = 1, limit do composite[i] = false end
  local count = 0
  for i = 2, limit do
    if not composite[i] then
      count = count + 1
      for multiple = i * i, limit, i do composite[multiple] = true end
    end
  end
  return count
end

function edit_distance(a, b)
  d = {}
  for i = 0, #a do d[i] = { [0] = i } end
  for j = 0, #b do d[0][j] = j end
  for i = 1, #a do
    for j = 1, #b do
      local cost = string.byte(a, i) == string.byte(b, j) and 0 or 1
      d[i][j] = math.min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + cost)
    end
  end
  return d[#a][#b]
end

function knapsack(items, capacity)
  best = {}
  for room = 0, capacity do best[room] = 0 end
  for _ = 1, items do
    weight, worth = random.int(5, 90), random.int(1, 500)
    for room = capacity, weight, -1 do
      if best[room - weight] + worth > best[room] then best[room] = best[room - weight] + worth end
    end
  end
  return best[capacity]
end

function factorial_digit_sum(n)
  local limbs = { 1 }
  for factor = 2, n do
    local carry, i = 0, 1
    while i <= #limbs or carry > 0 do
      carry = carry + (limbs[i] or 0) * factor
      limbs[i] = carry % 10000
      carry, i = math.floor(carry / 10000), i + 1
    end
  end
  local sum = 0
  for _, limb in ipairs(limbs) do
    while limb > 0 do sum, limb = sum + limb % 10, math.floor(limb / 10) end
  end
  return sum
end

function gene(length)
  local text = ""
  for _ = 1, length do text = text .. random.choice { "A", "C", "G", "T" } end
  return text
end

answers = { 0, 0, 0, 0 }
for round = 1, math.ceil(12 * scale) do
  answers[1] = answers[1] + count_primes(200000 + round)
  answers[2] = answers[2] + edit_distance(gene(280), gene(300))
  answers[3] = answers[3] + knapsack(200, 2500)
  answers[4] = answers[4] + factorial_digit_sum(900 + round)
end
print(table.concat(answers, " "))
