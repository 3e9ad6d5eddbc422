package tests

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

var sanitizeFailures = flag.Bool("sanitize-failures", false, "fail allocations under the sanitizers, which is slower")

// heapReport is what a checked program prints at exit under NEAP_STATS.
type heapReport struct{ onStack, onHeap, byCounts, byCollector, allocations int }

func reportOf(f *folder, program string, arguments ...string) heapReport {
	f.t.Helper()
	ended := f.with("NEAP_STATS=1").run(program, arguments...).exits(0)
	var r heapReport
	_, err := fmt.Sscanf(ended.stderr,
		"neap: objects: %d on the stack, %d on the heap, %d freed by counts, %d freed by the collector\nneap: allocations: %d\n",
		&r.onStack, &r.onHeap, &r.byCounts, &r.byCollector, &r.allocations)
	if err != nil {
		ended.fatalf("want statistics: %v", err)
	}
	return r
}

func TestOnlyCyclesAreLeftToTheCollector(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	f := newFolder(t, map[string]string{"fates.lua": `
		for i = 1, 1000 do
			latest = { i }
			if arg[1] == "cyclic" then latest.self = latest end
		end
		latest = nil
		collectgarbage()`})
	f.neap("build", "--checked", "fates.lua").exits(0)
	plain, cyclic := reportOf(f, "./fates", "plain"), reportOf(f, "./fates", "cyclic")
	if plain.byCounts-cyclic.byCounts != 1000 || cyclic.byCollector-plain.byCollector != 1000 {
		t.Errorf("want 1000 tables to pass from counts to the collector:\nplain  %+v\ncyclic %+v", plain, cyclic)
	}
}

// A checked program that leaks says so on standard error.
func TestEachAllocationCanFail(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	built := newFolder(t, map[string]string{"allocate.lua": readFile(t, "testdata/allocate.lua")})
	if *sanitizeFailures {
		built = built.with(suite.Sanitized)
	}
	built.neap("build", "--checked", "allocate.lua").exits(0)
	first := 1
	for _, workload := range []string{"tables", "strings", "calls", "coroutines", "collector"} {
		caught := 0
		for ordinal, last := first, reportOf(built, "./allocate", workload).allocations; ordinal <= last; ordinal++ {
			ended := built.with("NEAP_FAIL_ALLOCATION="+strconv.Itoa(ordinal)).run("./allocate", workload)
			message, _, _ := strings.Cut(ended.stderr, "\n")
			switch {
			case ended.status == 0 && ended.stderr == "":
			case ended.status == 1 && strings.HasSuffix(message, "not enough memory") && !strings.Contains(ended.stderr, "leak"):
			default:
				ended.fatalf("with allocation %d failing, want a caught error or a clean exit", ordinal)
			}
			if ended.stdout == "caught\n" {
				if caught++; first == 1 {
					first = ordinal // the other workloads start up in the same way
				}
			}
		}
		if caught < 10 {
			t.Errorf("%s: only %d failures were caught", workload, caught)
		}
	}
}

func TestExhaustedMemoryIsCatchable(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	f := newFolder(t, map[string]string{"exhaust.lua": readFile(t, "testdata/exhaust.lua")})
	f.shell("neap build exhaust.lua; ulimit -v 80000; ./exhaust").prints("true\n")
}

// The stress mode runs whole collections. These advance a few objects at a time, while the program runs.
func TestCollectionsInSmallSteps(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	suite.Each(t, "programs/collector", func(t *testing.T, program harness.Program) {
		mode := suite.Mode(t, "stress", program.BuildFlags)
		mode.Environment = append(mode.Environment, "NEAP_STRESS=40")
		suite.Check(t, program, mode)
	})
}
