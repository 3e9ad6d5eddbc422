package cgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// frame plans a function's frame record; see the runtime's frame.h.
//
// Both its costs are paid late. It is linked on the way to the first site, so a path
// without one has no frame, and a value is stored in its slot at the first site
// that needs it there.
type frame struct {
	slots     map[*ir.Value]int
	slotCount int
	linked    []bool // by block: the frame is linked from its start on
	stored    []spills

	sites     []string
	inlined   map[*ir.Instr]int
	functions list[*ir.Function]
	text      strings.Builder
	texts     map[string]int
	owned     []uint32
	bitmaps   map[string]int
}

// spills says which value each slot is sure to hold.
type spills map[int]*ir.Value

func isSite(in *ir.Instr) bool { return primitive.EffectOf(in) == primitive.RunsLua }

func newFrame(f *ir.Function) *frame {
	fr := &frame{
		slots: map[*ir.Value]int{}, linked: make([]bool, len(f.Blocks)), stored: make([]spills, len(f.Blocks)),
		inlined: map[*ir.Instr]int{}, texts: map[string]int{}, bitmaps: map[string]int{},
	}
	fr.assignSlots(f)
	fr.stored[0] = spills{}
	for changed := true; changed; {
		changed = false
		for _, block := range f.Blocks {
			linked, stored := fr.linked[block.ID], fr.enter(block)
			for _, in := range block.Instrs {
				linked = linked || isSite(in)
				fr.pass(in, stored)
			}
			for _, edge := range block.Succs {
				changed = fr.flow(edge.To, linked, stored) && edge.To.ID <= block.ID || changed
			}
		}
	}
	return fr
}

// assignSlots gives each stack cell a slot of its own, and lets other values share
// one unless some site owns both.
func (fr *frame) assignSlots(f *ir.Function) {
	sites := map[*ir.Value][]*ir.Instr{}
	var values []*ir.Value
	for _, in := range f.Instrs() {
		for _, value := range in.Owned {
			if sites[value] == nil {
				values = append(values, value)
			}
			sites[value] = append(sites[value], in)
		}
	}
	for _, value := range values {
		if value.Type == ir.TypeSlot {
			fr.slots[value] = fr.slotCount
			fr.slotCount++
		}
	}
	firstShared, taken := fr.slotCount, map[*ir.Instr][]bool{}
	for _, value := range values {
		if value.Type == ir.TypeSlot {
			continue
		}
		slot := firstShared
		for slices.ContainsFunc(sites[value], func(in *ir.Instr) bool { return slot < len(taken[in]) && taken[in][slot] }) {
			slot++
		}
		for _, in := range sites[value] {
			taken[in] = append(taken[in], make([]bool, max(0, slot+1-len(taken[in])))...)
			taken[in][slot] = true
		}
		fr.slots[value], fr.slotCount = slot, max(fr.slotCount, slot+1)
	}
}

func (fr *frame) forget(values []*ir.Value, stored spills) {
	for _, value := range values {
		if slot, hasSlot := fr.slots[value]; hasSlot && stored[slot] == value {
			delete(stored, slot)
		}
	}
}

func (fr *frame) enter(block *ir.Block) spills {
	stored := maps.Clone(fr.stored[block.ID])
	fr.forget(block.Params, stored)
	return stored
}

// pass returns the values that must be stored before an instruction.
func (fr *frame) pass(in *ir.Instr, stored spills) []*ir.Value {
	var missing []*ir.Value
	for _, value := range in.Owned {
		if slot := fr.slots[value]; value.Type != ir.TypeSlot && stored[slot] != value {
			stored[slot], missing = value, append(missing, value)
		}
	}
	fr.forget(in.Results, stored)
	return missing
}

