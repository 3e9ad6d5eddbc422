// Package pattern matches Lua's string patterns.
//
// A pattern has no alternatives and no repeated groups, so it compiles to a
// flat list of steps that every successful match runs from first to last. Only
// a repetition has a choice, and only a choice recurses. Capture numbers are
// known when compiling, and a failed attempt has nothing to undo.
//
// Compiling never fails. A malformed part becomes a step that reports the
// error, because PUC Lua only complains about what a match reaches.
package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

const (
	maxCaptures = 32
	// maxNesting bounds the captures' ends and the non-empty repetitions on the way to a match.
	maxNesting = 200
)

// BytesPerSourceByte bounds the size of a compiled pattern.
const BytesPerSourceByte = int(unsafe.Sizeof(step{})) + 1

type operation uint8

const (
	opLiteral    operation = iota // text
	opOne                         // a member of set
	opOptional                    // set?
	opGreedy                      // set* or set+
	opPossessive                  // the same, where giving bytes back cannot help
	opLazy                        // set-
	opOpen                        // (
	opClose                       // )
	opPosition                    // ()
	opBalanced                    // %b, with the two delimiters in text
	opFrontier                    // %f
	opRepeat                      // %1 to %9
	opEnd                         // $
	opAccept
	opFail
)

type step struct {
	set      byteSet
	text     string
	next     *byteSet // for a repetition: what the following byte has to be, if that is known
	op       operation
	capture  uint8
	required bool // a repetition needs one member
}

// Pattern is a compiled pattern. Matchers do not change it.
type Pattern struct {
	steps     []step
	anchored  bool
	prefix    string   // every match starts with it
	first     *byteSet // every match starts with a member; nil if unknown
	captures  int
	open      uint32 // bit i: capture i is never closed
	positions uint32 // bit i: capture i is a position
	fault     error  // what opFail reports
}

var specials = byteSet{1<<'$' | 1<<'%' | 1<<'(' | 1<<'*' | 1<<'+' | 1<<'-' | 1<<'.' | 1<<'?', 1<<('['-64) | 1<<('^'-64)}

// IsPlain reports whether source has no special characters, so that it can be searched for as text.
func IsPlain(source string) bool { return specials.index(source) == len(source) }

// guessSteps allows for one step for each special character, one for text, and the last.
func guessSteps(source string) int {
	steps := 2
	for i := range len(source) {
		if specials.has(source[i]) {
			steps++
		}
	}
	return steps
}

// Compile makes p the translation of source, in the memory that it has. A leading '^' anchors it.
func (p *Pattern) Compile(source string) {
	c := p.translate(source)
	c.optimise()
}

func (p *Pattern) translate(source string) compiler {
	*p = Pattern{steps: slices.Grow(p.steps[:0], guessSteps(source))}
	c := compiler{Pattern: p}
	c.rest, c.anchored = strings.CutPrefix(source, "^")
	for c.rest != "" && c.fault == nil {
		c.element()
	}
	if c.fault != nil {
		c.emit(step{op: opFail})
	} else {
		c.emit(step{op: opAccept})
	}
	return c
}

// Size returns about how many bytes the pattern takes.
func (p *Pattern) Size() int { return int(unsafe.Sizeof(*p)) + cap(p.steps)*int(unsafe.Sizeof(step{})) }

// Anchored reports whether the pattern matches only where the search starts.
func (p *Pattern) Anchored() bool { return p.anchored }

// Captures returns the number of captures.
func (p *Pattern) Captures() int { return p.captures }

type compiler struct {
	*Pattern
	rest    string
	literal string // bytes that wait to become one step
	nesting int    // steps that may count towards maxNesting
}

func (c *compiler) emit(s step) {
	c.flush()
	c.steps = append(c.steps, s)
	if s.op >= opOptional && s.op <= opPosition {
		c.nesting++
	}
}

