package frontend

import (
	"slices"
	"strings"

	"github.com/neap-lua/neap/internal/number"
)

// scanner splits source code into tokens. Its offsets count bytes from 0, and its lines from 1.
type scanner struct {
	source    string
	offset    int
	line      int
	lineStart int
	depth     int // of brackets and blocks

	fault       string // the message of a lexical error
	faultOffset int
}

func newScanner(source string) scanner { return scanner{source: source, line: 1} }

// next reads a token. A lexical error comes as a failure token, so that the
// parser can report an earlier error first.
func (s *scanner) next(t *token) {
	s.skipBlanks()
	start := s.offset
	t.pos.offset, t.pos.Column = int32(start), int32(start-s.lineStart+1)
	if start < len(s.source) && s.fault == "" {
		t.kind, t.text = s.scan()
		if s.depth += nesting[t.kind]; s.depth > maxNesting {
			s.fail(start, tooDeep)
		}
	} else {
		t.kind, t.text = tokenEOF, ""
	}
	if s.fault != "" {
		t.kind, t.text, t.pos.offset = tokenEOF, s.fault, int32(s.faultOffset)
	}
	t.pos.Line = int32(s.line)
}

// tokenAfter scans again for the first token after a place that is none of the given kind.
func tokenAfter(source string, pos Pos, skipped ...tokenKind) token {
	s := scanner{source: source, offset: int(pos.offset)}
	var t token
	s.next(&t)
	for s.next(&t); slices.Contains(skipped, t.kind); {
		s.next(&t)
	}
	return t
}

func (s *scanner) fail(offset int, message string) {
	if s.fault == "" {
		s.fault, s.faultOffset = message, offset
	}
}

// at returns the byte at an offset, or zero past the end.
func (s *scanner) at(offset int) byte {
	if offset < len(s.source) {
		return s.source[offset]
	}
	return 0
}

func isDigit(c byte) bool     { return c-'0' < 10 }
func isLetter(c byte) bool    { return (c|0x20)-'a' < 26 || c == '_' }
func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

// skipLineBreak passes one of LF, CR, CR LF and LF CR.
func (s *scanner) skipLineBreak() {
	first := s.source[s.offset]
	s.offset++
	if second := s.at(s.offset); isLineBreak(second) && second != first {
		s.offset++
	}
	s.line++
	s.lineStart = s.offset
}

// skipTo passes any text up to an offset, counting its lines.
func (s *scanner) skipTo(end int) {
	for s.offset < end {
		if isLineBreak(s.source[s.offset]) {
			s.skipLineBreak()
		} else {
			s.offset++
		}
	}
}

// The sets of bytes that come in runs.
const (
	spaceBytes = 1 << iota // within a line
	wordBytes
	digitBytes
	lineBytes   // all but line breaks
	stringBytes // those that mean themselves in any quoted string
)

var byteSets = func() (sets [256]uint8) {
	add := func(set uint8, has func(byte) bool) {
		for c := range sets {
			if has(byte(c)) {
				sets[c] |= set
			}
		}
	}
	add(spaceBytes, func(c byte) bool { return c == ' ' || c == '\t' || c == '\v' || c == '\f' })
	add(wordBytes, isLetter)
	add(wordBytes|digitBytes, isDigit)
	add(lineBytes, func(c byte) bool { return !isLineBreak(c) })
	add(stringBytes, func(c byte) bool { return !isLineBreak(c) && c != '\\' && c != '"' && c != '\'' })
	return sets
}()

// skipRun passes the bytes of a set, and returns the one after them, or zero at the end.
func (s *scanner) skipRun(set uint8) byte {
	source, offset := s.source, s.offset
	for ; offset < len(source); offset++ {
		if c := source[offset]; byteSets[c]&set == 0 {
			s.offset = offset
			return c
		}
	}
	s.offset = offset
	return 0
}

func (s *scanner) skipSpace() {
	for isLineBreak(s.skipRun(spaceBytes)) {
		s.skipLineBreak()
	}
}

func (s *scanner) skipBlanks() {
	for {
		switch c := s.skipRun(spaceBytes); {
		case isLineBreak(c):
			s.skipLineBreak()
		case c == '-' && s.at(s.offset+1) == '-':
			s.skipComment()
		default:
			return
		}
	}
}

func (s *scanner) skipComment() {
	s.offset += len("--")
	if level, ok := s.longBracket(); ok {
		s.longText(level, "comment")
	} else {
		s.skipRun(lineBytes)
	}
}

func (s *scanner) scan() (tokenKind, string) {
	start := s.offset
	switch first := s.source[start]; {
	case isLetter(first):
		return s.word()
	case isDigit(first), first == '.' && isDigit(s.at(start+1)):
		return tokenNumber, s.numeral()
	case first == '"', first == '\'':
		return tokenString, s.quotedString()
	case first == '[':
		level, ok := s.longBracket()
		if ok {
			return tokenString, s.longString(level)
		}
		if level > 0 {
			s.fail(start, "invalid long string delimiter"+nearText(s.source[start:start+level+1]))
		}
	}
	for _, kind := range startingWith[s.source[start]] {
		if text := spellings[kind]; len(text) == 1 || strings.HasPrefix(s.source[start:], text) {
			s.offset += len(text)
			return kind, text
		}
	}
	s.offset++
	return tokenStray, s.source[start:s.offset]
}

func (s *scanner) word() (tokenKind, string) {
	start := s.offset
	s.skipRun(wordBytes)
	text := s.source[start:s.offset]
	for _, kind := range startingWith[text[0]] {
		if spellings[kind] == text {
			return kind, text
		}
	}
	return tokenName, text
}

// numeral takes everything that could belong to a number, and a letter that
// touches it, so that "3..2" and "1x" are errors and not two tokens.
func (s *scanner) numeral() string {
	start, exponent := s.offset, byte('e')
	if next := s.skipRun(digitBytes); next != '.' && !isLetter(next) {
		return s.source[start:s.offset]
	}
	if s.offset = start; s.source[start] == '.' {
		s.offset++
	}
	if s.at(s.offset) == '0' && s.at(s.offset+1)|0x20 == 'x' {
		s.offset += len("0x")
		exponent = 'p'
	}
	for c := s.at(s.offset); c == '.' || c|0x20 == exponent || number.Digit(c) < 16; c = s.at(s.offset) {
		s.offset++
		if sign := s.at(s.offset); c|0x20 == exponent && (sign == '+' || sign == '-') {
			s.offset++
		}
	}
	if isLetter(s.at(s.offset)) {
		s.offset++
	}
	text := s.source[start:s.offset]
	if !number.IsNumeral(text) {
		s.fail(start, "malformed number"+nearText(text))
	}
	return text
}

// CountTokens returns how many tokens there are, which is what the memory of compiling them is in proportion to.
func CountTokens(source string) int {
	s := newScanner(source)
	var t token
	for count := 1; ; count++ {
		if s.next(&t); t.kind == tokenEOF {
			return count
		}
	}
}
