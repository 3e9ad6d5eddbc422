package frontend

import (
	"slices"

	"github.com/neap-lua/neap/internal/number"
)

// The precedence levels, loosest first.
const (
	levelOr = iota + 1
	levelAnd
	levelComparison
	levelBitOr
	levelBitXor
	levelBitAnd
	levelShift
	levelConcat
	levelSum
	levelProduct
	levelUnary
	levelPower
)

var binaryLevels = [tokenTypeCount]int{
	tokenOr: levelOr, tokenAnd: levelAnd,
	tokenEqual: levelComparison, tokenNotEqual: levelComparison, tokenLess: levelComparison,
	tokenLessEqual: levelComparison, tokenGreater: levelComparison, tokenGreaterEqual: levelComparison,
	tokenPipe: levelBitOr, tokenTilde: levelBitXor, tokenAmpersand: levelBitAnd,
	tokenShiftLeft: levelShift, tokenShiftRight: levelShift, tokenConcat: levelConcat,
	tokenPlus: levelSum, tokenMinus: levelSum,
	tokenStar: levelProduct, tokenSlash: levelProduct, tokenDoubleSlash: levelProduct, tokenPercent: levelProduct,
	tokenCaret: levelPower,
}

// readOnLine sets the line of a final table read. PUC Lua emits that read only
// once it knows where the value goes, and gives it the line reached by then.
func readOnLine(e Expr, line int32) {
	switch e := e.(type) {
	case *Name:
		e.Pos.Line = line
	case *Index:
		e.Pos.Line = line
	}
}

// In the methods below, depth counts the expressions around this one in its statement.

func (p parser) expression(depth int) Expr { return p.operation(levelOr, depth) }

// operation parses an expression whose operators are at the given level or tighter.
func (p parser) operation(loosest, depth int) Expr {
	if depth++; depth > maxNesting {
		p.stop(tooDeep)
	}
	left := p.operand(depth)
	for operator := p.Peek(); !operator.EOF() && binaryLevels[operator.Type] >= loosest; operator = p.Peek() {
		pos, level := p.here(), binaryLevels[operator.Type]
		p.Next()
		readOnLine(left, pos.Line)
		switch level {
		case levelOr, levelAnd:
			left = joinLogical(pos, level == levelOr, left, p.operation(level+1, depth))
		case levelConcat:
			left = joinConcat(pos, left, p.operation(level, depth))
		default:
			binary := &Binary{Pos: pos, Operator: Operator(operator.Value), Left: left}
			binary.Right = p.operation(min(level+1, levelPower), depth)
			if level == levelComparison {
				binary.Pos.Line = p.previous().Line
			}
			left = binary
		}
	}
	return left
}

func joinLogical(pos Pos, isOr bool, left, right Expr) Expr {
	if chain, ok := left.(*Logical); ok && chain.IsOr == isOr {
		chain.Operands = append(chain.Operands, right)
		return chain
	}
	return &Logical{Pos: pos, IsOr: isOr, Operands: []Expr{left, right}}
}

func joinConcat(pos Pos, left, right Expr) Expr {
	inner := right
	for paren, ok := inner.(*Paren); ok; paren, ok = inner.(*Paren) {
		inner = paren.Inner
	}
	if chain, ok := inner.(*Concat); ok {
		chain.Operands = slices.Insert(chain.Operands, 0, left)
		return chain
	}
	return &Concat{Pos: pos, Operands: []Expr{left, right}}
}

func (p parser) operand(depth int) Expr {
	pos := p.here()
	switch p.Peek().Type {
	case tokenNumber:
		value, _ := number.Parse(p.Next().Value)
		return &Literal{Pos: pos, Kind: NumberLiteral, Number: value}
	case tokenString:
		return &Literal{Pos: pos, Kind: StringLiteral, Text: stringContent(p.Next().Value)}
	case tokenNil:
		return p.keywordLiteral(NilLiteral)
	case tokenFalse:
		return p.keywordLiteral(FalseLiteral)
	case tokenTrue:
		return p.keywordLiteral(TrueLiteral)
	case tokenEllipsis:
		p.Next()
		return &Vararg{Pos: pos}
	case tokenOpenBrace:
		return p.table(depth)
	case tokenFunction:
		p.Next()
		pos.Line = p.here().Line
		function := production[Function](p, tokenFunction, pos.Line)
		function.Span = Span{First: pos, Last: p.previous()}
		return function
	case tokenNot, tokenMinus, tokenTilde, tokenHash:
		operator := Operator(p.Next().Value)
		return &Unary{Pos: pos, Operator: operator, Operand: p.operation(levelUnary, depth)}
	default:
		return p.suffixed(depth)
	}
}

