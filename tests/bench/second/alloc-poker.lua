-- Deals hands of hold'em, finds each player's best five cards and counts what wins.
-- luacheck: allow defined top
local Rng = require "lib.rng"

DEALS = 2500 * (tonumber(arg[1]) or 1)
PLAYERS = 4
NAMES = {
  "high card", "pair", "two pair", "three of a kind", "straight", "flush", "full house", "four of a kind",
  "straight flush",
}

function NewDeck()
  local deck = {}
  for _, suit in ipairs({ "clubs", "diamonds", "hearts", "spades" }) do
    for rank = 2, 14 do
      table.insert(deck, { rank = rank, suit = suit })
    end
  end
  return deck
end

function Combinations(cards, size, first, chosen, all)
  if #chosen == size then
    table.insert(all, chosen)
    return all
  end
  for i = first, #cards - (size - #chosen) + 1 do
    local longer = {}
    for j = 1, #chosen do longer[j] = chosen[j] end
    longer[#longer + 1] = cards[i]
    Combinations(cards, size, i + 1, longer, all)
  end
  return all
end

-- Cards of one rank form a group. The hand is in descending order, and so are groups of one size.
function Groups(hand)
  local groups = {}
  for _, card in ipairs(hand) do
    local last = groups[#groups]
    if last and last.rank == card.rank then
      last.size = last.size + 1
    else
      groups[#groups + 1] = { rank = card.rank, size = 1 }
    end
  end
  for i = 2, #groups do
    local j = i
    while j > 1 and groups[j].size > groups[j - 1].size do
      groups[j], groups[j - 1] = groups[j - 1], groups[j]
      j = j - 1
    end
  end
  return groups
end

function Score(hand)
  local groups, flush = Groups(hand), true
  for i = 2, 5 do flush = flush and hand[i].suit == hand[1].suit end
  if #groups == 5 then
    local wheel = hand[1].rank == 14 and hand[2].rank == 5
    if wheel or hand[1].rank - hand[5].rank == 4 then
      return { flush and 9 or 5, wheel and 5 or hand[1].rank }
    end
  end
  local kind = flush and 6 or 1
  if groups[1].size == 4 then kind = 8
  elseif groups[1].size == 3 then kind = groups[2].size == 2 and 7 or 4
  elseif groups[1].size == 2 then kind = groups[2].size == 2 and 3 or 2
  end
  local score = { kind }
  for _, group in ipairs(groups) do table.insert(score, group.rank) end
  return score
end

function Beats(a, b)
  if not b then return true end
  for i = 1, #a do
    if a[i] ~= b[i] then return a[i] > b[i] end
  end
  return false
end

function BestScore(cards)
  table.sort(cards, function(a, b) return a.rank > b.rank end)
  local best
  for _, hand in ipairs(Combinations(cards, 5, 1, {}, {})) do
    local score = Score(hand)
    if Beats(score, best) then best = score end
  end
  return best
end

local rng, kinds, seats = Rng.new(52), {}, { 0, 0, 0, 0 }
for _ = 1, DEALS do
  local deck, winner = rng:shuffle(NewDeck()), {}
  for seat = 1, PLAYERS do
    local score = BestScore({ table.remove(deck), table.remove(deck), deck[1], deck[2], deck[3], deck[4], deck[5] })
    if Beats(score, winner.score) then winner = { seat = seat, score = score } end
  end
  kinds[winner.score[1]] = (kinds[winner.score[1]] or 0) + 1
  seats[winner.seat] = seats[winner.seat] + 1
end
for kind, name in ipairs(NAMES) do print(string.format("%-16s %d", name, kinds[kind] or 0)) end
print("by seat: " .. table.concat(seats, " "))
