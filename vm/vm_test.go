package vm_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/neap-lua/neap/vm"
)

func newState() *vm.State { return must(vm.New(vm.Config{})) }

func evaluate(t *testing.T, state *vm.State, expression string) vm.Value {
	t.Helper()
	results, err := state.Run(t.Context(), "return "+expression)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

type record struct {
	Name   string `lua:"name"`
	Hidden int    `lua:"-"`
	Next   *record
}

func TestValuesMadeInGoEqualThoseOfLua(t *testing.T) {
	state, long := newState(), strings.Repeat("x", 500)
	for expression, value := range map[string]vm.Value{
		"false": vm.Bool(false), "3": vm.Int(3), "0.5": vm.Float(0.5), `("x"):rep(503):sub(4)`: vm.String(long),
	} {
		if !evaluate(t, state, expression).Equal(value) {
			t.Errorf("%s does not equal %v", expression, value)
		}
	}
}

func TestStepsOfTheCollectorShareTheWorkOfALargeState(t *testing.T) {
	const stepsToCollect = `(function() collectgarbage() local n = 1 while not collectgarbage("step") do n = n + 1 end return n end)()`
	state := newState()
	small, _ := evaluate(t, state, stepsToCollect).Int()
	check(state.SetGlobal("kept", strings.Repeat("x", 5<<20)))
	if large, _ := evaluate(t, state, stepsToCollect).Int(); small != 1 || large != 6 {
		t.Errorf("a collection took %d steps, and %d with 5 MiB more", small, large)
	}
}

func TestValuesMakeTheRoundTrip(t *testing.T) {
	state := newState()
	for _, original := range []any{
		true, int8(-3), uint64(math.MaxInt64), float32(0.5), "a\x00\xff", []byte("bytes"), [2]int{1, 2}, [][]string{{"a"}, {}},
		map[int]bool{-1: true, 5: false}, record{Name: "a", Next: &record{Name: "b"}},
		map[string]any{"list": []any{int64(1), 2.5, "x"}, "empty": map[string]any{}},
	} {
		back := reflect.New(reflect.TypeOf(original))
		if err := must(state.ValueOf(original)).Decode(back.Interface()); err != nil || !reflect.DeepEqual(back.Elem().Interface(), original) {
			t.Errorf("%#v came back as %#v, %v", original, back.Elem(), err)
		}
	}
}

func TestConversionsThatFail(t *testing.T) {
	state, cycle := newState(), &record{}
	cycle.Next = cycle
	for text, value := range map[string]any{
		"cyclic": cycle, "chan int has no Lua form": make(chan int), "does not fit": uint64(1 << 63),
		"index is NaN": map[float64]int{math.NaN(): 1}, "table belongs to another state": evaluate(t, newState(), "{}"),
	} {
		wantError(t, state.SetGlobal("x", value), text)
	}
	for _, c := range []struct {
		expression string
		target     any
		text       string
	}{
		{`"1"`, new(int), "number expected, got string"},
		{`1.5`, new(int), "no integer representation"},
		{`256`, new(uint8), "256 is out of range for uint8"},
		{`{Next = {name = 1}}`, new(record), "field Next: field name: string expected, got number"},
		{`{1, x = 2}`, new(any), "key: string expected, got number"},
		{`{[{}] = 1}`, new(map[any]int), "cannot be the key"},
		{`{1}`, new([2]int), "2 items expected, got 1"},
		{`_G`, new(any), "cyclic"},
		{`1`, 0, "needs a pointer"},
	} {
		wantError(t, evaluate(t, state, c.expression).Decode(c.target), c.text)
	}
}

func TestTables(t *testing.T) {
	table := must(newState().ValueOf(map[string]any{"b": []int{7, 8}, "a": 1.0}))
	check(table.Set(1, vm.String("first")))
	var visited []string
	for key, value := range table.All() {
		visited = append(visited, key.String()+":"+value.Type())
	}
	if got := fmt.Sprint(visited, table.Get("b").Len(), table.Get("b").Get(2), table.Get("a"), table.Get("c").Get(1)); got != "[1:string a:number b:table] 2 8 1.0 nil" {
		t.Error(got)
	}
	wantError(t, table.Set(nil, 1), "index is nil")
	wantError(t, vm.Int(1).Set(1, 1), "attempt to index a number value")
}

func TestGoFunctionsCheckTheirArguments(t *testing.T) {
	state := newState()
	check(vm.Define[*Account](state, "Account", map[string]any{"withdraw": (*Account).Withdraw}))
	check(vm.Define[*record](state, "Record", nil))
	account := &Account{}
	check(state.SetGlobal("objects", []any{account, account, &record{}}))
	check(state.SetGlobal("join", func(_ context.Context, separator string, parts ...string) string {
		return strings.Join(parts, separator)
	}))
	if got := evaluate(t, state, `join("-", "a", "b") .. join("-") .. tostring(objects[1] == objects[2]) .. tostring(objects[1] == objects[3])`); got.String() != "a-btruefalse" {
		t.Error(got)
	}
	for source, text := range map[string]string{
		`join()`:                             "bad argument #1 to 'join' (string expected, got nil)",
		`join("", "a", {})`:                  "bad argument #3 to 'join' (string expected, got table)",
		`objects[1]:withdraw()`:              "bad argument #1 to 'withdraw' (number expected, got nil)",
		`objects[1].withdraw(nil, 1)`:        "Account expected, got nil",
		`objects[1].withdraw({}, 1)`:         "Account expected, got table",
		`objects[1].withdraw(objects[3], 1)`: "Account expected, got Record",
		`objects[1].withdraw(io.stdin, 1)`:   "Account expected, got userdata",
	} {
		_, err := state.Run(t.Context(), source)
		wantError(t, err, text)
	}
}

func TestErrorsCrossInBothDirections(t *testing.T) {
	state := newState()
	check(state.SetGlobal("fail", func() error { return fs.ErrNotExist }))
	check(state.SetGlobal("through", func(ctx context.Context, f vm.Value) error { _, err := state.Call(ctx, f); return err }))
	if _, err := state.Run(t.Context(), `through(fail)`); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a Go error came back as %v", err)
	}
	if _, err := state.Run(t.Context(), `pcall(fail) error("other")`); errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a caught error is the cause of %v", err)
	}
	_, err := state.Run(t.Context(), `coroutine.wrap(through)(function() error({code = 7}) end)`)
	if failure, ok := errors.AsType[*vm.Error](err); !ok || failure.Value.Get("code").String() != "7" {
		t.Errorf("a table came back as %v", err)
	}
	_, err = state.Run(t.Context(), `local function f() through(f) end f()`)
	wantError(t, err, "stack overflow")
	_, err = state.Run(t.Context(), `coroutine.wrap(through)(coroutine.yield)`)
	wantError(t, err, "attempt to yield across")
	_, err = state.Call(t.Context(), state.Global("absent"))
	wantError(t, err, "attempt to call a nil value")
	_, err = vm.Compile("broken.lua", "#!shebang\nx = = 1")
	wantError(t, err, "broken.lua:2: unexpected symbol near '='")
	_, err = vm.New(vm.Config{Libraries: []vm.Library{"socket"}})
	wantError(t, err, `unknown library "socket"`)
}

