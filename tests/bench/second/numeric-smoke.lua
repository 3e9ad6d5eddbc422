-- Blows smoke through a box: a fluid on a grid, with diffusion, advection and a pressure solver.
local STEPS = 60 * (tonumber(arg[1]) or 1)
local N, DT, SWEEPS = 64, 0.1, 12
local floor = math.floor

local function at(x, y) return y * (N + 2) + x + 1 end

local function field()
  local cells = {}
  for i = 1, (N + 2) * (N + 2) do cells[i] = 0 end
  return cells
end

-- A wall mirrors the cell beside it, and turns back what flows into it.
local function walls(cells, kind)
  local sx, sy = kind == "x" and -1 or 1, kind == "y" and -1 or 1
  for i = 1, N do
    cells[at(0, i)], cells[at(N + 1, i)] = sx * cells[at(1, i)], sx * cells[at(N, i)]
    cells[at(i, 0)], cells[at(i, N + 1)] = sy * cells[at(i, 1)], sy * cells[at(i, N)]
  end
end

local function relax(cells, source, rate, divisor, kind)
  local row = N + 2
  for _ = 1, SWEEPS do
    for y = 1, N do
      for i = at(1, y), at(N, y) do
        cells[i] = (source[i] + rate * (cells[i - 1] + cells[i + 1] + cells[i - row] + cells[i + row])) / divisor
      end
    end
    walls(cells, kind)
  end
end

local function clamp(value, low, high) return math.max(low, math.min(high, value)) end

local function advect(cells, source, u, v, kind)
  for y = 1, N do
    for x = 1, N do
      local i = at(x, y)
      local fx, fy = clamp(x - DT * N * u[i], 0.5, N + 0.5), clamp(y - DT * N * v[i], 0.5, N + 0.5)
      local x0, y0 = floor(fx), floor(fy)
      local s, t = fx - x0, fy - y0
      cells[i] = (1 - s) * ((1 - t) * source[at(x0, y0)] + t * source[at(x0, y0 + 1)])
        + s * ((1 - t) * source[at(x0 + 1, y0)] + t * source[at(x0 + 1, y0 + 1)])
    end
  end
  walls(cells, kind)
end

local box = { u = field(), v = field(), smoke = field(), a = field(), b = field() }

function box:project()
  local u, v, pressure, divergence = self.u, self.v, self.a, self.b
  for y = 1, N do
    for x = 1, N do
      divergence[at(x, y)] = (u[at(x - 1, y)] - u[at(x + 1, y)] + v[at(x, y - 1)] - v[at(x, y + 1)]) / (2 * N)
      pressure[at(x, y)] = 0
    end
  end
  walls(pressure)
  relax(pressure, divergence, 1, 4)
  for y = 1, N do
    for x = 1, N do
      local i = at(x, y)
      u[i] = u[i] - N / 2 * (pressure[at(x + 1, y)] - pressure[at(x - 1, y)])
      v[i] = v[i] - N / 2 * (pressure[at(x, y + 1)] - pressure[at(x, y - 1)])
    end
  end
  walls(u, "x")
  walls(v, "y")
end

function box:step(time)
  for x = 28, 36 do
    self.smoke[at(x, 4)], self.v[at(x, 4)], self.u[at(x, 4)] = 1, 0.6, (time % 20 - 10) / 25
  end
  local rate = DT * 0.0001 * N * N
  relax(self.a, self.u, rate, 1 + 4 * rate, "x")
  relax(self.b, self.v, rate, 1 + 4 * rate, "y")
  advect(self.u, self.a, self.a, self.b, "x")
  advect(self.v, self.b, self.a, self.b, "y")
  self:project()
  relax(self.a, self.smoke, rate, 1 + 4 * rate)
  advect(self.smoke, self.a, self.u, self.v)
end

for time = 1, STEPS do
  box:step(time)
  if time % 20 == 0 then
    local mass, energy = 0, 0
    for i, density in ipairs(box.smoke) do
      mass, energy = mass + density, energy + box.u[i] * box.u[i] + box.v[i] * box.v[i]
    end
    print(string.format("step %3d: smoke %.4f, energy %.4f", time, mass, energy))
  end
end
