package frontend

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/neap-lua/neap/internal/number"
)

// luaLexer is Lua's lexical grammar, for participle.
type luaLexer struct{}

// Symbols names the token types that the grammar does not spell out.
func (luaLexer) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Name": tokenName, "Number": tokenNumber, "String": tokenString}
}

// Lex returns a scanner of all that reader holds.
func (luaLexer) Lex(_ string, reader io.Reader) (lexer.Lexer, error) {
	source, err := io.ReadAll(reader)
	if err != nil {
		return nil, fmt.Errorf("reading source code: %w", err)
	}
	return newScanner(string(source)), nil
}

// scanner splits source code into tokens.
//
// A token's Offset and Column are those of its first byte, but its Line is that
// of its last, since PUC Lua's line numbers are counted so. A string's Value is
// its decoded content between the original delimiters.
type scanner struct {
	source    string
	offset    int
	line      int
	lineStart int
	depth     int // of brackets and blocks

	fault       string // the message of a lexical error
	faultOffset int
}

func newScanner(source string) *scanner { return &scanner{source: source, line: 1} }

// Next returns the next token. A lexical error comes as a failure token, so
// that the parser can report an earlier error first.
func (s *scanner) Next() (lexer.Token, error) {
	s.skipBlanks()
	start := s.offset
	token := lexer.Token{Type: lexer.EOF, Pos: lexer.Position{Offset: start, Column: start - s.lineStart + 1}}
	if start < len(s.source) && s.fault == "" {
		token.Type, token.Value = s.scan()
		if s.depth += nesting[token.Type]; s.depth > maxNesting {
			s.fail(start, tooDeep)
		}
	}
	if s.fault != "" {
		token.Type, token.Value, token.Pos.Offset = lexer.EOF, s.fault, s.faultOffset
	}
	token.Pos.Line = s.line
	return token, nil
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

func (s *scanner) skipSpace() {
	for {
		switch s.at(s.offset) {
		case ' ', '\t', '\v', '\f':
			s.offset++
		case '\n', '\r':
			s.skipLineBreak()
		default:
			return
		}
	}
}

func (s *scanner) skipBlanks() {
	for s.skipSpace(); strings.HasPrefix(s.source[s.offset:], "--"); s.skipSpace() {
		s.offset += len("--")
		if level, ok := s.longBracket(); ok {
			s.longText(level, "comment")
			continue
		}
		for s.offset < len(s.source) && !isLineBreak(s.source[s.offset]) {
			s.offset++
		}
	}
}

func (s *scanner) scan() (lexer.TokenType, string) {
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

func (s *scanner) word() (lexer.TokenType, string) {
	end := s.offset + 1
	for c := s.at(end); isLetter(c) || isDigit(c); c = s.at(end) {
		end++
	}
	text := s.source[s.offset:end]
	s.offset = end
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
	if s.source[start] == '.' {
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

// CountTokens returns how many tokens Parse will hold, which is what its memory is in proportion to.
func CountTokens(source string) int {
	tokens := newScanner(source)
	for count := 1; ; count++ {
		if token, _ := tokens.Next(); token.EOF() {
			return count
		}
	}
}
