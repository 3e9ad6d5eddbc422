package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// body writes the statements of one function.
type body struct {
	*unit
	f        *ir.Function
	name     string
	frame    *frame
	parts    *parts             // nil unless the function is large
	scope    string             // what comes before the names of the frame and of other lasting storage
	contexts []*ir.Function     // of the closures on the stack
	hasFloat map[*ir.Value]bool // the parameters of blocks that have a floatOf
	used     []bool             // by value

	locals   []string // declarations other than those of values
	argCount int      // the length of the array args
	labelled []bool   // by block
	lines    []line

	block    *ir.Block
	in       *ir.Instr
	isLinked bool
	stored   spills
}

// line is a statement, or the start of a block.
type line struct {
	text  string
	chunk *ir.Chunk
	at    int32
	block *ir.Block
}

func newBody(u *unit, f *ir.Function) *body {
	b := &body{unit: u, f: f, name: u.names.function(f), used: make([]bool, f.NumValues)}
	if isLarge(f) {
		b.parts, b.scope = divide(f), "shared->"
	}
	b.hasFloat = map[*ir.Value]bool{}
	for _, block := range f.Blocks {
		for _, param := range block.Params {
			b.hasFloat[param] = param.Type == ir.TypeNumber && f.IsHot(block) && (b.parts == nil || !b.parts.isCarried[param])
		}
	}
	b.frame, b.labelled = newFrame(f), make([]bool, len(f.Blocks))
	f.MapUses(func(value *ir.Value) *ir.Value {
		if value.Const == nil {
			b.used[value.ID] = true
		}
		return value
	})
	return b
}

func (b *body) isHot() bool { return b.f.IsHot(b.block) }

func (b *body) emit(format string, args ...any) {
	b.lines = append(b.lines, line{text: fmt.Sprintf(format, args...), chunk: b.in.Source(b.f).Chunk, at: b.in.Pos.Line})
}

func (b *body) write() {
	if b.parts != nil {
		b.writeParts()
		return
	}
	b.writeBlocks(b.f.Blocks)
	if len(b.frame.sites) > 0 {
		b.frame.writeMap(b.unit, b.name)
	}
	b.begin()
	b.writeDeclarations(definedIn(b.f.Blocks))
	if len(b.frame.sites) > 0 {
		b.printf("    %s frame;\n", b.frame.cType())
	}
	b.writePrologue()
	b.writeLines()
	b.printf("}\n")
}

// begin writes the head of the body.
func (b *body) begin() {
	attribute := ""
	if b.stackTest(b.f) > 0 {
		attribute = "RT_NOINLINE " // its frame comes after the thunk's test of the stack
	}
	b.printf("#line %d %s\n%s%s {\n", max(b.f.Pos.Line, 1), quote(sourceFile(b.f.Chunk)), attribute, b.signature(b.f))
}

// writeBlocks gathers the lines of some blocks. Rare ones go last, out of the reader's way.
func (b *body) writeBlocks(blocks []*ir.Block) {
	order := slices.Clone(blocks)
	slices.SortStableFunc(order[1:], func(x, y *ir.Block) int { return rank(x) - rank(y) })
	for i, block := range order {
		b.block, b.isLinked, b.stored = block, b.frame.linked[block.ID] || b.parts != nil, b.frame.enter(block)
		b.lines = append(b.lines, line{block: block})
		for _, b.in = range block.Instrs {
			b.prepare()
			b.instruction()
		}
		var next *ir.Block
		if i+1 < len(order) {
			next = order[i+1]
		}
		b.leave(next)
	}
}

func rank(block *ir.Block) int {
	if block.Cold {
		return 1
	}
	return 0
}

// self spells the running closure, inside a function's body.
func (u *unit) self(f *ir.Function) string {
	if hasSelf(f) {
		return "self"
	}
	return "(Closure *)&" + u.names.function(f) + "_closure"
}

func definedIn(blocks []*ir.Block) []*ir.Value {
	var values []*ir.Value
	for _, block := range blocks {
		values = append(values, block.Params...)
		for _, in := range block.Instrs {
			values = append(values, in.Results...)
		}
	}
	return values
}

