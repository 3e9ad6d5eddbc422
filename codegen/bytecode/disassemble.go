package bytecode

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/neap-lua/neap/frontend"
)

// Dump compiles a chunk and returns its disassembly: each function's instructions
// with their addresses, under the source lines that they come from.
func Dump(chunk *frontend.Chunk) (string, error) {
	main, err := Compile(chunk, false)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	main.disassemble(&text, strings.Split(chunk.Text, "\n"))
	return text.String(), nil
}

func (p *Prototype) title() string {
	if p.Line == 0 {
		return "main"
	}
	return cmp.Or(p.Name, "function") + "@" + strconv.Itoa(int(p.Line))
}

func (p *Prototype) disassemble(text *strings.Builder, source []string) {
	params := strconv.Itoa(p.Params)
	if p.Variadic {
		params += "+"
	}
	fmt.Fprintf(text, "function %s: %s params, %d registers, %d constants", p.title(), params, p.FrameSize, len(p.Constants))
	if len(p.Upvalues) > 0 {
		fmt.Fprintf(text, ", upvalues %s", strings.Join(p.Upvalues, " "))
	}
	text.WriteByte('\n')
	for start, shown := 0, 0; start < len(p.Code)-1; {
		if line := int(p.Lines[start]); line != shown && line >= 1 && line <= len(source) {
			const widest = 100
			fmt.Fprintln(text, strings.TrimSpace(fmt.Sprintf("-- %d: %.*s", line, widest, strings.TrimSpace(source[line-1]))))
			shown = line
		}
		var in instruction
		in.decode(p.Code, start)
		row := fmt.Sprintf("%6d  %-22s %s", start, in.op.Format().Name, strings.Join(p.spell(&in), " "))
		fmt.Fprintln(text, strings.TrimRight(row, " "))
		start = in.end
	}
	for _, child := range p.Children {
		text.WriteByte('\n')
		child.disassemble(text, source)
	}
}

func (p *Prototype) spell(in *instruction) (words []string) {
	for i, role := range in.op.Format().Operands {
		if role < List {
			words = append(words, p.spellOperand(in, role, in.operands[i]))
			continue
		}
		for _, word := range in.list {
			if item := int(word.Number()); item >= 0 {
				words = append(words, p.spellOperand(in, Source, item))
			} else {
				words = append(words, p.spellOperand(in, in.listed, ^item))
			}
		}
	}
	return words
}

func (p *Prototype) spellOperand(in *instruction, role Role, operand int) string {
	number := strconv.Itoa(operand)
	switch role {
	case Source, Target, Update, FarSource, FarTarget:
		return "r" + number
	case Constant, WideConstant:
		return p.Constants[operand].String()
	case Upvalue:
		return "^" + p.Upvalues[operand]
	case Field:
		return "." + strings.Trim(strconv.Quote(p.Fields[operand]), `"`)
	case Count:
		return "n=" + number
	case Wanted, WideWanted:
		if operand == AllResults {
			number = "all"
		}
		return "results=" + number
	case Window:
		return "@r" + number
	case Offset:
		return "-> " + strconv.Itoa(in.target)
	case Layout:
		return "{" + strings.Join(p.Layouts[operand], ",") + "}"
	case Child:
		return p.Children[operand].title()
	case Data, FirstKey:
		return "#" + number
	default:
		return number
	}
}
