package vm_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/neap-lua/neap/vm"
)

// Each wrapper runs the function f in a way that catches errors, or that runs code while one unwinds.
var wrappers = map[string]string{
	"plain":     `f()`,
	"pcall":     `pcall(f)`,
	"xpcall":    `xpcall(f, function() escaped = true end)`,
	"handler":   `xpcall(error, f)`,
	"coroutine": `coroutine.resume(coroutine.create(f))`,
	"wrap":      `pcall(coroutine.wrap(f))`,
	"close":     `local guard <close> = setmetatable({}, {__close = function() escaped = true end}) f()`,
	"closing":   `local co = coroutine.create(function() local x <close> = setmetatable({}, {__close = f}) coroutine.yield() end) coroutine.resume(co) coroutine.close(co)`,
	"finalizer": `setmetatable({}, {__gc = f}) collectgarbage()`,
	"reader":    `load(f)`,
	"sort":      `pcall(table.sort, {1, 2}, f)`,
	"host":      `ignore_errors(f)`,
}

var endless = map[string]string{
	"loop":       `while true do end`,
	"goto":       `::again:: goto again`,
	"tail calls": `local function g() return g() end g()`,
	"pattern":    `("a"):rep(60):find(("a*"):rep(60) .. "b")`,
	"move":       `table.move({}, 1, 1 << 60, 2)`,
	"insert":     `table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, nil)`,
	"iterator":   `for _ in math.abs, 1 do end`,
	"recovering": `local function g() pcall(g) pcall(g) end g()`,
}

var greedy = map[string]string{
	"rep":        `local _ = ("x"):rep(1 << 30)`,
	"doubling":   `local s = "x" while true do s = s .. s end`,
	"list":       `local t = {} for i = 1, 1e9 do t[i] = i end`,
	"keys":       `local t = {} for i = 1, 1e9 do t["k" .. i] = i end`,
	"tables":     `local t while true do t = {t} end`,
	"closures":   `local g while true do local h = g g = function() return h end end`,
	"coroutines": `local t = {} while true do t[#t + 1] = coroutine.create(print) end`,
	"stack":      `local function g() return 1 + g() end g()`,
	"gsub":       `local s = ("x"):rep(1e5) s:gsub(".", s)`,
	"nested":     `local s = ("x"):rep(2e4) local function g() ("ab"):gsub(".", function(c) return c == "a" and s or g() end) end g()`,
	"concat":     `table.concat({("x"):rep(1e4):byte(1, -1)}, ("x"):rep(1e5))`,
	"pack":       `string.pack("c1000000000", "")`,
	"load":       `load(("x=1 "):rep(1e5))`,
	"chunks":     `local t, s = {}, ("x=1 "):rep(100) while true do t[#t + 1] = load(s) end`,
	"patterns":   `local t = {} while true do t[#t + 1] = (""):gmatch(("%a"):rep(2000) .. #t) assert(#t < 100) end`,
	"decoding":   `local t = {} for _ = 1, 60 do t = {t, t} end take(t)`,
}

// stops checks that a body is stopped by the wanted error, that no Lua code runs afterwards, and that the state recovers.
func stops(t *testing.T, config vm.Config, timeout time.Duration, body, wrapper string, want error) {
	t.Helper()
	state := must(vm.New(config))
	check(state.SetGlobal("ignore_errors", func(ctx context.Context, f vm.Value) { _, _ = state.Call(ctx, f) }))
	check(state.SetGlobal("take", func(any) {}))
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	_, err := state.Run(ctx, "local function f() "+body+" end "+wrapper+" escaped = true")
	if !errors.Is(err, want) || state.Global("escaped").Truthy() {
		t.Fatalf("got %v, want %v; escaped = %v", err, want, state.Global("escaped"))
	}
	if results, err := state.Run(t.Context(), `return #("x"):rep(1000), coroutine.isyieldable()`); err != nil || results[0].String() != "1000" || results[1].Truthy() {
		t.Errorf("afterwards: %v, %v", results, err)
	}
}

