package pattern

// optimise records what lets a matcher skip attempts that must fail. A pattern
// that could nest too deeply is left alone: a skipped attempt might have raised that error.
func (c *compiler) optimise() {
	if c.nesting >= maxNesting {
		return
	}
	var next *byteSet // what the steps after the current one need as their first byte
	certain := false  // those steps cannot fail
	for i := len(c.steps) - 1; i >= 0; i-- {
		s := &c.steps[i]
		s.next = next
		if s.op == opGreedy && (certain || (next != nil && !s.set.overlaps(next))) {
			s.op = opPossessive
		}
		switch {
		case s.op == opOpen || s.op == opClose || s.op == opPosition:
		case s.op == opAccept:
			certain = true
		case s.op == opEnd:
			next, certain = nil, false
		case s.required || s.op == opLiteral || s.op == opOne || s.op == opBalanced:
			next, certain, c.prefix = &s.set, false, s.text
			if s.op == opBalanced {
				c.prefix = s.text[:1]
			}
		default:
			next, c.prefix = nil, ""
			certain = certain && s.op != opFrontier && s.op != opRepeat
		}
	}
	c.first = next
}
