package vm_test

import (
	"errors"
	"testing"

	"github.com/neap-lua/neap/vm"
)

func confined() *vm.State { return must(vm.New(vm.Config{MaxMemory: 8 << 20, MaxInstructions: 2e5})) }

// Any text may be a pattern, a format or a subject. What can be read back has to be what was written.
func FuzzTextFunctions(f *testing.F) {
	chunk := must(vm.Compile("text.lua", `
		local format, text, integer, float = ...
		for _, f in ipairs{string.find, string.match, string.unpack, string.packsize, os.date, utf8.len, utf8.offset, utf8.codepoint, tonumber} do
			pcall(f, format, text, integer)
			pcall(f, format, integer, #text)
		end
		pcall(string.gsub, text, format, text)
		pcall(string.format, format, integer, float, text)
		pcall(function() for _ in text:gmatch(format, integer) do end end)

		local replaced, same = pcall(string.gsub, text, format, "%0")
		assert(not replaced or same == text)
		assert(load(("return %q"):format(text))() == text)
		assert(float ~= float or load(("return %q"):format(float))() == float)
		local fits, packed = pcall(string.pack, format, integer, text)
		assert(not fits or select(-1, string.unpack(format, packed)) == #packed + 1)`))
	for _, format := range []string{"(%w+)%s*%1", "%b()%f[%a]", "%5d %.3g %-8s", "<!4 i3 Xd s2", ">jz", "!%c %Ey", "0x1p4"} {
		f.Add(format, "é one one (two)", int64(2), 0.1)
	}
	f.Fuzz(func(t *testing.T, format, text string, integer int64, float float64) {
		_, err := confined().Call(t.Context(), chunk, format, text, integer, float)
		if err != nil && !errors.Is(err, vm.ErrMemoryLimit) && !errors.Is(err, vm.ErrInstructionLimit) {
			t.Error(err)
		}
	})
}

// Whatever a script does, the host gets results or an error, and a state that still works.
func FuzzScripts(f *testing.F) {
	for _, wrapper := range wrappers {
		f.Add("local function f() error('x') end " + wrapper)
	}
	for _, bodies := range []map[string]string{endless, greedy} {
		for _, body := range bodies {
			f.Add(body)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		state := confined()
		results, _ := state.Run(t.Context(), source)
		for _, result := range results {
			_ = result.Decode(new(any))
		}
		results, err := state.Run(t.Context(), "return 1 + ...", 1)
		if stopped := errors.Is(err, vm.ErrMemoryLimit) || errors.Is(err, vm.ErrInstructionLimit); !stopped && (err != nil || results[0].String() != "2") {
			t.Errorf("afterwards: %v, %v", results, err)
		}
	})
}
