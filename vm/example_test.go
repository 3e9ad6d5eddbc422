package vm_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/neap-lua/neap/vm"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func Example() {
	ctx := context.Background()
	state := must(vm.New(vm.Config{Stdout: os.Stdout}))

	check(state.SetGlobal("shout", strings.ToUpper))
	must(state.Run(ctx, `function greet(name) print(shout("hello, " .. name)) return #name end`))
	results := must(state.Call(ctx, state.Global("greet"), "world"))
	fmt.Println(results[0])

	check(state.Close(ctx))
	// Output:
	// HELLO, WORLD
	// 5
}

func ExampleConfig_limits() {
	state := must(vm.New(vm.Config{MaxMemory: 1 << 20, MaxInstructions: 1e6}))

	_, err := state.Run(context.Background(), `pcall(string.rep, "x", 1e7)`)
	fmt.Println(errors.Is(err, vm.ErrMemoryLimit))

	_, err = state.Run(context.Background(), `while true do pcall(function() while true do end end) end`)
	fmt.Println(errors.Is(err, vm.ErrInstructionLimit))
	// Output:
	// true
	// true
}

func ExampleConfig_libraries() {
	state := must(vm.New(vm.Config{Libraries: []vm.Library{vm.LibMath}}))
	fmt.Println(must(state.Run(context.Background(), `return math.max(1, 2), os, load`)))
	// Output: [2 nil nil]
}

func ExampleState_Run_timeout() {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err := must(vm.New(vm.Config{})).Run(ctx, `repeat until false`)
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

func ExampleCompile() {
	chunk := must(vm.Compile("square.lua", `local n = ... return n * n`))
	squares := make([]int, 4)
	var workers sync.WaitGroup
	for i := range squares {
		workers.Go(func() {
			results := must(must(vm.New(vm.Config{})).Call(context.Background(), chunk, i))
			check(results[0].Decode(&squares[i]))
		})
	}
	workers.Wait()
	fmt.Println(squares)
	// Output: [0 1 4 9]
}

func ExampleValue_Decode() {
	state := must(vm.New(vm.Config{}))
	results := must(state.Run(context.Background(), `return {name = "web", ports = {80, 443}}`))

	server := struct {
		Name    string `lua:"name"`
		Ports   []int  `lua:"ports"`
		Workers int    `lua:"workers"`
	}{Workers: 4}
	check(results[0].Decode(&server))
	fmt.Printf("%+v\n", server)
	// Output: {Name:web Ports:[80 443] Workers:4}
}

func ExampleState_Preload() {
	state := must(vm.New(vm.Config{Stdout: os.Stdout}))
	check(state.Preload("text", map[string]any{"fields": strings.Fields, "version": 1}))
	check(state.Preload("count", must(vm.Compile("count.lua", `return function(s) return #require("text").fields(s) end`))))
	must(state.Run(context.Background(), `print(require("count")("three small words"))`))
	// Output: 3
}

func ExampleFunc() {
	state := must(vm.New(vm.Config{Stdout: os.Stdout}))
	check(state.SetGlobal("twice", func(ctx context.Context, args []vm.Value) ([]vm.Value, error) {
		if len(args) != 2 {
			return nil, errors.New("twice takes a function and a value")
		}
		once, err := state.Call(ctx, args[0], args[1])
		if err != nil || len(once) == 0 {
			return nil, err
		}
		return state.Call(ctx, args[0], once[0])
	}))
	must(state.Run(context.Background(), `print(twice(math.sqrt, 81))`))
	// Output: 3.0
}

type Account struct{ balance int }

func (a *Account) Withdraw(amount int) (int, error) {
	if amount > a.balance {
		return 0, errors.New("insufficient funds")
	}
	a.balance -= amount
	return a.balance, nil
}

func ExampleDefine() {
	state := must(vm.New(vm.Config{Stdout: os.Stdout}))
	check(vm.Define[*Account](state, "Account", map[string]any{"withdraw": (*Account).Withdraw}))
	must(state.Run(context.Background(), `
		local account = ...
		print(account:withdraw(30))
		print(pcall(account.withdraw, account, 500))`, &Account{balance: 100}))
	// Output:
	// 70
	// false	insufficient funds
}

func ExampleError() {
	chunk := must(vm.Compile("rules.lua", "local function fail() error('no rule') end\nfail()"))
	_, err := must(vm.New(vm.Config{})).Call(context.Background(), chunk)
	if failure, ok := errors.AsType[*vm.Error](err); ok {
		fmt.Println(failure.Message)
		fmt.Println(failure.Traceback)
	}
	// Output:
	// rules.lua:1: no rule
	// stack traceback:
	// 	[C]: in function 'error'
	// 	rules.lua:1: in local 'fail'
	// 	rules.lua:2: in main chunk
}
