package frontend

import "slices"

// The names of variables that the source does not declare.
const (
	EnvName      = "_ENV"
	ForStateName = "(for state)"
)

// How many hidden variables each kind of loop counts against maxLocals.
const (
	numericForState = 3
	genericForState = 4
)

func (r *resolver) run(chunk *Chunk, nodes *nodes) *fault {
	if r.visible == nil {
		r.visible = map[string]*variable{}
	}
	clear(r.visible)
	r.nodes, r.source, r.function, r.count, r.clock = nodes, chunk.Text, r.functions.New(), 0, 0
	chunk.Env = r.bindings.Put(Binding{Name: EnvName})
	r.declare(chunk.Env)
	r.functionBody(chunk.Main)
	chunk.Bindings = r.count
	return r.fault
}

func (r *resolver) functionBody(node *Function) {
	function, outer := r.functions.New(), r.function
	function.node, function.parent = node, outer
	// The outer function's stacks stand still meanwhile, so this one's go on in their spare room.
	function.active, function.blocks = spare(outer.active), spare(outer.blocks)
	r.function = function
	mark := r.openBlock()
	r.checkRoom(0, node.Parameters.Bindings...)
	r.declare(node.Parameters.Bindings...)
	r.statements(&node.Body)
	r.closeBlock(mark)
	r.checkGotos(node)
	for _, v := range function.captured {
		v.reach = function.parent
	}
	r.function = function.parent
}

// spare returns the room after a stack's items, or new room if little is left.
func spare[T any](stack []T) []T {
	const least, fresh = 4, 32
	if cap(stack)-len(stack) < least {
		return make([]T, 0, fresh)
	}
	return stack[len(stack):]
}

func (r *resolver) block(block *Block) {
	mark := r.openBlock()
	r.statements(block)
	r.closeBlock(mark)
}

// statements resolves a block's content. Variables declared before it, such as parameters, outlast its labels.
func (r *resolver) statements(block *Block) {
	level := len(r.function.active)
	for rest := block.Statements; len(rest) > 0; {
		if _, ok := rest[0].(*Label); ok {
			rest = rest[r.defineLabels(rest, level):]
			continue
		}
		r.statement(rest[0])
		rest = rest[1:]
	}
}

func (r *resolver) statement(statement Statement) {
	switch s := statement.(type) {
	case *Local:
		r.local(s)
	case *Assignment:
		r.assignment(s)
	case *CallStatement:
		r.expression(s.Call)
	case *If:
		for i := range s.Clauses {
			s.Clauses[i].Condition = r.expression(s.Clauses[i].Condition)
			r.block(&s.Clauses[i].Body)
		}
		r.block(&s.Else)
	case *Return:
		r.expressions(s.Values)
	case *LocalFunction:
		s.Variable.Function, s.Function.Name = &s.Function, s.Variable.Name
		r.checkRoom(0, &s.Variable)
		r.declare(&s.Variable)
		r.functionBody(&s.Function)
	case *FunctionStatement:
		r.functionStatement(s)
	case *Do:
		r.block(&s.Body)
	case *Goto:
		r.jump(s)
	case *Break:
		if len(r.function.loops) == 0 {
			r.jump(&Goto{Span: s.Span, Name: breakLabel})
		}
	default:
		r.loop(statement)
	}
}

func (r *resolver) loop(statement Statement) {
	function, mark := r.function, r.openBlock()
	begin := func() { function.loops = append(function.loops, r.tick()) }
	switch s := statement.(type) {
	case *While:
		begin()
		s.Condition = r.expression(s.Condition)
		r.statements(&s.Body)
	case *Repeat:
		begin()
		r.statements(&s.Body)
		s.Condition = r.expression(s.Condition)
	case *NumericFor:
		r.checkRoom(numericForState, &s.Variable)
		s.Start, s.Limit, s.Step = r.expression(s.Start), r.expression(s.Limit), r.expression(s.Step)
		begin()
		r.forBody(numericForState, &s.Body, &s.Variable)
	case *GenericFor:
		r.checkRoom(genericForState, s.Variables.Bindings...)
		r.expressions(s.Values.Items)
		begin()
		r.forBody(genericForState, &s.Body, s.Variables.Bindings...)
	}
	function.loops = function.loops[:len(function.loops)-1]
	r.closeBlock(mark)
}

func (r *resolver) forBody(hidden int, body *Block, variables ...*Binding) {
	for range hidden {
		r.declare(r.bindings.Put(Binding{Name: ForStateName}))
	}
	r.declare(variables...)
	r.statements(body)
}

func (r *resolver) local(s *Local) {
	bindings, values := s.Variables, s.Values
	r.checkRoom(0, bindings...)
	r.expressions(values)
	for i := range min(len(bindings), len(values)) {
		if function, ok := values[i].(*Function); ok {
			function.Name = bindings[i].Name
		}
	}
	if last := len(bindings) - 1; len(values) == len(bindings) && bindings[last].Attribute == Const {
		bindings[last].Constant, _ = values[last].(*Literal)
	}
	r.declare(bindings...)
}

func (r *resolver) assignment(s *Assignment) {
	for i, target := range s.Targets {
		if name, ok := target.(*Name); ok {
			r.checkWritable(name, name.Pos, i == 0) // a name alone is no assignment
		}
		s.Targets[i] = r.expression(target)
	}
	r.expressions(s.Values)
	for i, target := range s.Targets {
		r.store(target)
		if i < len(s.Values) {
			nameFunction(s.Values[i], target)
		}
	}
}

func (r *resolver) functionStatement(s *FunctionStatement) {
	written := s.Name.Target
	s.Name.Target = r.expression(written)
	if parameters := &s.Function.Parameters; s.Name.IsMethod {
		parameters.Bindings = slices.Insert(parameters.Bindings, 0, &Binding{Name: "self", Pos: s.First})
	}
	r.functionBody(&s.Function)
	if name, ok := written.(*Name); ok {
		r.checkWritable(name, s.Last, !s.Function.hasEnd())
	}
	r.store(s.Name.Target)
	nameFunction(&s.Function, s.Name.Target)
}

// checkWritable reports a store to a constant, which PUC Lua finds at the token after end.
func (r *resolver) checkWritable(name *Name, end Pos, cutShort bool) {
	if v := r.visible[name.Text]; v != nil && v.Attribute != NoAttribute {
		r.reportAfter(name.Pos, end, cutShort, "attempt to assign to const variable '"+name.Text+"'")
	}
}

// nameFunction names a function after the end of the path where it is stored, as in "Account.withdraw".
func nameFunction(value, target Expr) {
	function, ok := value.(*Function)
	if !ok {
		return
	}
	function.Name = lastName(target)
	if owner := lastName(Left(target)); function.Name != "" && owner != "" && owner != EnvName {
		function.Name = owner + "." + function.Name
	}
}

func lastName(e Expr) string {
	if index, ok := e.(*Index); ok {
		e = index.Key
		if _, isLiteral := e.(*Literal); !isLiteral {
			return ""
		}
	}
	switch e := e.(type) {
	case *Name:
		return e.Text
	case *Literal:
		if isIdentifier(e.Text) {
			return e.Text
		}
	}
	return ""
}

func isIdentifier(text string) bool {
	for i := range len(text) {
		if !isLetter(text[i]) && (i == 0 || !isDigit(text[i])) {
			return false
		}
	}
	return true
}
