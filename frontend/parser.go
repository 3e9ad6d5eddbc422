package frontend

import (
	"fmt"
	"sync"
)

// maxLookahead is how many tokens after the current one the parser can see.
const maxLookahead = 3

// parser reads tokens as the scanner makes them, and keeps none that it has passed.
//
// Its methods never return an error. After stop the input is at its end, so
// every open production ends there, with what it has read.
type parser struct {
	nodes
	scanner  scanner
	token    token // the current one
	previous Pos   // of the one before
	queue    [maxLookahead]token
	queued   int
	stopped  bool // the syntax error is the parser's, not the scanner's
	skeleton skeleton
	resolver resolver // kept here for its buffers
}

// idleParsers holds those whose trees have been released.
var idleParsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(source string) *parser {
	p := idleParsers.Get().(*parser)
	p.prepare(len(source))
	p.scanner, p.queued, p.stopped = newScanner(source), 0, false
	p.scanner.next(&p.token)
	p.previous = p.token.pos
	return p
}

func (p *parser) is(kind tokenKind) bool { return p.token.kind == kind }

func (p *parser) here() Pos { return p.token.pos }

// advance passes the current token, unless that is the end.
func (p *parser) advance() {
	if p.is(tokenEOF) {
		return
	}
	p.previous = p.token.pos
	if p.queued == 0 {
		p.scanner.next(&p.token)
		return
	}
	p.token, p.queue[0], p.queue[1] = p.queue[0], p.queue[1], p.queue[2]
	p.queued--
}

// take passes the current token and returns its text.
func (p *parser) take() string {
	text := p.token.text
	p.advance()
	return text
}

// ahead returns the token that is distance places after the current one, or the end.
func (p *parser) ahead(distance int) *token {
	if distance == 0 || p.is(tokenEOF) {
		return &p.token
	}
	for ; p.queued < distance; p.queued++ {
		p.scanner.next(&p.queue[p.queued])
	}
	return &p.queue[distance-1]
}

func (p *parser) accept(kind tokenKind) bool {
	if !p.is(kind) {
		return false
	}
	p.advance()
	return true
}

// stop ends the input at the current token, which carries the message unless it has one already.
func (p *parser) stop(message string) {
	if !p.token.isFailure() {
		p.token.kind, p.token.text, p.stopped = tokenEOF, message, true
	}
}

func (p *parser) fail(message string) { p.stop(message + p.token.near()) }

func (p *parser) expect(kind tokenKind) {
	if !p.accept(kind) {
		p.fail("'" + spellings[kind] + "' expected")
	}
}

// expectCloser is expect for the token that matches an opener on a given line.
func (p *parser) expectCloser(closer, opener tokenKind, line int32) {
	if !p.is(closer) && p.token.pos.Line != line {
		p.fail(fmt.Sprintf("'%s' expected (to close '%s' at line %d)", spellings[closer], spellings[opener], line))
	}
	p.expect(closer)
}

// name reads a name. If there is none, it returns one that no variable has.
func (p *parser) name() (Pos, string) {
	pos := p.token.pos
	if !p.is(tokenName) {
		p.fail("<name> expected")
		return pos, "?"
	}
	return pos, p.take()
}

func (p *parser) atBlockEnd() bool {
	kind := p.token.kind
	return kind == tokenEnd || kind == tokenElse || kind == tokenElseif || kind == tokenUntil || kind == tokenEOF
}
