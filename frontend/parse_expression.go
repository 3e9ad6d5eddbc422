package frontend

import "slices"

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

var binaryLevels = [tokenKindCount]int{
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

func (p *parser) expression(depth int) Expr { return p.operation(levelOr, depth) }

// operation parses an expression whose operators are at the given level or tighter.
func (p *parser) operation(loosest, depth int) Expr {
	if depth++; depth > maxNesting {
		p.stop(tooDeep)
	}
	left := p.operand(depth)
	for level := binaryLevels[p.token.kind]; level >= loosest; level = binaryLevels[p.token.kind] {
		pos, operator := p.here(), Operator(p.take())
		readOnLine(left, pos.Line)
		switch level {
		case levelOr, levelAnd:
			left = p.joinLogical(pos, level == levelOr, left, p.operation(level+1, depth))
		case levelConcat:
			left = p.joinConcat(pos, left, p.operation(level, depth))
		default:
			binary := p.binaries.Put(Binary{Pos: pos, Operator: operator, Left: left})
			binary.Right = p.operation(min(level+1, levelPower), depth)
			if level == levelComparison {
				binary.Pos.Line = p.previous.Line
			}
			left = binary
		}
	}
	return left
}

func (p *parser) joinLogical(pos Pos, isOr bool, left, right Expr) Expr {
	if chain, ok := left.(*Logical); ok && chain.IsOr == isOr {
		chain.Operands = append(chain.Operands, right)
		return chain
	}
	return &Logical{Pos: pos, IsOr: isOr, Operands: p.expressionLists.List(left, right)}
}

func (p *parser) joinConcat(pos Pos, left, right Expr) Expr {
	inner := right
	for paren, ok := inner.(*Paren); ok; paren, ok = inner.(*Paren) {
		inner = paren.Inner
	}
	if chain, ok := inner.(*Concat); ok {
		chain.Operands = slices.Insert(chain.Operands, 0, left)
		return chain
	}
	return &Concat{Pos: pos, Operands: p.expressionLists.List(left, right)}
}

func (p *parser) operand(depth int) Expr {
	pos := p.here()
	switch kind := p.token.kind; kind {
	case tokenNumber, tokenString:
		return p.literal(kind, p.take())
	case tokenNil:
		p.advance()
		return nilLiteral
	case tokenFalse:
		p.advance()
		return falseLiteral
	case tokenTrue:
		p.advance()
		return trueLiteral
	case tokenEllipsis:
		p.advance()
		return &Vararg{Pos: pos}
	case tokenOpenBrace:
		return p.table(depth)
	case tokenFunction:
		p.advance()
		pos.Line = p.here().Line
		function := production[Function](p, tokenFunction, pos.Line)
		function.Span = p.spanFrom(pos)
		return function
	case tokenNot, tokenMinus, tokenTilde, tokenHash:
		operator := Operator(p.take())
		return &Unary{Pos: pos, Operator: operator, Operand: p.operation(levelUnary, depth)}
	default:
		return p.suffixed(depth)
	}
}

func (p *parser) variable() *Name {
	name := p.names.New()
	name.Pos, name.Text = p.name()
	return name
}

func (p *parser) primary(depth int) Expr {
	pos := p.here()
	switch {
	case p.is(tokenName):
		return p.variable()
	case p.accept(tokenOpenParen):
		inner := p.expression(depth)
		p.expectCloser(tokenCloseParen, tokenOpenParen, pos.Line)
		readOnLine(inner, p.previous.Line)
		return &Paren{Inner: inner}
	}
	p.fail("unexpected symbol")
	return nilLiteral
}

// suffixed parses a name or a parenthesis, and the fields, indexes and calls after it.
func (p *parser) suffixed(depth int) Expr {
	e := p.primary(depth)
	for {
		switch p.token.kind {
		case tokenDot:
			p.advance()
			e = p.field(e)
		case tokenOpenBracket:
			index := p.indexes.Put(Index{Pos: p.here(), Object: e, Key: p.bracketed(depth)})
			index.Pos.Line = p.previous.Line
			e = index
		case tokenColon:
			p.advance()
			pos, method := p.name()
			readOnLine(e, pos.Line)
			e = p.calls.Put(Call{Pos: p.here(), Callee: e, Method: method, MethodPos: pos, Arguments: p.arguments(depth)})
		case tokenOpenParen, tokenOpenBrace, tokenString:
			e = p.calls.Put(Call{Pos: p.here(), Callee: e, Arguments: p.arguments(depth)})
		default:
			return e
		}
	}
}

func (p *parser) field(object Expr) Expr {
	pos, key := p.name()
	return p.indexes.Put(Index{Pos: pos, Object: object, Key: p.literal(tokenName, key)})
}

func (p *parser) bracketed(depth int) Expr {
	p.advance()
	key := p.expression(depth)
	p.expect(tokenCloseBracket)
	return key
}

func (p *parser) arguments(depth int) []Expr {
	if p.is(tokenString) || p.is(tokenOpenBrace) {
		return p.expressionLists.List(p.operand(depth))
	}
	line := p.here().Line
	if !p.accept(tokenOpenParen) {
		p.fail("function arguments expected")
		return nil
	}
	if p.accept(tokenCloseParen) {
		return nil
	}
	arguments := p.list(depth)
	p.expectCloser(tokenCloseParen, tokenOpenParen, line)
	readOnLine(arguments[len(arguments)-1], p.previous.Line)
	return arguments
}

// list parses one or more expressions with commas between them.
func (p *parser) list(depth int) []Expr {
	start := p.expressionLists.Len()
	for count := 1; ; count++ {
		item := p.expression(depth)
		if p.expressionLists.Add(item); count > maxListLength {
			p.fail("function or expression needs too many registers")
		}
		if !p.accept(tokenComma) {
			return p.expressionLists.Close(start)
		}
		readOnLine(item, p.previous.Line)
	}
}

func (p *parser) table(depth int) Expr {
	first, start := p.here(), p.fieldLists.Len()
	p.advance()
	for more := true; more && !p.is(tokenCloseBrace); {
		field := Field{Key: p.fieldKey(depth), Value: p.expression(depth)}
		field.Pos = p.previous
		p.fieldLists.Add(field)
		more = p.accept(tokenComma) || p.accept(tokenSemicolon)
		if field.Key != nil {
			continue
		}
		if p.is(tokenCloseBrace) {
			readOnLine(field.Value, p.here().Line)
		} else {
			readOnLine(field.Value, p.previous.Line)
		}
	}
	p.expectCloser(tokenCloseBrace, tokenOpenBrace, first.Line)
	return p.tables.Put(Table{Span: p.spanFrom(first), Fields: p.fieldLists.Close(start)})
}

// fieldKey parses "name =" or "[key] =", and returns nil before a positional item.
func (p *parser) fieldKey(depth int) Expr {
	var key Expr
	switch {
	case p.is(tokenOpenBracket):
		key = p.bracketed(depth)
	case p.is(tokenName) && p.ahead(1).kind == tokenAssign:
		key = p.literal(tokenName, p.take())
	default:
		return nil
	}
	p.expect(tokenAssign)
	return key
}