func (c *compiler) take(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

func (c *compiler) element() {
	switch length := c.plainRun(); {
	case length > 0:
		c.addLiteral(c.rest[:length])
		c.rest = c.rest[length:]
	case c.take("()"):
		c.startCapture(opPosition, &c.positions)
	case c.take("("):
		c.startCapture(opOpen, &c.open)
	case c.take(")"):
		c.closeCapture()
	case c.rest == "$":
		c.rest = ""
		c.emit(step{op: opEnd})
	case c.take("%b"):
		c.balanced()
	case c.take("%f"):
		c.frontier()
	case len(c.rest) > 1 && c.rest[0] == '%' && c.rest[1] >= '0' && c.rest[1] <= '9':
		c.backReference(int(c.rest[1] - '0'))
	default:
		c.repetition()
	}
}

func (c *compiler) startCapture(op operation, kind *uint32) {
	if c.captures == maxCaptures {
		c.fault = errors.New("too many captures")
		return
	}
	*kind |= 1 << c.captures
	c.emit(step{op: op, capture: uint8(c.captures)})
	c.captures++
}

func (c *compiler) closeCapture() {
	for i := c.captures - 1; i >= 0; i-- {
		if c.open&(1<<i) != 0 {
			c.open &^= 1 << i
			c.emit(step{op: opClose, capture: uint8(i)})
			return
		}
	}
	c.fault = errors.New("invalid pattern capture")
}

func (c *compiler) balanced() {
	if len(c.rest) < 2 {
		c.fault = errors.New("malformed pattern (missing arguments to '%b')")
		return
	}
	c.emit(step{op: opBalanced, set: singleton(c.rest[0]), text: c.rest[:2]})
	c.rest = c.rest[2:]
}

func (c *compiler) frontier() {
	if !c.take("[") {
		c.fault = errors.New("missing '[' after '%f' in pattern")
		return
	}
	if set := c.bracketed(); c.fault == nil {
		c.emit(step{op: opFrontier, set: set})
	}
}

func (c *compiler) backReference(number int) {
	c.rest = c.rest[2:]
	switch index := number - 1; {
	case index < 0 || index >= c.captures || c.open&(1<<index) != 0:
		c.fault = badCaptureIndex(number)
	case c.positions&(1<<index) != 0:
		c.emit(step{op: opOne}) // a position equals no text, and the empty set has no member
	default:
		c.emit(step{op: opRepeat, capture: uint8(index)})
	}
}

func badCaptureIndex(number int) error { return fmt.Errorf("invalid capture index %%%d", number) }

// repetition compiles a byte or class, and the suffix that may follow it.
func (c *compiler) repetition() {
	text := c.rest[:1]
	c.rest = c.rest[1:]
	set, isClass := singleton(text[0]), false
	switch text[0] {
	case '.':
		set, isClass = everyByte(), true
	case '[':
		set, isClass = c.bracketed(), true
	case '%':
		if c.rest == "" {
			c.fault = errors.New("malformed pattern (ends with '%')")
			break
		}
		text, c.rest = c.rest[:1], c.rest[1:]
		set, isClass = escapedSet(text[0])
	}
	switch {
	case c.fault != nil:
	case c.take("?"):
		c.emit(step{op: opOptional, set: set})
	case c.take("*"):
		c.emit(step{op: opGreedy, set: set})
	case c.take("+"):
		c.emit(step{op: opGreedy, set: set, required: true})
	case c.take("-"):
		c.emit(step{op: opLazy, set: set})
	case isClass:
		c.emit(step{op: opOne, set: set})
	default:
		c.addLiteral(text)
	}
}

// bracketed reads a set whose '[' has been taken.
func (c *compiler) bracketed() byteSet {
	negated := c.take("^")
	end := 0
	for end < len(c.rest) && (end == 0 || c.rest[end] != ']') {
		if c.rest[end] == '%' {
			end++
		}
		end++
	}
	if end >= len(c.rest) {
		c.fault = errors.New("malformed pattern (missing ']')")
		return byteSet{}
	}
	var set byteSet
	for i := 0; i < end; i++ {
		switch b := c.rest[i]; {
		case b == '%':
			i++
			members, _ := escapedSet(c.rest[i])
			set.addAll(members)
		case i+2 < end && c.rest[i+1] == '-':
			i += 2
			set.addRange(b, c.rest[i])
		default:
			set.add(b)
		}
	}
	c.rest = c.rest[end+1:]
	if negated {
		return set.complement()
	}
	return set
}