// lasting declares storage that lasts as long as the call, and spells it.
func (b *body) lasting(cType, name string) string {
	if b.parts != nil {
		return b.parts.lasting(cType, name)
	}
	b.locals = append(b.locals, cType+" "+name)
	return name
}

func (b *body) writeDeclarations(values []*ir.Value) {
	byForm, order := map[*form][]string{}, []*form{}
	for _, value := range values {
		if form := formOf(value.Type); b.used[value.ID] {
			if byForm[form] == nil {
				order = append(order, form)
			}
			byForm[form] = append(byForm[form], local(value.Variable, value.ID))
		}
	}
	for _, value := range values {
		if b.hasFloat[value] && b.used[value.ID] {
			b.printf("    RT_UNUSED double %s;\n", floatOf(value))
		}
	}
	for _, form := range order {
		base, pointer, _ := strings.Cut(form.cType, " ")
		for names := range slices.Chunk(byForm[form], 12) {
			b.printf("    RT_UNUSED %s %s%s;\n", base, pointer, strings.Join(names, ", "+pointer))
		}
	}
	if b.argCount > 0 {
		b.printf("    Value args[%d];\n", b.argCount)
	}
	for _, declaration := range b.locals {
		b.printf("    %s;\n", declaration)
	}
}

// writePrologue writes what comes before the first block.
func (b *body) writePrologue() {
	if len(b.f.Captures) > 0 && b.parts == nil {
		b.printf("    RT_UNUSED %s *context = (void *)self;\n", b.context(b.f))
	}
	if b.used[b.f.Self.ID] {
		b.printf("    RT_UNUSED %s%s = %s;\n", formOf(b.f.Self.Type).cType, local(b.f.Self.Variable, b.f.Self.ID),
			convert(b.self(b.f), formOf(b.f.ClosureType()), formOf(b.f.Self.Type)))
	}
	_, names := parameters(b.f)
	if len(names) > 0 {
		b.printf("    (void)%s;\n", strings.Join(names, ", (void)"))
	}
	if b.f.Recursive {
		deeper := "return " + call(b.name+"_deeper", names...) + ";"
		if firstResult(b.f) == nil {
			deeper = "{ " + call(b.name+"_deeper", names...) + "; return; }"
		}
		b.printf("#line %d\n    if (RT_UNLIKELY(rt_stack_is_low(%d))) %s\n", max(b.f.Pos.Line, 1), b.stackTest(b.f), deeper)
	}
}

// writeLines keeps each statement on the line of the Lua code that it comes from.
func (b *body) writeLines() {
	chunk, next := b.f.Chunk, int32(-1)
	for _, l := range b.lines {
		switch {
		case l.block != nil && b.labelled[l.block.ID] && l.block.Cold:
			b.printf("b%d: RT_COLD_LABEL;\n", l.block.ID)
			next++
		case l.block != nil && b.labelled[l.block.ID]:
			b.printf("b%d:;\n", l.block.ID)
			next++
		case l.block == nil:
			if at := max(l.at, 1); l.chunk != chunk {
				b.printf("#line %d %s\n", at, quote(sourceFile(l.chunk)))
			} else if at != next {
				b.printf("#line %d\n", at)
			}
			b.printf("    %s\n", l.text)
			chunk, next = l.chunk, max(l.at, 1)+1
		}
	}
}

func (b *body) link() string {
	statement := fmt.Sprintf("rt_enter(&%sframe.record, &%s_map); ", b.scope, b.name)
	if b.RecordsClosures {
		statement += b.scope + "frame.record.closure = " + b.self(b.f) + "; "
	}
	return statement
}

// prepare makes the frame current, if the instruction needs that.
func (b *body) prepare() {
	missing := b.frame.pass(b.in, b.stored)
	if !isSite(b.in) {
		return
	}
	var text strings.Builder
	if !b.isLinked {
		b.isLinked = true
		text.WriteString(b.link())
	}
	for _, value := range missing {
		fmt.Fprintf(&text, "rt_put(&%sframe.slots[%d], %s); ", b.scope, b.frame.slots[value], b.boxed(value))
	}
	b.emit("%s%sframe.record.site = %d;", &text, b.scope, b.frame.site(b.f, b.in))
}
