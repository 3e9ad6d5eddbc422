package tests

import (
	"strings"
	"testing"

	"github.com/neap-lua/neap/tests/suite"
)

// capped starts a script whose commands have 4 GiB of address space.
const capped = "ulimit -v 4194304; "

func TestNestingLimits(t *testing.T) {
	t.Parallel()
	const depth = 200000
	for name, parts := range map[string][4]string{
		"parentheses": {"x = ", "(", "1", ")"},
		"blocks":      {"", "do ", "", "end "},
		"tables":      {"x = ", "{", "", "}"},
		"functions":   {"", "return function() ", "", "end "},
		"operators":   {"x = ", "- ", "y", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, map[string]string{"deep.lua": parts[0] + strings.Repeat(parts[1], depth) + parts[2] + strings.Repeat(parts[3], depth)})
			// The command that stands in for lua has its message.
			for command, message := range map[string]string{"run": "C stack overflow", "build": "too many nested levels (limit is 200)"} {
				if refused := f.shell(capped+"neap "+command+" deep.lua").exits(1, message); len(refused.stderr) > 600 {
					refused.fatalf("want a short message")
				}
			}
		})
	}
}

// inBothModes returns the commands that run a program of testdata.
func inBothModes(t *testing.T, name string) (*folder, []string) {
	t.Helper()
	f := newFolder(t, map[string]string{name + ".lua": readFile(t, "testdata/"+name+".lua")})
	f.with(suite.Optimised).neap("build", name+".lua").exits(0)
	return f, []string{capped + "neap run " + name + ".lua ", capped + "./" + name + " "}
}

func TestRunawaysEndWithAShortMessage(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	f, commands := inBothModes(t, "runaway")
	for name, message := range map[string]string{
		"recursion": "stack overflow", "metamethod": "stack overflow", "coroutines": "stack overflow",
		"in_coroutine": "stack overflow", "callback": "stack overflow", "handler": "stack overflow",
		"index_loop": "'__index' chain too long; possible loop", "newindex_loop": "'__newindex' chain too long; possible loop",
		"huge_string": "resulting string too large", "growing_string": "not enough memory", "deep_pattern": "pattern too complex", "unpack": "too many results to unpack",
	} {
		for _, command := range commands {
			t.Run(name, func(t *testing.T) {
				f.t = t
				ended := f.shell(command+name).exits(1, message)
				if strings.Count(ended.stderr, "\n") > 30 || len(ended.stderr) > 6000 {
					ended.fatalf("want an abridged traceback")
				}
			})
		}
	}
}

func TestLargeProgramStates(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	f, commands := inBothModes(t, "large")
	for name, want := range map[string]string{
		"coroutines": "5000050000\n", "recursion": "490000\t490000\n", "list": "10000000\ttrue\n", "values": "900000\n", "cycles": "true\n",
	} {
		for _, command := range commands {
			t.Run(name, func(t *testing.T) {
				f.t = t
				f.shell(command + name).prints(want)
			})
		}
	}
}
