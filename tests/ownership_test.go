package tests

import (
	"strconv"
	"strings"
	"testing"

	"github.com/neap-lua/neap/tests/suite"
)

func TestCallbacksOfKnownFunctionsAreNotAllocated(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	f := newFolder(t, map[string]string{"callbacks.lua": `
		local function each(list, visit) for i = 1, #list do visit(list[i]) end end
		local function fold(list, combine, result)
			for _, value in ipairs(list) do result = combine(result, value) end
			return result
		end
		local list, total = { 1, 2, 3 }, 0
		for round = 1, tonumber(arg[1]) do
			local sum = 0
			each(list, function(value) sum = sum + value * round end)
			total = total + fold(list, function(result, value) return result + value + sum end, 0)
		end
		assert(total > 0)`})
	growth := func(flags ...string) heapReport {
		f.neap(append([]string{"build", "--checked", "callbacks.lua"}, flags...)...).exits(0)
		few, many := reportOf(f, "./callbacks", "1000"), reportOf(f, "./callbacks", "2000")
		return heapReport{onStack: many.onStack - few.onStack, onHeap: many.onHeap - few.onHeap}
	}
	if got := growth(); got != (heapReport{}) {
		t.Errorf("inlined, 1000 more rounds made %+v", got)
	}
	if got := growth("--disable", "inline"); got != (heapReport{onStack: 2000}) {
		t.Errorf("want two contexts on the stack in each of 1000 more rounds, and nothing else: %+v", got)
	}
	if got := growth("-O0"); got.onHeap < 3000 {
		t.Errorf("-O0 should put two contexts and a cell on the heap each round: %+v", got)
	}
}

func TestEscapingClosuresAreFreedWithoutTheCollector(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "/usr/bin/time")
	f := newFolder(t, map[string]string{"escape.lua": `
		collectgarbage("stop")
		local function counter(count) return function() count = count + 1; return count end end
		local function account(balance)
			local function depth(n) if n == 0 then return balance end return 1 + depth(n - 1) end
			return { deposit = function(amount) balance = balance + amount end, depth = depth }
		end
		local recent, total = {}, 0
		for i = 1, 1000000 do
			local record = account(i)
			record.next = counter(i)
			record.deposit(1)
			recent[i % 16] = record
			total = total + record.next() + record.depth(2)
		end
		print(total)`})
	for _, flags := range [][]string{nil, {"-O0"}} {
		f.neap(append([]string{"build", "escape.lua"}, flags...)...).exits(0)
		ended := f.run("/usr/bin/time", "-f", "%M", "./escape").exits(0)
		if kib, err := strconv.Atoi(strings.TrimSpace(ended.stderr)); err != nil || kib >= 16<<10 || ended.stdout != "1000005000000\n" {
			ended.fatalf("with %q, want the total in under 16 MiB", flags)
		}
	}
}

// The C compiler gets a large function in parts, which share its frame.
func TestLargeFunctionKeepsItsValuesAndLines(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	steps := strings.Repeat("if n % 7 == #kept then kept[1] = n .. '' end n = n + #kept\n", 200)
	f := newFolder(t, map[string]string{"large.lua": `local function large(n, fail, ...)
			local kept, calls = {}, 0
			local function count() calls = calls + 1 end
			::again::
			` + steps + `
			pcall(count)
			if calls < 3 then goto again end
			if fail then error(kept[1]) end
			return n, calls, ...
		end
		print(large(7, false, "a", "b"))
		print(pcall(large, 7, true))`})
	f.neap("build", "--checked", "large.lua").exits(0)
	f.run("./large").exits(0).prints("607\t3\ta\tb\nfalse\tlarge.lua:208: 603\n")
}