func TestLimitsHoldEverywhere(t *testing.T) {
	for name, body := range endless {
		t.Run("instructions/"+name, func(t *testing.T) {
			stops(t, vm.Config{MaxInstructions: 1e5}, time.Minute, body, wrappers["pcall"], vm.ErrInstructionLimit)
		})
		t.Run("context/"+name, func(t *testing.T) {
			stops(t, vm.Config{}, 5*time.Millisecond, body, wrappers["pcall"], context.DeadlineExceeded)
		})
	}
	for name, body := range greedy {
		t.Run("memory/"+name, func(t *testing.T) {
			stops(t, vm.Config{MaxMemory: 1 << 20}, time.Minute, body, wrappers["pcall"], vm.ErrMemoryLimit)
		})
	}
}

func TestLimitsCannotBeSwallowed(t *testing.T) {
	for name, wrapper := range wrappers {
		t.Run(name, func(t *testing.T) {
			stops(t, vm.Config{MaxInstructions: 1e5}, time.Minute, endless["loop"], wrapper, vm.ErrInstructionLimit)
			stops(t, vm.Config{MaxMemory: 1 << 20}, time.Minute, greedy["rep"], wrapper, vm.ErrMemoryLimit)
			stops(t, vm.Config{}, 5*time.Millisecond, endless["loop"], wrapper, context.DeadlineExceeded)
		})
	}
}

func TestBulkWorkCountsAsInstructions(t *testing.T) {
	for _, work := range []string{
		`s:upper()`, `s:sub(1, 4e5)`, `s:find("y", 1, true)`, `s:find("%a")`, `utf8.len(s)`, `tonumber(s)`, `table.sort(list)`, `table.concat(list)`,
		`table.unpack(list)`, `collectgarbage()`, `load(s)`, `print(s)`, `local _ = s .. "y"`, `local _ = s < twin`, `local _ = s == twin`,
		`("%q"):format(s)`, `pcall(math.floor, s)`, `("x"):find(s)`, `local _ = list[s]`, `rawequal(s, twin)`, `local _ = s + 1`,
	} {
		state := must(vm.New(vm.Config{MaxInstructions: 1e5}))
		check(state.SetGlobal("s", strings.Repeat("1", 1e6)))
		check(state.SetGlobal("twin", strings.Repeat("1", 1e6)))
		check(state.SetGlobal("list", make([]int, 1e5)))
		if _, err := state.Run(t.Context(), "for _ = 1, 100 do "+work+" end"); !errors.Is(err, vm.ErrInstructionLimit) {
			t.Errorf("%s: got %v", work, err)
		}
	}
}

