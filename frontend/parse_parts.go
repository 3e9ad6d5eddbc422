package frontend

import (
	"fmt"

	"github.com/alecthomas/participle/v2/lexer"
)

// These methods implement participle.Parseable for the parts of statements whose
// errors need their own words. They report by parser.fail, so none returns an error.

// Parse reads statements up to the end of the block.
func (b *Block) Parse(stream *lexer.PeekingLexer) error {
	*b = parser{stream}.block()
	return nil
}

// Parse reads one or more expressions.
func (l *List) Parse(stream *lexer.PeekingLexer) error {
	*l = parser{stream}.list(0)
	return nil
}

// Parse reads the expressions, if there are any.
func (l *OptionalList) Parse(stream *lexer.PeekingLexer) error {
	if p := (parser{stream}); !p.atBlockEnd() && !p.is(tokenSemicolon) {
		l.List = p.list(0)
	}
	return nil
}

// Parse reads a variable's name.
func (b *Binding) Parse(stream *lexer.PeekingLexer) error {
	b.Pos, b.Name = parser{stream}.name()
	return nil
}

func (n *Names) parseOne(p parser) *Binding {
	binding := &Binding{}
	binding.Pos, binding.Name = p.name()
	n.Bindings = append(n.Bindings, binding)
	return binding
}

// Parse reads Name {"," Name}.
func (n *Names) Parse(stream *lexer.PeekingLexer) error {
	for p, more := (parser{stream}), true; more; more = p.accept(tokenComma) {
		n.parseOne(p)
	}
	return nil
}

// Parse reads Name [Attribute] {"," Name [Attribute]}.
func (d *Declarations) Parse(stream *lexer.PeekingLexer) error {
	closes := false
	for p, more := (parser{stream}), true; more; more = p.accept(tokenComma) {
		binding := d.parseOne(p)
		if !p.accept(tokenLess) {
			continue
		}
		_, attribute := p.name()
		p.expect(tokenGreater)
		switch {
		case attribute == "const":
			binding.Attribute = Const
		case attribute != "close":
			p.stop(fmt.Sprintf("unknown attribute '%s'", attribute))
		case closes:
			p.stop("multiple to-be-closed variables in local list")
		default:
			binding.Attribute, closes = Close, true
		}
	}
	return nil
}

// Parse reads "(" [Name {"," Name} ["," "..."] | "..."] ")".
func (l *Parameters) Parse(stream *lexer.PeekingLexer) error {
	p := parser{stream}
	p.expect(tokenOpenParen)
	for more := !p.is(tokenCloseParen); more; more = !l.IsVararg && p.accept(tokenComma) {
		switch {
		case p.is(tokenName):
			l.parseOne(p)
		case p.accept(tokenEllipsis):
			l.IsVararg = true
		default:
			p.fail("<name> or '...' expected")
		}
	}
	p.expect(tokenCloseParen)
	return nil
}

// Parse reads Name {"." Name} [":" Name].
func (n *FunctionName) Parse(stream *lexer.PeekingLexer) error {
	p := parser{stream}
	pos, text := p.name()
	n.Target = &Name{Pos: pos, Text: text}
	for p.accept(tokenDot) {
		n.Target = p.field(n.Target)
	}
	if n.IsMethod = p.accept(tokenColon); n.IsMethod {
		n.Target = p.field(n.Target)
	}
	return nil
}
