package frontend

import (
	"fmt"
	"strings"
)

// token is a word, a symbol, a literal or the end of the input.
//
// The offset and column of its place are those of its first byte, but the line is
// that of its last, since PUC Lua's line numbers are counted so.
type token struct {
	kind tokenKind
	pos  Pos
	// text is as in the source, but for a string's content, which is decoded between
	// its delimiters. At an early end of the input it is the message of the error.
	text string
}

type tokenKind uint8

const (
	tokenEOF tokenKind = iota
	tokenName
	tokenNumber
	tokenString
	tokenStray // a byte that starts no token

	tokenAnd
	tokenBreak
	tokenDo
	tokenElse
	tokenElseif
	tokenEnd
	tokenFalse
	tokenFor
	tokenFunction
	tokenGoto
	tokenIf
	tokenIn
	tokenLocal
	tokenNil
	tokenNot
	tokenOr
	tokenRepeat
	tokenReturn
	tokenThen
	tokenTrue
	tokenUntil
	tokenWhile

	tokenEllipsis
	tokenConcat
	tokenDoubleSlash
	tokenDoubleColon
	tokenShiftLeft
	tokenShiftRight
	tokenEqual
	tokenNotEqual
	tokenLessEqual
	tokenGreaterEqual
	tokenLess
	tokenGreater
	tokenAssign
	tokenPlus
	tokenMinus
	tokenStar
	tokenSlash
	tokenPercent
	tokenCaret
	tokenHash
	tokenAmpersand
	tokenTilde
	tokenPipe
	tokenOpenParen
	tokenCloseParen
	tokenOpenBrace
	tokenCloseBrace
	tokenOpenBracket
	tokenCloseBracket
	tokenSemicolon
	tokenColon
	tokenComma
	tokenDot

	tokenKindCount
)

// spellings holds the text of each keyword and symbol. A symbol comes before its prefixes.
var spellings = [tokenKindCount]string{
	tokenAnd: "and", tokenBreak: "break", tokenDo: "do", tokenElse: "else", tokenElseif: "elseif",
	tokenEnd: "end", tokenFalse: "false", tokenFor: "for", tokenFunction: "function", tokenGoto: "goto",
	tokenIf: "if", tokenIn: "in", tokenLocal: "local", tokenNil: "nil", tokenNot: "not", tokenOr: "or",
	tokenRepeat: "repeat", tokenReturn: "return", tokenThen: "then", tokenTrue: "true",
	tokenUntil: "until", tokenWhile: "while",

	tokenEllipsis: "...", tokenConcat: "..", tokenDoubleSlash: "//", tokenDoubleColon: "::",
	tokenShiftLeft: "<<", tokenShiftRight: ">>", tokenEqual: "==", tokenNotEqual: "~=",
	tokenLessEqual: "<=", tokenGreaterEqual: ">=", tokenLess: "<", tokenGreater: ">", tokenAssign: "=",
	tokenPlus: "+", tokenMinus: "-", tokenStar: "*", tokenSlash: "/", tokenPercent: "%", tokenCaret: "^",
	tokenHash: "#", tokenAmpersand: "&", tokenTilde: "~", tokenPipe: "|", tokenOpenParen: "(",
	tokenCloseParen: ")", tokenOpenBrace: "{", tokenCloseBrace: "}", tokenOpenBracket: "[",
	tokenCloseBracket: "]", tokenSemicolon: ";", tokenColon: ":", tokenComma: ",", tokenDot: ".",
}

// startingWith lists the keywords and symbols by their first byte.
var startingWith = func() (table [256][]tokenKind) {
	for kind := tokenAnd; kind < tokenKindCount; kind++ {
		first := spellings[kind][0]
		table[first] = append(table[first], kind)
	}
	return table
}()

// nesting says how each token changes the depth of brackets and blocks.
var nesting = [tokenKindCount]int{
	tokenOpenParen: 1, tokenOpenBrace: 1, tokenOpenBracket: 1,
	tokenDo: 1, tokenIf: 1, tokenFunction: 1, tokenRepeat: 1,
	tokenCloseParen: -1, tokenCloseBrace: -1, tokenCloseBracket: -1, tokenEnd: -1, tokenUntil: -1,
}

// near returns the end of a message that names the token at fault.
func (t *token) near() string {
	switch {
	case t.kind == tokenEOF:
		return " near <eof>"
	case t.text == "\x00":
		return ""
	case t.kind == tokenStray && (t.text[0] < ' ' || t.text[0] > '~'):
		return fmt.Sprintf(` near '<\%d>'`, t.text[0])
	}
	return nearText(t.text)
}

func nearText(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return " near '" + text + "'"
}

// isFailure reports whether the token stands for a syntax error.
func (t *token) isFailure() bool { return t.kind == tokenEOF && t.text != "" }
