package frontend

import (
	"fmt"

	"github.com/alecthomas/participle/v2/lexer"
)

// parser is a place in the token stream, which is all the state that parsing has.
type parser struct{ *lexer.PeekingLexer }

func (p parser) is(kind lexer.TokenType) bool { return p.Peek().Type == kind }

// ahead returns the token that is distance places after the current one, or the last.
func (p parser) ahead(distance int) *lexer.Token {
	token := p.Peek()
	for cursor := p.RawCursor() + 1; distance > 0 && !token.EOF(); cursor, distance = cursor+1, distance-1 {
		token = &p.Range(cursor, cursor+1)[0]
	}
	return token
}

func (p parser) posAt(cursor lexer.RawCursor) Pos {
	token := &p.Range(cursor, cursor+1)[0]
	return Pos{Line: int32(token.Pos.Line), Column: int32(token.Pos.Column), token: int32(cursor)}
}

// here returns the place of the current token.
func (p parser) here() Pos { return p.posAt(p.RawCursor()) }

// previous returns the place of the token that was consumed last.
func (p parser) previous() Pos { return p.posAt(max(p.RawCursor()-1, 0)) }

func (p parser) accept(kind lexer.TokenType) bool {
	if !p.is(kind) {
		return false
	}
	p.Next()
	return true
}

// stop ends the input at the current token, which carries the message unless it has one already.
func (p parser) stop(message string) {
	if token := p.Peek(); !isFailure(token) {
		token.Type, token.Value = lexer.EOF, message
	}
}

func (p parser) fail(message string) { p.stop(message + near(p.Peek())) }

func (p parser) expect(kind lexer.TokenType) {
	if !p.accept(kind) {
		p.fail("'" + spellings[kind] + "' expected")
	}
}

// expectCloser is expect for the token that matches an opener on a given line.
func (p parser) expectCloser(closer, opener lexer.TokenType, line int32) {
	if !p.is(closer) && p.here().Line != line {
		p.fail(fmt.Sprintf("'%s' expected (to close '%s' at line %d)", spellings[closer], spellings[opener], line))
	}
	p.expect(closer)
}

func (p parser) name() (Pos, string) {
	if !p.is(tokenName) {
		p.fail("<name> expected")
	}
	pos := p.here()
	return pos, p.Next().Value
}

func (p parser) atBlockEnd() bool {
	kind := p.Peek().Type
	return kind == tokenEnd || kind == tokenElse || kind == tokenElseif || kind == tokenUntil || kind == lexer.EOF
}
