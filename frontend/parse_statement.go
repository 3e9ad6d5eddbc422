package frontend

import (
	"errors"
	"strings"
	"sync"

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
	Local             *Local             `parser:"| @@"`
	FunctionStatement *FunctionStatement `parser:"| @@"`
	Return            *Return            `parser:"| @@"`
	Break             *Break             `parser:"| @@"`
	Goto              *Goto              `parser:"| @@"`
	Label             *Label             `parser:"| @@"`
}

// grammar is built on first use. It has to be set in init, since it refers to itself.
var grammar func() *participle.Parser[productions]

func init() {
	grammar = sync.OnceValue(func() *participle.Parser[productions] {
		return participle.MustBuild[productions](
			participle.Lexer(luaLexer{}),
			participle.UseLookahead(0),
			participle.ParseTypeWith(func(stream *lexer.PeekingLexer) (Expr, error) {
				return parser{stream}.expression(0), nil
			}),
		)
	})
}

var allowTrailing = []participle.ParseOption{participle.AllowTrailing(true)}

// production parses one node by its struct tags. A missing "end" or "until" is
// said to close the opener on the given line.
func production[Node any](p parser, opener lexer.TokenType, line int32) *Node {
	nodeParser, err := participle.ParserForProduction[Node](grammar())
	if err != nil {
		panic(err) // the type is missing from productions
	}
	node, err := nodeParser.ParseFromLexer(p.PeekingLexer, allowTrailing...)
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

func (p parser) mainFunction() *Function {
	main := &Function{Parameters: Parameters{IsVararg: true}, Body: p.block()}
	main.Last = p.previous()
	if !p.is(lexer.EOF) {
		p.fail("<eof> expected")
	}
	return main
}

func (p parser) block() Block {
	block := Block{Span: Span{First: p.previous()}}
	for !p.atBlockEnd() {
		if p.accept(tokenSemicolon) {
			continue
		}
		first, isReturn := p.here(), p.is(tokenReturn)
		statement := p.statement()
		*statement.Extent() = Span{First: first, Last: p.previous()}
		block.Statements = append(block.Statements, statement)
		if isReturn {
			p.accept(tokenSemicolon)
			break
		}
	}
	block.Last = p.previous()
	return block
}

func (p parser) statement() Statement {
	kind, first := p.Peek().Type, p.here()
	switch kind {
	case tokenLocal:
		return p.localStatement()
	case tokenIf:
		statement := production[If](p, kind, first.Line)
		for _, clause := range statement.Clauses {
			readOnLine(clause.Condition, clause.Body.First.Line)
		}
		return statement
	case tokenReturn:
		return production[Return](p, kind, first.Line)
	case tokenFor:
		return p.forStatement()
	case tokenFunction:
		statement := production[FunctionStatement](p, kind, first.Line)
		statement.Function.Span = Span{First: first, Last: p.previous()}
		return statement
	case tokenWhile:
		return production[While](p, kind, first.Line)
	case tokenRepeat:
		return production[Repeat](p, kind, first.Line)
	case tokenDo:
		return production[Do](p, kind, first.Line)
	case tokenBreak:
		return production[Break](p, kind, first.Line)
	case tokenGoto:
		return production[Goto](p, kind, first.Line)
	case tokenDoubleColon:
		return production[Label](p, kind, first.Line)
	default:
		return p.expressionStatement()
	}
}

func (p parser) localStatement() Statement {
	if p.ahead(1).Type != tokenFunction {
		return production[Local](p, tokenLocal, p.here().Line)
	}
	first := p.posAt(p.RawCursor() + 1)
	first.Line = int32(p.ahead(3).Pos.Line) // that of the parameters
	statement := production[LocalFunction](p, tokenFunction, first.Line)
	statement.Function.Span = Span{First: first, Last: p.previous()}
	return statement
}

func (p parser) forStatement() Statement {
	line, afterName := p.here().Line, p.ahead(2).Type
	switch afterName {
	case tokenAssign:
		return production[NumericFor](p, tokenFor, line)
	case tokenIn, tokenComma:
		return production[GenericFor](p, tokenFor, line)
	default:
		p.Next()
		p.name()
		p.fail("'=' or 'in' expected")
		return &Do{}
	}
}

// expressionStatement parses an assignment or a call. Both start with an
// expression of any length, so no fixed lookahead tells them apart.
func (p parser) expressionStatement() Statement {
	target := p.suffixed(0)
	if call, ok := target.(*Call); ok && !p.is(tokenAssign) && !p.is(tokenComma) {
		return &CallStatement{Call: call}
	}
	statement := &Assignment{}
	for {
		statement.Targets = append(statement.Targets, target)
		if !isAssignable(target) || (len(statement.Targets) == 1 && !p.is(tokenAssign) && !p.is(tokenComma)) {
			p.fail("syntax error")
		}
		if len(statement.Targets) > maxNesting {
			p.stop(tooDeep)
		}
		if !p.accept(tokenComma) {
			break
		}
		target = p.suffixed(0)
	}
	p.expect(tokenAssign)
	statement.Values = p.list(0)
	return statement
}

func isAssignable(e Expr) bool {
	switch e.(type) {
	case *Name, *Index:
		return true
	}
	return false
}
