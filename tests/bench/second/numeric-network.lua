-- Trains a small neural network: layers as objects, and weights as lists of lists.
local scale = tonumber(arg and arg[1]) or 1
local Object, random = require "lib.object", require "lib.random"

local Layer = Object:extend()

function Layer:init(inputs, outputs)
  self.weights, self.bias, self.output, self.blame = {}, {}, {}, {}
  for o = 1, outputs do
    self.weights[o], self.bias[o] = {}, 0
    for i = 1, inputs do self.weights[o][i] = random.float() - 0.5 end
  end
end

function Layer:forward(input)
  self.input = input
  for o, row in ipairs(self.weights) do
    local sum = self.bias[o]
    for i = 1, #row do sum = sum + row[i] * input[i] end
    self.output[o] = sum / (1 + math.abs(sum))
  end
  return self.output
end

function Layer:backward(errors, rate)
  for i = 1, #self.input do self.blame[i] = 0 end
  for o = 1, #self.weights do
    local slope = 1 - math.abs(self.output[o])
    local delta = errors[o] * slope * slope
    for i = 1, #self.input do
      self.blame[i] = self.blame[i] + delta * self.weights[o][i]
      self.weights[o][i] = self.weights[o][i] - rate * delta * self.input[i]
    end
    self.bias[o] = self.bias[o] - rate * delta
  end
  return self.blame
end

local layers = { Layer(8, 24), Layer(24, 24), Layer(24, 2) }
local samples, loss = math.ceil(10000 * scale), 0
for _ = 1, samples do
  local input = {}
  for i = 1, 8 do input[i] = random.float() * 2 - 1 end
  local signal = input
  for _, layer in ipairs(layers) do signal = layer:forward(signal) end
  signal = { signal[1] - input[1] * input[2], signal[2] - (input[3] + input[4]) / 4 }
  loss = loss + signal[1] ^ 2 + signal[2] ^ 2
  for i = #layers, 1, -1 do signal = layers[i]:backward(signal, 0.05) end
end
print(string.format("mean loss %.5f", loss / samples))
