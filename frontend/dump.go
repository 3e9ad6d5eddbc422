package frontend

import (
	"fmt"
	"strconv"
	"strings"
)

// Dump returns a resolved tree as text: one statement a line after its line
// number, and every operation in parentheses. A variable shows as name#ID, with
// what resolution found out about it where it is declared.
func Dump(chunk *Chunk) string {
	d := &dumper{}
	d.write("chunk ", ShortSource(chunk.Name), " ")
	d.bindings(chunk.Env)
	d.block(&chunk.Main.Body)
	d.write("\n")
	return d.text.String()
}

type dumper struct {
	text  strings.Builder
	depth int
}

func (d *dumper) write(parts ...string) {
	for _, part := range parts {
		d.text.WriteString(part)
	}
}

func (d *dumper) line(pos Pos) {
	fmt.Fprintf(&d.text, "\n%4d %s", pos.Line, strings.Repeat("  ", d.depth))
}

func (d *dumper) block(block *Block) {
	d.depth++
	for _, statement := range block.Statements {
		d.line(statement.Extent().First)
		d.statement(statement)
	}
	d.depth--
}

func (d *dumper) statement(statement Statement) {
	switch s := statement.(type) {
	case *Local:
		d.write("local ")
		d.bindings(s.Variables...)
		d.list(" = ", s.Values...)
	case *LocalFunction:
		d.write("local recursive ")
		d.bindings(&s.Variable)
		d.list(" = ", &s.Function)
	case *FunctionStatement:
		d.list("assign ", s.Name.Target)
		d.list(" = ", &s.Function)
	case *Assignment:
		d.list("assign ", s.Targets...)
		d.list(" = ", s.Values...)
	case *CallStatement:
		d.list("call ", s.Call)
	case *Return:
		d.write("return")
		d.list(" ", s.Values...)
	case *Break:
		d.write("break")
	case *Goto:
		d.write("goto ", s.Name)
	case *Label:
		d.write("label ", s.Name)
	default:
		d.compound(statement)
	}
}

func (d *dumper) compound(statement Statement) {
	switch s := statement.(type) {
	case *Do:
		d.write("do")
		d.block(&s.Body)
	case *If:
		keyword := "if "
		for _, clause := range s.Clauses {
			if keyword != "if " {
				d.line(clause.Body.First)
			}
			d.list(keyword, clause.Condition)
			d.block(&clause.Body)
			keyword = "elseif "
		}
		if len(s.Else.Statements) > 0 {
			d.line(s.Else.First)
			d.write("else")
			d.block(&s.Else)
		}
	case *While:
		d.list("while ", s.Condition)
		d.block(&s.Body)
	case *Repeat:
		d.write("repeat")
		d.block(&s.Body)
		d.line(s.Last)
		d.list("until ", s.Condition)
	case *NumericFor:
		d.write("for ")
		d.bindings(&s.Variable)
		d.list(" = ", s.Start, s.Limit)
		if s.Step != nil {
			d.list(", ", s.Step)
		}
		d.block(&s.Body)
	case *GenericFor:
		d.write("for ")
		d.bindings(s.Variables.Bindings...)
		d.list(" in ", s.Values.Items...)
		d.block(&s.Body)
	}
}

func (b *Binding) String() string { return b.Name + "#" + strconv.Itoa(b.ID) }

func (d *dumper) bindings(bindings ...*Binding) {
	for i, binding := range bindings {
		if i > 0 {
			d.write(", ")
		}
		d.write(binding.String(), [...]string{NoAttribute: "", Const: "<const>", Close: "<close>"}[binding.Attribute])
		switch {
		case binding.Constant != nil:
			d.write("<folded>")
		case binding.AssignedAfterCapture:
			d.write("<shared>")
		case binding.Captured:
			d.write("<captured>")
		}
	}
}

// list writes the prefix and the expressions, unless there are none.
func (d *dumper) list(prefix string, list ...Expr) {
	for _, e := range list {
		d.write(prefix)
		d.expression(e)
		prefix = ", "
	}
}

func (d *dumper) expression(e Expr) {
	var chain []Expr
	for ; Left(e) != nil; e = Left(e) {
		if chain = append(chain, e); isBinary(e) {
			d.write("(")
		}
	}
	d.leaf(e)
	for i := len(chain) - 1; i >= 0; i-- {
		switch link := chain[i].(type) {
		case *Index:
			d.list("[", link.Key)
			d.write("]")
		case *Call:
			if link.Method != "" {
				d.write(":", link.Method)
			}
			d.write("(")
			d.list("", link.Arguments...)
			d.write(")")
		case *Binary:
			d.list(" "+string(link.Operator)+" ", link.Right)
			d.write(")")
		}
	}
}

func isBinary(e Expr) bool {
	_, ok := e.(*Binary)
	return ok
}

func (d *dumper) group(opening, separator string, operands ...Expr) {
	for _, operand := range operands {
		d.list(opening, operand)
		opening = separator
	}
	d.write(")")
}

func (d *dumper) leaf(e Expr) {
	switch e := e.(type) {
	case *Literal:
		d.write([...]string{"nil", "false", "true", e.Number.String(), strconv.Quote(e.Text)}[e.Kind])
	case *Vararg:
		d.write("...")
	case *Name:
		d.write(e.Binding.String())
	case *Paren:
		d.group("(", "", e.Inner)
	case *Unary:
		d.group("("+string(e.Operator)+" ", "", e.Operand)
	case *Logical:
		d.group("(", map[bool]string{true: " or ", false: " and "}[e.IsOr], e.Operands...)
	case *Concat:
		d.group("(", " .. ", e.Operands...)
	case *Table:
		d.table(e)
	case *Function:
		d.function(e)
	}
}

func (d *dumper) table(table *Table) {
	d.write("{")
	for i, field := range table.Fields {
		if i > 0 {
			d.write(", ")
		}
		if field.Key != nil {
			d.list("[", field.Key)
			d.write("] = ")
		}
		d.expression(field.Value)
	}
	d.write("}")
}

func (d *dumper) function(function *Function) {
	d.write("function ", function.Name, "(")
	d.bindings(function.Parameters.Bindings...)
	if function.Parameters.IsVararg {
		d.write("...")
	}
	d.write(")")
	if len(function.Upvalues) > 0 {
		fmt.Fprintf(&d.text, " upvalues %v", function.Upvalues)
	}
	d.block(&function.Body)
	d.line(function.Last)
	d.write("end")
}