func TestPanicReachesTheHost(t *testing.T) {
	state := newState()
	check(state.SetGlobal("crash", func() { panic("crash") }))
	defer func() {
		if problem := recover(); problem != "crash" {
			t.Errorf("recovered %v", problem)
		}
	}()
	must(state.Run(t.Context(), `pcall(crash)`))
}

func TestPinDelaysFinalizers(t *testing.T) {
	state := newState()
	release := must(state.Pin(evaluate(t, state, `setmetatable({}, {__gc = function() finalized = true end})`)))
	if evaluate(t, state, `collectgarbage() and finalized`).Truthy() {
		t.Error("a pinned value was finalized")
	}
	if release(); !evaluate(t, state, `collectgarbage() and finalized`).Truthy() {
		t.Error("a released value was not finalized")
	}
}

// This is a test for the race detector above all.
func TestStatesShareChunksAndStrings(t *testing.T) {
	chunk := must(vm.Compile("shared.lua", `
		local text, Class = ..., {}
		Class.__index = Class
		function Class:size() return #self.words end
		local seen, total = setmetatable({}, {__mode = "k"}), 0
		for word in coroutine.wrap(function() text:gsub("%a+", string.upper) coroutine.yield("a long constant that is not interned by anyone") end) do
			for i = 1, 200 do
				local object = setmetatable({words = {word, text, ("%d"):format(i)}, [text] = 1}, Class)
				seen[object], total = true, total + select(2, pcall(object.size, object))
				for _ in pairs(object) do collectgarbage("step") end
			end
			collectgarbage()
		end
		return total, pcall(require, "absent")`))
	text := vm.String(strings.Repeat("shared words ", 10))
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			if results, err := must(vm.New(vm.Config{MaxMemory: 1 << 22})).Call(t.Context(), chunk, text); err != nil || results[0].String() != "600" {
				t.Errorf("got %v, %v", results, err)
			}
		})
	}
	workers.Wait()
}

func BenchmarkNewState(b *testing.B) {
	for name, libraries := range map[string][]vm.Library{"default": nil, "bare": {}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(vm.New(vm.Config{Libraries: libraries}))
			}
		})
	}
}

func BenchmarkGoCallsLua(b *testing.B) {
	state := newState()
	add := must(state.Run(b.Context(), `return function(a, b) return a + b end`))[0]
	for name, ctx := range map[string]context.Context{"background": context.Background(), "cancellable": b.Context()} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(state.Call(ctx, add, 1, 2))
			}
		})
	}
}

func BenchmarkLuaCallsGo(b *testing.B) {
	for name, add := range map[string]any{
		"reflected": func(x, y int) int { return x + y },
		"Func": func(_ context.Context, args []vm.Value) ([]vm.Value, error) {
			x, _ := args[0].Int()
			y, _ := args[1].Int()
			return append(args[:0], vm.Int(x+y)), nil
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			must(newState().Run(b.Context(), `local add, n = ... for i = 1, n do add(i, 1) end`, add, b.N))
		})
	}
}
