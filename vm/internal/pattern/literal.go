package pattern

var suffixes = byteSet{1<<'*' | 1<<'+' | 1<<'-' | 1<<'?'}

// addLiteral adds to the bytes that wait. Joining copies them, so a long run becomes several steps.
func (c *compiler) addLiteral(text string) {
	const longestJoined = 64
	if len(c.literal) > longestJoined {
		c.flush()
	}
	c.literal += text
}

// plainRun returns how many bytes at the start of the rest are ordinary, and have no suffix.
func (c *compiler) plainRun() int {
	length := 0
	for length < len(c.rest) && c.rest[length] != ')' && !specials.has(c.rest[length]) {
		length++
	}
	if length > 0 && length < len(c.rest) && suffixes.has(c.rest[length]) {
		length--
	}
	return length
}

// flush makes a step of the bytes that wait.
func (c *compiler) flush() {
	if c.literal != "" {
		op := opLiteral
		if len(c.literal) == 1 {
			op = opOne
		}
		c.steps = append(c.steps, step{op: op, set: singleton(c.literal[0]), text: c.literal})
		c.literal = ""
	}
}
