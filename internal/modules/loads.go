package modules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
)

// constantLoad is source text that a chunk gives to load, with its chunk name.
type constantLoad struct{ text, name string }

// addLoads records what a call of load may be given, if that is known and has no
// environment of its own. Arguments are those that reach load.
func (s *scanner) addLoads(call *ir.Instr, arguments []*ir.Value) bool {
	const withMode = 3
	source := s.flow.textOf(arguments[0])
	if call.Spread || len(arguments) > withMode || source.computed || len(source.constants) == 0 {
		return false
	}
	name := ir.Nil()
	if len(arguments) > 1 {
		name = arguments[1]
	}
	if name.Const == nil || (name.Const.Kind != ir.ConstString && name.Const.Kind != ir.ConstNil) {
		return false
	}
	for _, text := range source.constants {
		load := constantLoad{text, text}
		if name.Const.Kind == ir.ConstString {
			load.name = name.Const.Text
		}
		s.loads = append(s.loads, load)
	}
	return true
}

// addLoad bundles a constant chunk as a module whose name ends in its text, which is
// how the runtime's load finds it. A faulty one is left for the evaluator to report.
func (d *discovery) addLoad(load constantLoad) {
	if slices.Contains(d.loads, load) {
		return
	}
	d.loads = append(d.loads, load)
	module := fmt.Sprintf("neap:load%d:%s", len(d.loads), load.text)
	chunk, err := lower.Source(load.name, []byte(load.text), lower.Options{Module: module})
	if err != nil || strings.Contains(load.text+load.name, "\x00") {
		d.LoadsCode = true
		return
	}
	d.sources = append(d.sources, source{frontend.ShortSource(load.name), chunk, scan(chunk)})
}