func (p parser) keywordLiteral(kind LiteralKind) Expr {
	p.Next()
	return &Literal{Pos: p.previous(), Kind: kind}
}

func (p parser) primary(depth int) Expr {
	pos := p.here()
	switch {
	case p.is(tokenName):
		return &Name{Pos: pos, Text: p.Next().Value}
	case p.accept(tokenOpenParen):
		inner := p.expression(depth)
		p.expectCloser(tokenCloseParen, tokenOpenParen, pos.Line)
		readOnLine(inner, p.previous().Line)
		return &Paren{Inner: inner}
	}
	p.fail("unexpected symbol")
	return &Literal{Pos: pos}
}

// suffixed parses a name or a parenthesis, and the fields, indexes and calls after it.
func (p parser) suffixed(depth int) Expr {
	e := p.primary(depth)
	for {
		switch p.Peek().Type {
		case tokenDot:
			p.Next()
			e = p.field(e)
		case tokenOpenBracket:
			index := &Index{Pos: p.here(), Object: e, Key: p.bracketed(depth)}
			index.Pos.Line = p.previous().Line
			e = index
		case tokenColon:
			p.Next()
			method := p.nameAsString()
			readOnLine(e, method.Pos.Line)
			e = &Call{Pos: p.here(), Callee: e, Method: method, Arguments: p.arguments(depth)}
		case tokenOpenParen, tokenOpenBrace, tokenString:
			e = &Call{Pos: p.here(), Callee: e, Arguments: p.arguments(depth)}
		default:
			return e
		}
	}
}

func (p parser) nameAsString() *Literal {
	pos, text := p.name()
	return &Literal{Pos: pos, Kind: StringLiteral, Text: text}
}

func (p parser) field(object Expr) Expr {
	key := p.nameAsString()
	return &Index{Pos: key.Pos, Object: object, Key: key}
}

func (p parser) bracketed(depth int) Expr {
	p.Next()
	key := p.expression(depth)
	p.expect(tokenCloseBracket)
	return key
}

func (p parser) arguments(depth int) []Expr {
	if p.is(tokenString) || p.is(tokenOpenBrace) {
		return []Expr{p.operand(depth)}
	}
	line := p.here().Line
	if !p.accept(tokenOpenParen) {
		p.fail("function arguments expected")
		return nil
	}
	if p.accept(tokenCloseParen) {
		return nil
	}
	arguments := p.list(depth).Items
	p.expectCloser(tokenCloseParen, tokenOpenParen, line)
	readOnLine(arguments[len(arguments)-1], p.previous().Line)
	return arguments
}

func (p parser) list(depth int) List {
	list := List{First: p.here()}
	for {
		item := p.expression(depth)
		if list.Items = append(list.Items, item); len(list.Items) > maxListLength {
			p.fail("function or expression needs too many registers")
		}
		if !p.accept(tokenComma) {
			return list
		}
		readOnLine(item, p.previous().Line)
	}
}

func (p parser) table(depth int) Expr {
	table := &Table{Span: Span{First: p.here()}}
	p.Next()
	for more := true; more && !p.is(tokenCloseBrace); {
		field := Field{Key: p.fieldKey(depth), Value: p.expression(depth), Pos: p.previous()}
		table.Fields = append(table.Fields, field)
		more = p.accept(tokenComma) || p.accept(tokenSemicolon)
		if field.Key != nil {
			continue
		}
		if p.is(tokenCloseBrace) {
			readOnLine(field.Value, p.here().Line)
		} else {
			readOnLine(field.Value, p.previous().Line)
		}
	}
	p.expectCloser(tokenCloseBrace, tokenOpenBrace, table.First.Line)
	table.Last = p.previous()
	return table
}

// fieldKey parses "name =" or "[key] =", and returns nil before a positional item.
func (p parser) fieldKey(depth int) Expr {
	var key Expr
	switch {
	case p.is(tokenOpenBracket):
		key = p.bracketed(depth)
	case p.is(tokenName) && p.ahead(1).Type == tokenAssign:
		key = p.nameAsString()
	default:
		return nil
	}
	p.expect(tokenAssign)
	return key
}