func TestLimitsSpareAProgramThatKeepsThem(t *testing.T) {
	state := must(vm.New(vm.Config{MaxMemory: 1 << 20, MaxInstructions: 1e6}))
	for range 20 { // together these make far more garbage, and run more instructions, than the limits
		if _, err := state.Run(t.Context(), `for i = 1, 1e4 do local t = {("x"):rep(100) .. i} t.self = t end`); err != nil {
			t.Fatal(err)
		}
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryLimitIsCloseToGosHeap(t *testing.T) {
	const limit = 2 << 20
	for _, item := range []string{
		`{}`, `{x = i}`, `{["k" .. i] = i}`, `("x"):rep(20) .. i`, `function() return i end`, `coroutine.wrap(print)`, `("x"):gmatch("%a" .. i)`,
		`load("return " .. i)`, `io.stdin:lines()`, `("x"):rep(1e4):sub(1, 500)`, `setmetatable({}, {__mode = "k"})`,
		`("x"):rep(1e4):sub(5001)`, `("x"):rep(1e4):sub(4001):sub(2001):sub(1501)`, `"<" .. (kept[i - 1] or ""):sub(1, 300) .. ">"`,
	} {
		t.Run(item, func(t *testing.T) {
			before := liveHeap()
			state := must(vm.New(vm.Config{MaxMemory: limit}))
			_, err := state.Run(t.Context(), `kept = {} for i = 1, 1e9 do kept[i] = `+item+` end`)
			if taken := liveHeap() - before; !errors.Is(err, vm.ErrMemoryLimit) || taken > 2*limit || taken < limit/4 {
				t.Errorf("%s: %d bytes, %v", item, taken, err)
			}
			runtime.KeepAlive(state)
		})
	}
}

func TestGarbageIsNotKeptBehindTheLimitsBack(t *testing.T) {
	const limit = 2 << 20
	for name, source := range map[string]string{
		"dead keys":  `kept = {} for i = 1, 150 do kept[-i] = i end for i = 1, 100 do local key = big() .. i kept[key] = 1 kept[key] = nil end`,
		"old frames": `local function f(n) if n > 0 then f(n - 1) else big() end end for n = 400, 1, -4 do f(n) end`,
		"shapes":     `kept = {} for i = 1, 1e5 do local t = {["k" .. i] = 1} kept[i // 1000] = {} end`,
	} {
		before := liveHeap()
		state := must(vm.New(vm.Config{MaxMemory: limit}))
		_, err := state.Run(t.Context(), `local function big() return ("x"):rep(3e5) end `+source)
		if taken := liveHeap() - before; err != nil || taken > 2*limit {
			t.Errorf("%s: %d bytes, %v", name, taken, err)
		}
		runtime.KeepAlive(state)
	}
}

func TestCloseKeepsTheLimits(t *testing.T) {
	state := must(vm.New(vm.Config{MaxInstructions: 1e5}))
	must(state.Run(t.Context(), `kept = setmetatable({}, {__gc = function() repeat until false end})`))
	if err := state.Close(t.Context()); !errors.Is(err, vm.ErrInstructionLimit) {
		t.Errorf("Close: %v", err)
	}
	if _, err := state.Run(t.Context(), ""); !errors.Is(err, vm.ErrClosed) {
		t.Errorf("Run: %v", err)
	}
}

func TestAccessHasToBeGranted(t *testing.T) {
	t.Setenv("NEAP_TEST_VARIABLE", "1")
	for expression, grant := range map[string]vm.Config{
		`io.open(file)`:              {Files: true},
		`io.lines(file)`:             {Files: true},
		`io.input(file)`:             {Files: true},
		`io.output(file)`:            {Files: true},
		`io.tmpfile()`:               {Files: true},
		`dofile(file)`:               {Files: true},
		`loadfile(file)`:             {Files: true},
		`require("module")`:          {Files: true},
		`require("lfs")`:             {Files: true},
		`os.remove(file)`:            {Files: true},
		`os.rename(file, file .. 2)`: {Files: true},
		`os.tmpname()`:               {Files: true},

		`package.searchpath("module", package.path)`: {Files: true},
		`os.execute("exit 0")`:                       {Processes: true},
		`io.popen("exit 0")`:                         {Processes: true},
		`os.getenv("NEAP_TEST_VARIABLE")`:            {Environment: true},
	} {
		others := vm.Config{Files: !grant.Files, Processes: !grant.Processes, Environment: !grant.Environment}
		for i, config := range []vm.Config{{}, others, grant} {
			folder := t.TempDir()
			t.Setenv("TMPDIR", folder)
			file := filepath.Join(folder, "module.lua")
			check(os.WriteFile(file, []byte("return true"), 0o600))
			state := must(vm.New(config))
			_, err := state.Run(t.Context(), `local file file, package.path = ... assert(`+expression+`)`, file, filepath.Join(folder, "?.lua"))
			if granted := i == 2; (err == nil) != granted {
				t.Errorf("%s, granted %v: %v", expression, granted, err)
			}
			check(state.Close(t.Context()))
		}
	}
}

func TestExitEndsOnlyTheCall(t *testing.T) {
	_, err := must(vm.New(vm.Config{})).Run(t.Context(), `pcall(os.exit, 3)`)
	if exit, ok := errors.AsType[*vm.ExitError](err); !ok || exit.Code != 3 {
		t.Errorf("got %v", err)
	}
}
