package cgen

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// list numbers distinct items in the order of their first mention.
type list[Item comparable] struct {
	items   []Item
	indexes map[Item]int
}

func (l *list[Item]) index(item Item) int {
	index, seen := l.indexes[item]
	if !seen {
		if l.indexes == nil {
			l.indexes = map[Item]int{}
		}
		index = len(l.items)
		l.indexes[item], l.items = index, append(l.items, item)
	}
	return index
}

// unit is one C file. See Unit in the runtime's program.h for its data.
type unit struct {
	*program
	name      string
	functions []*ir.Function

	declarations    list[string]
	strings         list[string]
	shapes          list[string] // each is its count and string indexes, in C
	fields, methods []int        // the string index of each cache's key
	tables          int          // constant ones
	tableSites      int
	code            strings.Builder
}

func newUnit(p *program, name string, functions []*ir.Function) *unit {
	u := &unit{program: p, name: name, functions: functions}
	for _, f := range functions {
		u.declare(u.signature(f) + ";")
	}
	for _, f := range functions {
		u.function(f)
	}
	return u
}

func (u *unit) declare(declaration string) { u.declarations.index(declaration) }

func (u *unit) printf(format string, args ...any) { fmt.Fprintf(&u.code, format, args...) }

func (u *unit) shape(keys []string) string {
	indexes := []int{len(keys)}
	for _, key := range keys {
		indexes = append(indexes, u.strings.index(key))
	}
	return fmt.Sprintf("data.shapes[%d %s]", u.shapes.index(numbers(indexes)), comment(strings.Join(keys, " ")))
}

func (u *unit) cache(member string, caches *[]int, key string) string {
	*caches = append(*caches, u.strings.index(key))
	return fmt.Sprintf("&data.%s[%d %s]", member, len(*caches)-1, comment(key))
}

func numbers[Number int | uint32](values []Number) string {
	var text strings.Builder
	for i, value := range values {
		switch {
		case i%24 == 23:
			text.WriteString(",\n    ")
		case i > 0:
			text.WriteString(", ")
		}
		text.WriteString(strconv.Itoa(int(value)))
	}
	return text.String()
}

// bytesLiteral spells bytes as adjacent string literals of a readable length.
func bytesLiteral(bytes string) string {
	const width = 96
	var lines []string
	for ; len(bytes) > width; bytes = bytes[width:] {
		lines = append(lines, quote(bytes[:width]))
	}
	return strings.Join(append(lines, quote(bytes)), "\n    ")
}

// The tags of DataTag in the runtime's program.h.
const (
	dataInt = iota + 3
	dataFloat
	dataString
	dataTable
)

// dataTable declares a constant table, and returns the arguments that build it.
func (u *unit) dataTable(table *ir.TableData) []string {
	u.tables++
	name, stream := "table_data"+strconv.Itoa(u.tables), u.encode(nil, ir.Datum{Table: table})
	u.declare(fmt.Sprintf("static const uint8_t %s[] =\n    %s;", name, bytesLiteral(string(stream))))
	u.strings.index("")
	return []string{name, "data.strings"}
}

func (u *unit) encode(stream []byte, datum ir.Datum) []byte {
	if table := datum.Table; table != nil {
		stream = binary.AppendUvarint(append(stream, dataTable), uint64(len(table.Fields)))
		stream = binary.AppendUvarint(stream, uint64(len(table.Items)))
		for _, field := range table.Fields {
			stream = u.encode(u.encode(stream, ir.Datum{Const: field.Key}), field.Value)
		}
		for _, item := range table.Items {
			stream = u.encode(stream, item)
		}
		return stream
	}
	switch c := datum.Const; c.Kind {
	case ir.ConstInt:
		return binary.AppendVarint(append(stream, dataInt), c.Int)
	case ir.ConstFloat:
		return binary.LittleEndian.AppendUint64(append(stream, dataFloat), math.Float64bits(c.Float))
	case ir.ConstString:
		return binary.AppendUvarint(append(stream, dataString), uint64(u.strings.index(c.Text)))
	default: // nil and the booleans are numbered alike
		return append(stream, byte(c.Kind))
	}
}

// text returns the whole file.
func (u *unit) text() string {
	u.strings.index("") // C has no empty struct
	lengths := make([]int, len(u.strings.items))
	for i, text := range u.strings.items {
		lengths[i] = len(text)
	}
	var members, arrays, fields strings.Builder
	for _, part := range []struct {
		member, countField, listField, list string
		count                               int
	}{
		{"String *strings", "string_count", "string_lengths", numbers(lengths), len(lengths)},
		{"Shape *shapes", "shape_count", "shape_keys", strings.Join(u.shapes.items, ",\n    "), len(u.shapes.items)},
		{"FieldCache fields", "field_count", "field_keys", numbers(u.fields), len(u.fields)},
		{"MethodCache methods", "method_count", "method_keys", numbers(u.methods), len(u.methods)},
	} {
		if part.count > 0 {
			fmt.Fprintf(&members, "    %s[%d];\n", part.member, part.count)
			fmt.Fprintf(&arrays, "static const uint32_t %s[] = {\n    %s};\n", part.listField, part.list)
			fmt.Fprintf(&fields, "    .%s = %[1]s,\n    .%s = %d,\n", part.listField, part.countField, part.count)
		}
	}
	if u.tableSites > 0 {
		fmt.Fprintf(&members, "    TableSite tables[%d];\n", u.tableSites)
	}
	var text strings.Builder
	text.WriteString("// Generated by Neap.\n")
	if !isFast(u.functions[0]) {
		text.WriteString("#define RT_COMPACT_UNIT\n")
	}
	fmt.Fprintf(&text, "#include \"neap.h\"\n\ntypedef struct {\n%s} UnitData;\n\n%s\n", &members, &arrays)
	if !u.ManyStates {
		text.WriteString("static UnitData data;\n")
		fields.WriteString("    .data = &data,\n")
	}
	fmt.Fprintf(&text, "const Unit %s_unit = {\n    .data_size = sizeof(UnitData),\n    .string_bytes = %s,\n%s};\n",
		u.name, bytesLiteral(strings.Join(u.strings.items, "")), &fields)
	if u.ManyStates {
		fmt.Fprintf(&text, "extern const int %s_unit_index;\n#define data (*(UnitData *)rt->unit_data[%[1]s_unit_index])\n", u.name)
	}
	return text.String() + "\n" + strings.Join(u.declarations.items, "\n") + "\n" + u.code.String()
}
