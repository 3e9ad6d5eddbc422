-- Renders a tune sample by sample through oscillators, envelopes, filters and an echo, and meters the result.
local class = require "lib.class"

local BARS = 8 * (tonumber(arg[1]) or 1)
local RATE = 22050

local Oscillator = class()

function Oscillator:init(frequency)
  self.phase, self.step = 0, frequency / RATE
end

function Oscillator:sample()
  self.phase = (self.phase + self.step) % 1
  return self:shape(self.phase)
end

local Sine, Saw, Pulse = class(Oscillator), class(Oscillator), class(Oscillator)

function Sine.shape(_, phase) return math.sin(2 * math.pi * phase) end
function Saw.shape(_, phase) return 2 * phase - 1 end

function Pulse:init(frequency, width)
  Oscillator.init(self, frequency)
  self.width = width or 0.3
end

function Pulse:shape(phase) return phase < self.width and 1 or -1 end

local Effect = class()

function Effect:sample() return self:process(self.input:sample()) end

local Envelope = class(Effect)

function Envelope:init(input, attack, decay)
  self.input, self.level, self.rising = input, 0, true
  self.rise, self.fall = 1 / (attack * RATE), 1 - 1 / (decay * RATE)
end

function Envelope:process(x)
  if self.rising then
    self.level = self.level + self.rise
    self.rising = self.level < 1
  else
    self.level = self.level * self.fall
  end
  return x * self.level
end

local LowPass = class(Effect)

function LowPass:init(input, cutoff, q)
  local w = 2 * math.pi * cutoff / RATE
  local alpha, cosine = math.sin(w) / (2 * q), math.cos(w)
  self.input, self.gain = input, (1 - cosine) / 2 / (1 + alpha)
  self.a1, self.a2 = -2 * cosine / (1 + alpha), (1 - alpha) / (1 + alpha)
  self.z1, self.z2 = 0, 0
end

function LowPass:process(x)
  local fed = x * self.gain
  local y = fed + self.z1
  self.z1 = 2 * fed - self.a1 * y + self.z2
  self.z2 = fed - self.a2 * y
  return y
end

local Echo = class(Effect)

function Echo:init(input, seconds, feedback)
  self.input, self.feedback, self.line, self.position = input, feedback, {}, 1
  for i = 1, math.floor(seconds * RATE) do self.line[i] = 0 end
end

function Echo:process(x)
  local y = x + self.line[self.position] * self.feedback
  self.line[self.position] = y
  self.position = self.position % #self.line + 1
  return y
end

local mixer = { voices = {} }

function mixer:play(voice)
  table.insert(self.voices, voice)
  if #self.voices > 5 then table.remove(self.voices, 1) end
end

function mixer:sample()
  local sum = 0
  for _, voice in ipairs(self.voices) do sum = sum + voice:sample() end
  return sum / (1 + math.abs(sum))
end

local tune, instruments = { 0, 7, 3, 10, 5, 12, 7, 2, 14, 8, 3 }, { Saw, Sine, Pulse }
local output, note = Echo(LowPass(mixer, 5000, 0.7), 0.21, 0.4), 0
for bar = 1, BARS do
  local peak, power, count = 0, 0, 0
  for _ = 1, 8 do
    note = note + 1
    local frequency = 110 * 2 ^ (tune[note % #tune + 1] / 12) + 0.37
    mixer:play(Envelope(LowPass(instruments[note % 3 + 1](frequency), frequency * 4, 2), 0.01, 0.3))
    for _ = 1, 5500 do
      local x = output:sample()
      peak, power, count = math.max(peak, math.abs(x)), power + x * x, count + 1
    end
  end
  print(string.format("bar %d: peak %.3f, rms %.3f", bar, peak, math.sqrt(power / count)))
end
