package frontend

import (
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// The types of token, besides lexer.EOF.
const (
	tokenName lexer.TokenType = iota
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

	tokenTypeCount
)

// spellings holds the text of each keyword and symbol. A symbol comes before its prefixes.
var spellings = [tokenTypeCount]string{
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
var startingWith = func() (table [256][]lexer.TokenType) {
	for kind := tokenAnd; kind < tokenTypeCount; kind++ {
		first := spellings[kind][0]
		table[first] = append(table[first], kind)
	}
	return table
}()

// nesting says how each token changes the depth of brackets and blocks.
var nesting = [tokenTypeCount]int{
	tokenOpenParen: 1, tokenOpenBrace: 1, tokenOpenBracket: 1,
	tokenDo: 1, tokenIf: 1, tokenFunction: 1, tokenRepeat: 1,
	tokenCloseParen: -1, tokenCloseBrace: -1, tokenCloseBracket: -1, tokenEnd: -1, tokenUntil: -1,
}

// near returns the end of a message that names the token at fault.
func near(token *lexer.Token) string {
	switch {
	case token.EOF():
		return " near <eof>"
	case token.Value == "\x00":
		return ""
	case token.Type == tokenStray && (token.Value[0] < ' ' || token.Value[0] > '~'):
		return fmt.Sprintf(` near '<\%d>'`, token.Value[0])
	}
	return nearText(token.Value)
}

func nearText(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return " near '" + text + "'"
}

// isFailure reports whether the token stands for a syntax error: an early end
// of input whose value is the message.
func isFailure(token *lexer.Token) bool { return token.EOF() && token.Value != "" }
