-- Assembles programs for a toy processor from text, and runs them on an emulator that traps faults.
local util = require "lib.util"

local RUNS = 1100 * (tonumber(arg[1]) or 1)

local SOURCE = [[
; the longest Collatz chain from FIRST to LAST
        set   r0, $FIRST
        set   r5, 0
outer:  set   r1, r0
        call  chain
        store r2, r0        ; faults past the end of memory
        jle   r2, r5, next
        set   r5, r2
next:   add   r0, 1
        jle   r0, $LAST, outer
        out   r5
        halt
chain:  set   r2, 0
step:   jle   r1, 1, done
        add   r2, 1
        set   r3, r1
        mod   r3, 2
        jle   r3, 0, even
        mul   r1, 3
        add   r1, 1
even:   div   r1, 2
        jle   0, 0, step
done:   ret
]]

local Cpu = {}
Cpu.__index = Cpu

function Cpu.new(program)
  return setmetatable({ program = program, pc = 1, registers = {}, memory = {}, stack = {}, cycles = 0 }, Cpu)
end

function Cpu:read(operand)
  if operand.register then return self.registers[operand.register] or 0 end
  return operand.value
end

function Cpu:write(operand, value) self.registers[operand.register] = value end

local ops = {}
function ops.set(cpu, a, b) cpu:write(a, cpu:read(b)) end
function ops.add(cpu, a, b) cpu:write(a, cpu:read(a) + cpu:read(b)) end
function ops.mul(cpu, a, b) cpu:write(a, cpu:read(a) * cpu:read(b)) end
function ops.div(cpu, a, b) cpu:write(a, math.floor(cpu:read(a) / cpu:read(b))) end
function ops.mod(cpu, a, b) cpu:write(a, cpu:read(a) % cpu:read(b)) end
function ops.out(cpu, a) cpu.output = cpu:read(a) end
function ops.halt(cpu) cpu.pc = nil end
function ops.ret(cpu) cpu.pc = table.remove(cpu.stack) end

function ops.jle(cpu, a, b, target)
  if cpu:read(a) <= cpu:read(b) then cpu.pc = target.value end
end

function ops.call(cpu, target)
  table.insert(cpu.stack, cpu.pc)
  cpu.pc = target.value
end

function ops.store(cpu, a, b)
  local address = cpu:read(b)
  if address >= 1024 then error(("bad address 0x%04x"):format(address), 0) end
  cpu.memory[address] = cpu:read(a)
end

function Cpu:run()
  while self.pc do
    local instruction = self.program[self.pc]
    self.pc, self.cycles = self.pc + 1, self.cycles + 1
    ops[instruction.name](self, util.unpack(instruction))
  end
  return self.output
end

local function assemble(source, defines)
  local program, labels = {}, {}
  for line in source:gsub("%$(%u+)", defines):gmatch("[^\n]+") do
    local code = line:gsub(";.*", "")
    local label, rest = code:match("^(%a+):(.*)")
    if label then labels[label], code = #program + 1, rest end
    local name, operands = code:match("^%s*(%a+)%s*(.-)%s*$")
    if name then
      assert(ops[name], "unknown instruction")
      local instruction = util.split(operands, ", ")
      instruction.name = name
      program[#program + 1] = instruction
    end
  end
  for _, instruction in ipairs(program) do
    for i, text in ipairs(instruction) do
      local register = text:match("^r(%d)$")
      instruction[i] = register and { register = register + 1 } or { value = tonumber(text) or labels[text] }
    end
  end
  return program
end

local cycles, longest, faults, last_fault = 0, 0, 0, "none"
for run = 1, RUNS do
  local first = run * 61 % 1100 + 1
  local cpu = Cpu.new(assemble(SOURCE, { FIRST = first, LAST = first + 9 }))
  local ok, result = pcall(cpu.run, cpu)
  if ok then longest = math.max(longest, result) else faults, last_fault = faults + 1, result end
  cycles = cycles + cpu.cycles
end
util.printf("%d cycles, longest chain %d", cycles, longest)
util.printf("%d faults, the last: %s", faults, last_fault)
