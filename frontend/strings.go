package frontend

import (
	"fmt"
	"strings"

	"github.com/neap-lua/neap/internal/number"
)

// stringContent returns the value of a string token without its delimiters.
func stringContent(value string) string {
	width := 1
	if value[0] == '[' {
		width = strings.IndexByte(value[1:], '[') + len("[[")
	}
	return value[width : len(value)-width]
}

// longBracket reports whether "[", some equals signs and "[" come next, and how many signs there are.
func (s *scanner) longBracket() (level int, ok bool) {
	if s.at(s.offset) != '[' {
		return 0, false
	}
	for s.at(s.offset+1+level) == '=' {
		level++
	}
	return level, s.at(s.offset+1+level) == '['
}

// longText passes a long string or comment, and returns what is between its brackets.
func (s *scanner) longText(level int, what string) string {
	opener, firstLine := s.offset, s.line
	s.offset += level + len("[[")
	start, end := s.offset, len(s.source)
	length := strings.Index(s.source[start:], "]"+strings.Repeat("=", level)+"]")
	if length >= 0 {
		end = start + length
	}
	s.skipTo(end)
	if length < 0 {
		s.fail(opener, fmt.Sprintf("unfinished long %s (starting at line %d) near <eof>", what, firstLine))
		return ""
	}
	s.offset += level + len("]]")
	return s.source[start:end]
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n")

func (s *scanner) longString(level int) string {
	start, width := s.offset, level+len("[[")
	text := s.longText(level, "string")
	content := text
	if strings.Contains(text, "\r") {
		content = lineBreaks.Replace(text)
	}
	content = strings.TrimPrefix(content, "\n")
	if content == text {
		return s.source[start:s.offset]
	}
	return s.source[start:start+width] + content + s.source[s.offset-width:s.offset]
}

func (s *scanner) quotedString() string {
	start, quote := s.offset, s.source[s.offset]
	var decoded []byte // the value of source[start:plain], once there is an escape
	plain := start
	for s.offset++; s.offset < len(s.source) && s.fault == ""; {
		switch s.source[s.offset] {
		case quote:
			if s.offset++; decoded == nil {
				return s.source[start:s.offset]
			}
			return string(decoded) + s.source[plain:s.offset]
		case '\n', '\r':
			s.fail(start, "unfinished string"+nearText(string(decoded)+s.source[plain:s.offset]))
		case '\\':
			decoded = s.escape(append(decoded, s.source[plain:s.offset]...))
			plain = s.offset
		default:
			s.offset++
			s.skipRun(stringBytes)
		}
	}
	s.fail(start, "unfinished string near <eof>")
	return ""
}

// escape passes an escape sequence and appends its value.
func (s *scanner) escape(decoded []byte) []byte {
	const letters, meanings = `abfnrtv\"'`, "\a\b\f\n\r\t\v\\\"'"
	start := s.offset
	s.offset++
	var problem string
	switch c := s.at(s.offset); {
	case s.offset == len(s.source):
	case strings.IndexByte(letters, c) >= 0:
		s.offset++
		decoded = append(decoded, meanings[strings.IndexByte(letters, c)])
	case isLineBreak(c):
		s.skipLineBreak()
		decoded = append(decoded, '\n')
	case c == 'z':
		s.offset++
		s.skipSpace()
	case c == 'x':
		s.offset++
		decoded, problem = s.hexadecimalEscape(decoded)
	case c == 'u':
		s.offset++
		decoded, problem = s.unicodeEscape(decoded)
	case isDigit(c):
		decoded, problem = s.decimalEscape(decoded)
	default:
		problem = "invalid escape sequence"
	}
	if problem != "" {
		s.fail(start, problem+nearText(string(decoded)+s.source[start:min(s.offset+1, len(s.source))]))
	}
	return decoded
}

// digits passes up to limit digits and returns their value.
func (s *scanner) digits(base uint64, limit int) (value uint64, count int) {
	for ; count < limit && number.Digit(s.at(s.offset)) < base; count++ {
		value = value*base + number.Digit(s.at(s.offset))
		s.offset++
	}
	return value, count
}

const hexadecimalExpected = "hexadecimal digit expected"

func (s *scanner) hexadecimalEscape(decoded []byte) (result []byte, problem string) {
	value, count := s.digits(16, 2)
	if count < 2 {
		return decoded, hexadecimalExpected
	}
	return append(decoded, byte(value)), ""
}

func (s *scanner) decimalEscape(decoded []byte) (result []byte, problem string) {
	value, _ := s.digits(10, 3)
	if value > 0xff {
		return decoded, "decimal escape too large"
	}
	return append(decoded, byte(value)), ""
}

func (s *scanner) unicodeEscape(decoded []byte) (result []byte, problem string) {
	if s.at(s.offset) != '{' {
		return decoded, "missing '{'"
	}
	s.offset++
	code, count := s.digits(16, 1)
	if count == 0 {
		return decoded, hexadecimalExpected
	}
	for ; number.Digit(s.at(s.offset)) < 16; s.offset++ {
		if code = code*16 + number.Digit(s.at(s.offset)); code >= 1<<31 {
			return decoded, "UTF-8 value too large"
		}
	}
	if s.at(s.offset) != '}' {
		return decoded, "missing '}'"
	}
	s.offset++
	return appendUTF8(decoded, code), ""
}

// appendUTF8 encodes any code below 2^31, surrogates included, in up to six bytes.
func appendUTF8(text []byte, code uint64) []byte {
	if code < 0x80 {
		return append(text, byte(code))
	}
	trailing := 1
	for code >= 1<<(5*trailing+6) {
		trailing++
	}
	text = append(text, byte(0xff<<(7-trailing)|code>>(6*trailing)))
	for trailing--; trailing >= 0; trailing-- {
		text = append(text, 0x80|byte(code>>(6*trailing))&0x3f)
	}
	return text
}
