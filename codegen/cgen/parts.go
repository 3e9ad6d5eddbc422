package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// A C compiler's time grows faster than the size of a function, so a large function is
// written as several C functions, its parts. The body keeps the frame, and calls one
// part after another: each returns the number of the block to go on with, and leaves the
// values that are live there in an array. The body also keeps each part's cells and
// contexts, in a struct that only that part's unit has to know.
const (
	largeFunction = 1200 // instructions
	partSize      = 400
)

// parts is the division of a large function.
type parts struct {
	of        []int // by block
	blocks    [][]*ir.Block
	liveIn    [][]*ir.Value
	isEntry   []bool             // by block: another part leads to it
	isCarried map[*ir.Value]bool // from one part to another
	carried   int                // the length of the array
	storage   []string           // by part, as far as they are written: the members of its struct
}

// isLarge counts only what divide can cut, which hot code and its general copy are not.
func isLarge(f *ir.Function) bool {
	size := 0
	for _, block := range f.Blocks {
		if mayStartPart(f, block) {
			size += len(block.Instrs)
		}
	}
	return size > largeFunction
}

func mayStartPart(f *ir.Function, block *ir.Block) bool {
	return !f.Speculated || block.Once && !block.Cold
}

// divide cuts a function, but not its hot loops.
func divide(f *ir.Function) *parts {
	for i := 0; i < len(f.Blocks); i++ {
		if block := f.Blocks[i]; len(block.Instrs) > partSize && mayStartPart(f, block) {
			f.SplitBlock(block, partSize)
		}
	}
	f.Order()
	p := &parts{of: make([]int, len(f.Blocks)), isEntry: make([]bool, len(f.Blocks)), isCarried: map[*ir.Value]bool{}, carried: len(f.Returns) + 1}
	p.liveIn = f.LiveIn(func(value *ir.Value) *ir.Value {
		if value == f.Varargs {
			return nil
		}
		return value
	})
	incoming, size := f.Predecessors(), partSize
	for _, block := range f.Blocks {
		if size >= partSize && mayStartPart(f, block) || block.ID == 0 {
			p.blocks, size = append(p.blocks, nil), 0
		}
		if p.of[block.ID] = len(p.blocks) - 1; block.Cold && f.Speculated {
			p.of[block.ID] = p.of[incoming[block.ID][0].From.ID]
		}
		p.blocks[p.of[block.ID]], size = append(p.blocks[p.of[block.ID]], block), size+len(block.Instrs)
	}
	for _, block := range f.Blocks {
		p.isEntry[block.ID] = block.ID == 0 || slices.ContainsFunc(incoming[block.ID], func(pred ir.Incoming) bool {
			return p.of[pred.From.ID] != p.of[block.ID]
		})
		if p.isEntry[block.ID] {
			for _, value := range slices.Concat(block.Params, p.liveIn[block.ID]) {
				p.isCarried[value] = true
			}
		}
	}
	return p
}

// lasting adds a member to the storage of the part that is being written, and spells it.
func (p *parts) lasting(cType, name string) string {
	p.storage[len(p.storage)-1] += "    " + cType + " " + name + ";\n"
	return "storage->" + name
}

// carry spells the stores of values to the shared array.
func (b *body) carry(values []*ir.Value) string {
	var text strings.Builder
	for i, value := range values {
		fmt.Fprintf(&text, "rt_put(&shared->carried[%d], %s); ", i, b.boxed(value))
	}
	b.parts.carried = max(b.parts.carried, len(values))
	return text.String()
}

// handOver spells an edge to another part.
func (b *body) handOver(edge ir.Edge) string {
	return fmt.Sprintf("%sreturn %d;", b.carry(slices.Concat(edge.Args, b.parts.liveIn[edge.To.ID])), edge.To.ID)
}

func (b *body) partName(part int) string { return fmt.Sprintf("%s_%d_part", b.name, part+1) }

