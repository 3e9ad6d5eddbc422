package frontend

// Participle parses the statements that have a shape, by the struct tags in
// statements.go. It sees only their skeleton, the tokens that the tags name:
//
//	while n > 0 do n = n - 1 end        while ‹Expr› do ‹Block› end
//
// At each ‹part› it calls back into the parser, which reads on from the scanner
// and then shows participle the next few tokens. Participle's stream is thus a
// small window and never the whole chunk. That is sound because the grammar
// needs no backtracking, and no tag names more than maxLookahead tokens in a row.

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// productions is the root from which participle finds the grammar. It is never
// parsed itself: a statement's first tokens select its production, which is
// several times faster than trying each in turn.
type productions struct {
	Do                *Do                `parser:"  @@"`
	While             *While             `parser:"| @@"`
	Repeat            *Repeat            `parser:"| @@"`
	If                *If                `parser:"| @@"`
	NumericFor        *NumericFor        `parser:"| @@"`
	GenericFor        *GenericFor        `parser:"| @@"`
	LocalFunction     *LocalFunction     `parser:"| @@"`
	FunctionStatement *FunctionStatement `parser:"| @@"`
	Goto              *Goto              `parser:"| @@"`
	Label             *Label             `parser:"| @@"`
}

// grammar is built on first use. It has to be set in init, since it refers to itself.
var grammar func() *participle.Parser[productions]

func init() {
	grammar = sync.OnceValue(func() *participle.Parser[productions] {
		return participle.MustBuild[productions](
			participle.Lexer(skeletonLexer{}),
			participle.UseLookahead(0),
			participle.ParseTypeWith(func(window *lexer.PeekingLexer) (Expr, error) {
				var e Expr
				err := part(window, &e, func(p *parser) Expr { return p.expression(0) })
				return e, err
			}),
		)
	})
}

// Parse implements participle.Parseable.
func (b *Block) Parse(window *lexer.PeekingLexer) error { return part(window, b, (*parser).block) }

// Parse implements participle.Parseable.
func (l *List) Parse(window *lexer.PeekingLexer) error { return part(window, l, (*parser).values) }

// Parse implements participle.Parseable.
func (b *Binding) Parse(window *lexer.PeekingLexer) error { return part(window, b, (*parser).binding) }

// Parse implements participle.Parseable.
func (n *Names) Parse(window *lexer.PeekingLexer) error {
	return part(window, n, (*parser).loopVariables)
}

// Parse implements participle.Parseable.
func (l *Parameters) Parse(window *lexer.PeekingLexer) error {
	return part(window, l, (*parser).parameters)
}

// Parse implements participle.Parseable.
func (n *FunctionName) Parse(window *lexer.PeekingLexer) error {
	return part(window, n, (*parser).functionName)
}

var allowTrailing = []participle.ParseOption{participle.AllowTrailing(true)}

// production parses one node by its struct tags. A missing "end" or "until" is
// said to close the opener on the given line.
func production[Node any](p *parser, opener tokenKind, line int32) *Node {
	nodeParser, err := participle.ParserForProduction[Node](grammar())
	if err != nil {
		panic(err) // the type is missing from productions
	}
	window := p.openWindow()
	node, err := nodeParser.ParseFromLexer(&window, allowTrailing...)
	p.catchUp(&window)
	if err == nil {
		return node
	}
	switch expected := expectedToken(err); expected {
	case `"end"`:
		p.expectCloser(tokenEnd, opener, line)
	case `"until"`:
		p.expectCloser(tokenUntil, opener, line)
	default:
		p.fail(strings.ReplaceAll(expected, `"`, "'") + " expected")
	}
	return node
}

// expectedToken returns the first item of what participle expected, such as "do" with its quotes, or <name>.
func expectedToken(err error) string {
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		unexpected.Unexpected.Value = ""
		if _, rest, found := strings.Cut(unexpected.Message(), "(expected "); found {
			return rest[:strings.IndexAny(rest, " )")]
		}
	}
	return "<statement>"
}

// skeleton is a parser's link with participle.
type skeleton struct {
	id     int                // its key in parsers, or zero before the first production
	window lexer.PeekingLexer // at its start; nested productions write over each other's tokens
	size   int
	shown  lexer.RawCursor // where the innermost production has the parser's current token
}

// parsers holds those at work, by id. Participle hands a callback nothing but
// its tokens, so these carry the id in place of an offset.
var (
	parsers sync.Map
	lastID  atomic.Int64
)

func (p *parser) openWindow() lexer.PeekingLexer {
	if p.skeleton.id == 0 {
		p.skeleton.id = int(lastID.Add(1))
		parsers.Store(p.skeleton.id, p)
	}
	var window lexer.PeekingLexer
	p.show(&window)
	return window
}

func (p *parser) close() {
	if p.skeleton.id != 0 {
		parsers.Delete(p.skeleton.id)
		p.skeleton.id = 0
	}
}

// part lets the parser read a part of a production. It reports by parser.fail, so the error is nil.
func part[Node any](window *lexer.PeekingLexer, node *Node, read func(*parser) Node) error {
	found, _ := parsers.Load(window.Peek().Pos.Offset)
	p := found.(*parser)
	p.catchUp(window)
	*node = read(p)
	p.show(window)
	return nil
}

// catchUp passes the tokens that participle has taken.
func (p *parser) catchUp(window *lexer.PeekingLexer) {
	for range window.RawCursor() - p.skeleton.shown {
		p.advance()
	}
}

// show puts the parser's next tokens at participle's cursor.
func (p *parser) show(window *lexer.PeekingLexer) {
	s, cursor := &p.skeleton, window.MakeCheckpoint()
	s.shown = cursor.RawCursor()
	end := s.shown + maxLookahead + 1
	if int(end) > s.size { // a chain of elseifs has no bound
		s.size = 2*int(end) + maxLookahead
		count := blanks(s.size)
		larger, _ := lexer.Upgrade(&count)
		s.window = *larger
	}
	*window = s.window
	window.LoadCheckpoint(cursor)
	slots := window.Range(s.shown, end)
	for distance := range slots {
		slot, token := &slots[distance], p.ahead(distance)
		slot.Type, slot.Value, slot.Pos.Offset = lexer.TokenType(token.kind), token.text, s.id
	}
}

// blanks is a lexer of so many empty tokens, which makes a window of that size.
type blanks int

// Next implements lexer.Lexer.
func (b *blanks) Next() (lexer.Token, error) {
	if *b--; *b < 0 {
		return lexer.Token{Type: lexer.EOF}, nil
	}
	return lexer.Token{}, nil
}

// skeletonLexer tells participle the kinds of token that the tags name.
type skeletonLexer struct{}

// Symbols implements lexer.Definition.
func (skeletonLexer) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Name": lexer.TokenType(tokenName)}
}

// Lex implements lexer.Definition. It cannot succeed, since where a skeleton goes on depends on the parser.
func (skeletonLexer) Lex(name string, _ io.Reader) (lexer.Lexer, error) {
	return nil, fmt.Errorf("lexing %s without a parser: %w", name, errors.ErrUnsupported)
}
