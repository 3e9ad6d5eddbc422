package frontend

import "fmt"

func (p *parser) mainFunction() *Function {
	main := &Function{Parameters: Parameters{IsVararg: true}, Body: p.block()}
	main.Last = p.previous
	if !p.is(tokenEOF) {
		p.fail("<eof> expected")
	}
	return main
}

func (p *parser) block() Block {
	opener, start := p.previous, p.statementLists.Len()
	for !p.atBlockEnd() {
		if p.accept(tokenSemicolon) {
			continue
		}
		first, isReturn := p.token.pos, p.is(tokenReturn)
		statement := p.statement()
		*statement.Extent() = p.spanFrom(first)
		p.statementLists.Add(statement)
		if isReturn {
			p.accept(tokenSemicolon)
			break
		}
	}
	return Block{Span: p.spanFrom(opener), Statements: p.statementLists.Close(start)}
}

func (p *parser) spanFrom(first Pos) Span { return Span{First: first, Last: p.previous} }

func (p *parser) statement() Statement {
	switch kind, first := p.token.kind, p.token.pos; kind {
	case tokenLocal:
		if p.ahead(1).kind == tokenFunction {
			return p.localFunction()
		}
		return p.local()
	case tokenIf:
		statement := production[If](p, kind, first.Line)
		for _, clause := range statement.Clauses {
			readOnLine(clause.Condition, clause.Body.First.Line)
		}
		return statement
	case tokenReturn:
		return p.returnStatement()
	case tokenFor:
		return p.forStatement()
	case tokenFunction:
		statement := production[FunctionStatement](p, kind, first.Line)
		statement.Function.Span = p.spanFrom(first)
		return statement
	case tokenWhile:
		return production[While](p, kind, first.Line)
	case tokenRepeat:
		return production[Repeat](p, kind, first.Line)
	case tokenDo:
		return production[Do](p, kind, first.Line)
	case tokenBreak:
		p.advance()
		return &Break{}
	case tokenGoto:
		return production[Goto](p, kind, first.Line)
	case tokenDoubleColon:
		return production[Label](p, kind, first.Line)
	default:
		return p.expressionStatement()
	}
}

func (p *parser) localFunction() Statement {
	first := p.ahead(1).pos
	first.Line = p.ahead(3).pos.Line // that of the parameters
	statement := production[LocalFunction](p, tokenFunction, first.Line)
	statement.Function.Span = p.spanFrom(first)
	return statement
}

// local parses "local" Name [Attribute] {"," Name [Attribute]} ["=" List].
func (p *parser) local() Statement {
	p.advance()
	statement, start, closes := p.locals.New(), p.bindingLists.Len(), false
	for more := true; more; more = p.accept(tokenComma) {
		binding := p.addBinding()
		if binding.Attribute = p.attribute(); binding.Attribute == Close {
			if closes {
				p.stop("multiple to-be-closed variables in local list")
			}
			closes = true
		}
	}
	statement.Variables = p.bindingLists.Close(start)
	if p.accept(tokenAssign) {
		statement.Values = p.list(0)
	}
	return statement
}

func (p *parser) attribute() Attribute {
	if !p.accept(tokenLess) {
		return NoAttribute
	}
	_, name := p.name()
	p.expect(tokenGreater)
	switch name {
	case "const":
		return Const
	case "close":
		return Close
	}
	p.stop(fmt.Sprintf("unknown attribute '%s'", name))
	return NoAttribute
}

func (p *parser) returnStatement() Statement {
	p.advance()
	statement := p.returns.New()
	if !p.atBlockEnd() && !p.is(tokenSemicolon) {
		statement.Values = p.list(0)
	}
	return statement
}

func (p *parser) forStatement() Statement {
	switch line := p.token.pos.Line; p.ahead(2).kind {
	case tokenAssign:
		return production[NumericFor](p, tokenFor, line)
	case tokenIn, tokenComma:
		return production[GenericFor](p, tokenFor, line)
	default:
		p.advance()
		p.name()
		p.fail("'=' or 'in' expected")
		return &Do{}
	}
}

// expressionStatement parses an assignment or a call. Both start with an
// expression of any length, so no fixed lookahead tells them apart.
func (p *parser) expressionStatement() Statement {
	target := p.suffixed(0)
	if !p.is(tokenAssign) && !p.is(tokenComma) {
		if call, ok := target.(*Call); ok {
			return p.callings.Put(CallStatement{Call: call})
		}
		p.fail("syntax error")
	}
	statement, start := p.assignments.New(), p.expressionLists.Len()
	for count := 1; ; count++ {
		p.expressionLists.Add(target)
		if !isAssignable(target) {
			p.fail("syntax error")
		}
		if count > maxNesting {
			p.stop(tooDeep)
		}
		if !p.accept(tokenComma) {
			break
		}
		target = p.suffixed(0)
	}
	statement.Targets = p.expressionLists.Close(start)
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

func (p *parser) values() List { return List{First: p.here(), Items: p.list(0)} }

func (p *parser) binding() Binding {
	pos, name := p.name()
	return Binding{Pos: pos, Name: name}
}

// addBinding reads a new variable into the open list of them.
func (p *parser) addBinding() *Binding {
	binding := p.bindings.New()
	binding.Pos, binding.Name = p.name()
	p.bindingLists.Add(binding)
	return binding
}

// loopVariables parses Name {"," Name}.
func (p *parser) loopVariables() Names {
	start := p.bindingLists.Len()
	for more := true; more; more = p.accept(tokenComma) {
		p.addBinding()
	}
	return Names{p.bindingLists.Close(start)}
}

// parameters parses "(" [Name {"," Name} ["," "..."] | "..."] ")".
func (p *parser) parameters() Parameters {
	p.expect(tokenOpenParen)
	start, isVararg := p.bindingLists.Len(), false
	for more := !p.is(tokenCloseParen); more; more = !isVararg && p.accept(tokenComma) {
		switch {
		case p.is(tokenName):
			p.addBinding()
		case p.accept(tokenEllipsis):
			isVararg = true
		default:
			p.fail("<name> or '...' expected")
		}
	}
	p.expect(tokenCloseParen)
	return Parameters{Bindings: p.bindingLists.Close(start), IsVararg: isVararg}
}

// functionName parses Name {"." Name} [":" Name].
func (p *parser) functionName() FunctionName {
	name := FunctionName{Target: p.variable()}
	for p.accept(tokenDot) {
		name.Target = p.field(name.Target)
	}
	if name.IsMethod = p.accept(tokenColon); name.IsMethod {
		name.Target = p.field(name.Target)
	}
	return name
}