func (fr *frame) flow(to *ir.Block, linked bool, stored spills) (changed bool) {
	changed = linked && !fr.linked[to.ID]
	fr.linked[to.ID] = fr.linked[to.ID] || linked
	known := fr.stored[to.ID]
	if known == nil {
		fr.stored[to.ID] = maps.Clone(stored)
		return true
	}
	before := len(known)
	maps.DeleteFunc(known, func(slot int, value *ir.Value) bool { return stored[slot] != value })
	return changed || len(known) < before
}

// site adds an instruction of f to the table of sites, and returns its index.
func (fr *frame) site(f *ir.Function, in *ir.Instr) int {
	inlinedAt := 0
	if outer := in.Inlined; outer != nil {
		if fr.inlined[outer] == 0 {
			fr.inlined[outer] = fr.site(f, outer) + 1
		}
		inlinedAt = fr.inlined[outer]
	}
	spent := 0
	for _, value := range in.Spent {
		if fr.isTakeable(value) {
			spent |= 1 << fr.slots[value]
		}
	}
	kind := "SITE_OPERATOR"
	switch {
	case in.Tail:
		kind = "SITE_TAIL_CALL"
	case in.IsCall() || in.Primitive == "rt_iterate":
		kind = "SITE_CALL"
	case in.Primitive == "rt_safepoint" || in.Primitive == "rt_poll":
		kind = "SITE_SAFEPOINT"
	}
	fr.sites = append(fr.sites, fmt.Sprintf("{%d, %d, %d, %d, %d, %s, %d}",
		in.Pos.Line, fr.functions.index(in.Source(f)), inlinedAt, fr.operandNames(in), fr.bitmap(in.Owned), kind, spent))
	return len(fr.sites) - 1
}

// isTakeable reports whether a site can say that a value's slot is spent.
func (fr *frame) isTakeable(value *ir.Value) bool { return fr.slots[value] < 16 }

func (fr *frame) operandNames(in *ir.Instr) int {
	var text strings.Builder
	for _, name := range in.Names {
		if name.Kind != "" {
			shown, _, _ := strings.Cut(name.Text, "\x00")
			text.WriteString(name.Kind + " '" + shown + "'")
		}
		text.WriteByte('\n')
	}
	if _, seen := fr.texts[text.String()]; !seen {
		fr.texts[text.String()] = fr.text.Len()
		fr.text.WriteString(text.String() + "\x00")
	}
	return fr.texts[text.String()]
}

func (fr *frame) bitmap(owned []*ir.Value) int {
	var words []uint32
	for _, value := range owned {
		slot := fr.slots[value]
		words = append(words, make([]uint32, max(0, slot/32+1-len(words)))...)
		words[slot/32] |= 1 << (slot % 32)
	}
	key := numbers(words)
	if _, seen := fr.bitmaps[key]; !seen {
		fr.bitmaps[key] = len(fr.owned)
		fr.owned = append(append(fr.owned, uint32(len(words))), words...)
	}
	return fr.bitmaps[key]
}

// cType spells the type of the frame.
func (fr *frame) cType() string {
	if fr.slotCount == 0 {
		return "struct { Frame record; }"
	}
	return fmt.Sprintf("struct { Frame record; Value slots[%d]; }", fr.slotCount)
}

// writeMap writes the CodeMap of the function with a name.
func (fr *frame) writeMap(u *unit, name string) {
	if len(fr.sites) == 0 {
		u.printf("static const CodeMap %s_map = {0};\n", name)
		return
	}
	var infos []string
	for _, f := range fr.functions.items {
		infos = append(infos, u.info(f))
	}
	u.printf("static const Site %s_sites[] = {\n    %s};\n", name, strings.Join(fr.sites, ",\n    "))
	u.printf("static const FunctionInfo *const %s_functions[] = {%s};\n", name, strings.Join(infos, ", "))
	u.printf("static const uint32_t %s_owned[] = {%s};\n", name, numbers(fr.owned))
	u.printf("static const CodeMap %s_map = {\n    %[1]s_sites, %[1]s_functions,\n    %s,\n    %[1]s_owned, %[3]t};\n",
		name, bytesLiteral(fr.text.String()), u.RecordsClosures)
}
