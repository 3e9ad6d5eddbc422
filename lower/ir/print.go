package ir

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// String returns the text of every function, with blank lines between them.
func (c *Chunk) String() string {
	return join(c.Functions, (*Function).String, "\n")
}

func join[Item any](items []Item, text func(Item) string, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}

// Title returns the function's name and line, such as "each@12", or "main".
func (f *Function) Title() string {
	switch {
	case f.Parent == nil && f.Name == "":
		return "main"
	case f.Name == "":
		return fmt.Sprintf("function@%d", f.Pos.Line)
	}
	return fmt.Sprintf("%s@%d", f.Name, f.Pos.Line)
}

// String returns a heading, then each block's instructions with their source lines.
func (f *Function) String() string {
	var text strings.Builder
	parameters := f.Params[:len(f.Params):len(f.Params)]
	dots := ""
	if f.Varargs != nil {
		parameters, dots = append(parameters, f.Varargs), "..."
	}
	fmt.Fprintf(&text, "function %s(%s%s) self %s", f.Title(), definitions(parameters), dots, f.Self)
	if len(f.Captures) > 0 {
		fmt.Fprintf(&text, " captures %s", join(f.Captures, (*Variable).String, ", "))
	}
	text.WriteByte('\n')
	for _, block := range f.Blocks {
		block.print(&text)
	}
	return text.String()
}

func (b *Block) print(text *strings.Builder) {
	fmt.Fprintf(text, "b%d", b.ID)
	if len(b.Params) > 0 {
		fmt.Fprintf(text, "(%s)", definitions(b.Params))
	}
	if b.Cold {
		text.WriteString(" cold")
	}
	text.WriteString(":\n")
	for i, instr := range b.Instrs {
		fmt.Fprintf(text, "%5d  %s", instr.Pos.Line, instr)
		if i == len(b.Instrs)-1 && len(b.Succs) > 0 {
			fmt.Fprintf(text, " -> %s", join(b.Succs, Edge.String, ", "))
		}
		text.WriteByte('\n')
	}
}

func (e Edge) String() string {
	if len(e.Args) == 0 {
		return fmt.Sprintf("b%d", e.To.ID)
	}
	return fmt.Sprintf("b%d(%s)", e.To.ID, join(e.Args, (*Value).String, ", "))
}

func (m CaptureMode) String() string {
	return [...]string{"not captured", "copy", "self", "cell", "stack cell", "in context", "static"}[m]
}

func (v *Variable) String() string { return fmt.Sprintf("%s (%s)", v.Name, v.Mode) }

// String returns a constant's value, or "%3" for a register, after the name of its variable if it has one.
func (v *Value) String() string {
	switch {
	case v == nil:
		return "<missing>"
	case v.Const != nil:
		return v.Const.String()
	case v.Variable != nil:
		return v.Variable.Name + "%" + strconv.Itoa(v.ID)
	}
	return "%" + strconv.Itoa(v.ID)
}

// definitions returns values where they are written, which is where their types show.
func definitions(values []*Value) string {
	return join(values, func(v *Value) string {
		if v == nil || v.Type == 0 {
			return v.String()
		}
		if g := v.Guess; g != nil && g.Types != 0 && (g.Types != v.Type || g.Shape != nil) {
			return v.String() + ":" + v.Type.String() + "(likely " + g.String() + ")"
		}
		return v.String() + ":" + v.Type.String()
	}, ", ")
}

func (c Constant) String() string {
	switch c.Kind {
	case ConstInt:
		return strconv.FormatInt(c.Int, 10)
	case ConstFloat:
		text := strconv.FormatFloat(c.Float, 'g', -1, 64)
		if strings.Trim(text, "-0123456789") == "" {
			text += ".0"
		}
		return text
	case ConstString:
		return strconv.Quote(c.Text)
	case ConstClosure:
		return c.Function.Title()
	case ConstBuiltin:
		return "@" + c.Text
	default:
		return c.Type().String()
	}
}

func (d *TableData) String() string {
	var text strings.Builder
	d.print(&text)
	return text.String()
}

func (d *TableData) print(text *strings.Builder) {
	separator := ""
	datum := func(key string, datum Datum) {
		text.WriteString(separator + key)
		if separator = ", "; datum.Table != nil {
			datum.Table.print(text)
		} else {
			text.WriteString(datum.Const.String())
		}
	}
	text.WriteByte('{')
	for _, field := range d.Fields {
		datum("["+field.Key.String()+"] = ", field.Value)
	}
	for _, item := range d.Items {
		datum("", item)
	}
	text.WriteByte('}')
}

// String returns "results = op details arguments  ; notes". An instruction that
// Assigns has "<-" for "=", and a pack is followed by "...".
func (in *Instr) String() string {
	var text strings.Builder
	if len(in.Results) > 0 {
		text.WriteString(definitions(in.Results))
		if in.Open {
			text.WriteString("...")
		}
		if in.Assigns {
			text.WriteString(" <- ")
		} else {
			text.WriteString(" = ")
		}
	}
	text.WriteString(strings.Join(append([]string{cmp.Or(in.Primitive, in.Op.String())}, in.details()...), " "))
	if len(in.Args) > 0 {
		text.WriteString(" " + join(in.Args, (*Value).String, ", "))
	}
	if in.Spread {
		text.WriteString("...")
	}
	if notes := append(in.nameNotes(), in.notes()...); len(notes) > 0 {
		text.WriteString("  ; " + strings.Join(notes, "; "))
	}
	return text.String()
}

func (in *Instr) details() []string {
	var details []string
	if in.Index != 0 || in.Op == OpCapture {
		details = append(details, "#"+strconv.Itoa(in.Index))
	}
	if in.Variable != nil {
		details = append(details, "<"+in.Variable.Name+">")
	}
	if in.Function != nil && in.Op != OpCapture {
		details = append(details, in.Function.Title())
	}
	if len(in.Keys) > 0 {
		details = append(details, "{"+join(in.Keys, strconv.Quote, ", ")+"}")
	}
	if in.Data != nil {
		details = append(details, in.Data.String())
	}
	return details
}

func (in *Instr) nameNotes() []string {
	if len(in.Names) == 0 {
		return nil
	}
	return []string{join(in.Names, func(name Name) string {
		if name.Kind == "" {
			return "-"
		}
		return name.Kind + " " + strconv.Quote(name.Text)
	}, ", ")}
}