// declarePart declares a part and its storage in the current unit, and returns its signature.
func (b *body) declarePart(part int) string {
	name, storage := b.partName(part), ""
	if members := b.parts.storage[part]; members != "" {
		b.declare(fmt.Sprintf("struct %s_storage {\n%s};", name, members))
		storage = fmt.Sprintf(", struct %s_storage *storage", name)
	}
	b.declare(fmt.Sprintf("struct %s_shared;", b.name))
	signature := fmt.Sprintf("int %s(struct %s_shared *shared, int block%s)", name, b.name, storage)
	b.declare(signature + ";")
	return signature
}

// writeParts writes each part in a unit of its kind, and then the body that calls them.
func (b *body) writeParts() {
	home, shared := b.unit, "struct "+b.name+"_shared"
	users := []*unit{home}
	for part, blocks := range b.parts.blocks {
		b.unit = b.unitFor(b.f.Chunk, slices.ContainsFunc(blocks, b.f.IsHot), blocks)
		users = append(users, b.unit)
		b.writePart(part)
	}
	b.unit = home
	for _, u := range users {
		u.declare(fmt.Sprintf("%s {\n    %s frame;\n    Value carried[%d];\n    int extra_count;\n    const Value *extra;\n};",
			shared, b.frame.cType(), b.parts.carried+len(b.parts.liveIn[0])))
	}
	for _, f := range b.contexts {
		home.context(f)
	}
	for part := range b.parts.blocks {
		b.declarePart(part)
	}
	b.frame.writeMap(b.unit, b.name)
	b.begin()
	b.printf("    %s common, *shared = &common;\n", shared)
	for part, members := range b.parts.storage {
		if members != "" {
			b.printf("    struct %s_storage storage%d;\n", b.partName(part), part+1)
		}
	}
	b.writePrologue()
	if b.f.Varargs != nil {
		b.printf("    shared->extra_count = extra_count; shared->extra = extra;\n")
	}
	b.printf("    %s%s\n    for (int block = 0; block >= 0;) switch (block) {\n", b.link(), b.carry(b.parts.liveIn[0]))
	for part, blocks := range b.parts.blocks {
		for _, block := range blocks {
			if b.parts.isEntry[block.ID] {
				b.printf("    case %d:", block.ID)
			}
		}
		args := []string{"shared", "block"}
		if b.parts.storage[part] != "" {
			args = append(args, fmt.Sprint("&storage", part+1))
		}
		b.printf(" block = %s; break;\n", call(b.partName(part), args...))
	}
	b.printf("    }\n    rt_leave(&shared->frame.record);\n")
	if b.f.ReturnsPack {
		b.printf("    return shared->carried[0];\n")
	}
	b.returnFrom(b.f, "shared->carried")
	b.printf("}\n")
}

func (b *body) writePart(part int) {
	blocks := b.parts.blocks[part]
	b.locals, b.argCount, b.lines, b.parts.storage = nil, 0, nil, append(b.parts.storage, "")
	b.writeBlocks(blocks)
	b.printf("#line %d %s\n%s {\n", max(blocks[0].Instrs[0].Pos.Line, 1), quote(sourceFile(b.f.Chunk)), b.declarePart(part))
	var values list[*ir.Value]
	var entries strings.Builder
	for _, block := range blocks {
		if !b.parts.isEntry[block.ID] {
			continue
		}
		fmt.Fprintf(&entries, "    case %d: ", block.ID)
		for i, value := range slices.Concat(block.Params, b.parts.liveIn[block.ID]) {
			if b.used[value.ID] {
				values.index(value)
				fmt.Fprintf(&entries, "%s = %s; ", local(value.Variable, value.ID),
					convert(fmt.Sprintf("shared->carried[%d]", i), valueForm, formOf(value.Type)))
			}
		}
		entries.WriteString(b.jump(block) + "\n")
	}
	for _, value := range definedIn(blocks) {
		values.index(value)
	}
	b.writeDeclarations(values.items)
	b.printf("    switch (block) {\n%s    default: RT_UNREACHABLE();\n    }\n", &entries)
	b.writeLines()
	b.printf("}\n")
}
