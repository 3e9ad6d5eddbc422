package frontend

func (r *resolver) expressions(list []Expr) {
	for i, e := range list {
		list[i] = r.expression(e)
	}
}

// expression resolves and folds e, and returns what replaces it. Nil stays nil.
func (r *resolver) expression(e Expr) Expr {
	base := len(r.spine)
	for left := Left(e); left != nil; left = Left(e) {
		r.spine = append(r.spine, e)
		e = left
	}
	e = r.leaf(e)
	for len(r.spine) > base {
		link := r.spine[len(r.spine)-1]
		r.spine = r.spine[:len(r.spine)-1]
		left := e
		switch e = link; link := link.(type) {
		case *Index:
			link.Object, link.Key = left, r.expression(link.Key)
		case *Call:
			link.Callee = left
			r.expressions(link.Arguments)
		case *Binary:
			link.Left, link.Right = left, r.expression(link.Right)
			e = foldBinary(link)
		}
	}
	return e
}

// leaf resolves an expression that has no Left.
func (r *resolver) leaf(e Expr) Expr {
	switch e := e.(type) {
	case *Name:
		return r.name(e)
	case *Vararg:
		if !r.function.node.Parameters.IsVararg {
			r.report(e.Pos, e.Pos, "cannot use '...' outside a vararg function near '...'")
		}
	case *Paren:
		e.Inner = r.expression(e.Inner)
		if literal, ok := e.Inner.(*Literal); ok {
			return literal
		}
	case *Unary:
		e.Operand = r.expression(e.Operand)
		return foldUnary(e)
	case *Logical:
		r.expressions(e.Operands)
		return foldLogical(e)
	case *Concat:
		r.expressions(e.Operands)
	case *Function:
		r.functionBody(e)
	case *Table:
		for i := range e.Fields {
			field := &e.Fields[i]
			field.Key, field.Value = r.expression(field.Key), r.expression(field.Value)
			if key, ok := field.Key.(*Literal); ok {
				nameFunction(field.Value, key)
			}
		}
	}
	return e
}

func (r *resolver) name(name *Name) Expr {
	if v := r.visible[name.Text]; v != nil {
		return r.bind(name, v, name.Pos)
	}
	env := r.visible[EnvName]
	if env.use == nil {
		env.use = &Name{Pos: name.Pos, Text: EnvName}
	}
	return r.indexes.Put(Index{Pos: name.Pos, Object: r.bind(env.use, env, name.Pos), Key: r.literal(tokenName, name.Text)})
}

func (r *resolver) bind(name *Name, v *variable, at Pos) Expr {
	if v.Constant != nil {
		return v.Constant
	}
	r.reach(v, r.function, at)
	name.Binding = v.Binding
	return name
}
