package pattern

import (
	"errors"
	"strings"
)

// What run returns in place of a position.
const (
	noMatch = -1
	faulted = -2
)

// reportInterval is how much work gathers before a matcher reports it in mid-search.
const reportInterval = 1 << 12

var (
	errTooComplex = errors.New("pattern too complex")
	errUnfinished = errors.New("unfinished capture")
)

// Span is the bytes from Start up to End of a subject, counted from 0.
type Span struct{ Start, End int }

// Matcher searches, and holds the captures of its last match.
type Matcher struct {
	// Report is told of the work done, in attempts and bytes visited. Matching
	// can take exponential time, so Report may panic to abandon it.
	Report func(work int)

	pattern  *Pattern
	subject  string
	work     int
	fault    error
	captures [maxCaptures]Span
}

// Find returns the first match that starts at or after from. A match that ends at
// notEnd is passed over, which keeps a series of searches from stalling; -1 allows all.
func (m *Matcher) Find(p *Pattern, subject string, from, notEnd int) (match Span, found bool, err error) {
	m.pattern, m.subject = p, subject
	for start := from; start <= len(subject); start++ {
		if p.first != nil && !p.anchored {
			skipped := p.distanceToCandidate(subject[start:])
			m.work += skipped
			if start += skipped; start == len(subject) {
				break
			}
		}
		end := m.run(0, start, 1)
		if end == faulted {
			err = m.fault
			break
		}
		if end != noMatch && end != notEnd {
			match, found = Span{start, end}, true
			break
		}
		if p.anchored {
			break
		}
	}
	m.subject = ""
	if m.work >= reportInterval {
		m.report()
	}
	return match, found, err
}

// distanceToCandidate returns the first position where a match may start, or the length of text.
func (p *Pattern) distanceToCandidate(text string) int {
	if p.prefix == "" {
		return p.first.index(text)
	}
	if index := strings.Index(text, p.prefix); index >= 0 {
		return index
	}
	return len(text)
}

// Capture returns capture index (from 0) of the last match. Only Start is set for a position.
func (m *Matcher) Capture(index int) (span Span, isPosition bool, err error) {
	switch p := m.pattern; {
	case index >= p.captures:
		return span, false, badCaptureIndex(index + 1)
	case p.open&(1<<index) != 0:
		return span, false, errUnfinished
	default:
		return m.captures[index], p.positions&(1<<index) != 0, nil
	}
}

func (m *Matcher) report() {
	work := m.work
	m.work = 0
	m.Report(work)
}

func (m *Matcher) fail(err error) int {
	m.fault = err
	return faulted
}

// run matches the steps from index on at position, and returns where the match ends.
func (m *Matcher) run(index, position, nesting int) int {
	steps, subject := m.pattern.steps, m.subject
	if m.work >= reportInterval {
		m.report()
	}
	for ; nesting <= maxNesting; index++ {
		m.work++
		s := &steps[index]
		switch s.op {
		case opLiteral:
			m.work += len(s.text)
			if !strings.HasPrefix(subject[position:], s.text) {
				return noMatch
			}
			position += len(s.text)
		case opOne:
			if !s.set.hasAt(subject, position) {
				return noMatch
			}
			position++
		case opOptional:
			if s.set.hasAt(subject, position) {
				if end := m.run(index+1, position+1, nesting+1); end != noMatch {
					return end
				}
			}
		case opGreedy, opPossessive:
			count := s.set.span(subject[position:])
			m.work += count
			switch {
			case count == 0 && s.required:
				return noMatch
			case count > 0 && s.op == opGreedy:
				return m.longest(index, position, position+count, nesting+1)
			}
			position += count
		case opLazy:
			if s.set.hasAt(subject, position) {
				return m.shortest(index, position, nesting+1)
			}
		case opOpen, opPosition:
			m.captures[s.capture%maxCaptures].Start = position
			nesting++
		case opClose:
			m.captures[s.capture%maxCaptures].End = position
			nesting++
		case opAccept:
			return position
		default:
			if position = m.uncommon(s, position); position < 0 {
				return position
			}
		}
	}
	return m.fail(errTooComplex)
}

func (s *byteSet) hasAt(text string, position int) bool {
	return uint(position) < uint(len(text)) && s.has(text[position])
}

// longest ends the repetition at index as late as the remaining steps allow.
func (m *Matcher) longest(index, start, position, nesting int) int {
	s := &m.pattern.steps[index]
	if s.required {
		start++
	}
	for ; position >= start; position-- {
		if s.next == nil || s.next.hasAt(m.subject, position) {
			if end := m.run(index+1, position, nesting); end != noMatch {
				return end
			}
		}
	}
	return noMatch
}

// shortest ends the repetition at index as early as the remaining steps allow.
func (m *Matcher) shortest(index, position, nesting int) int {
	s, subject := &m.pattern.steps[index], m.subject
	for {
		if s.next != nil {
			start := position
			for position < len(subject) && !s.next.has(subject[position]) && s.set.has(subject[position]) {
				position++
			}
			m.work += position - start
		}
		if end := m.run(index+1, position, nesting); end != noMatch {
			return end
		}
		if !s.set.hasAt(subject, position) {
			return noMatch
		}
		position++
	}
}

// uncommon runs one of the steps that stay out of the main loop, and returns the next position.
func (m *Matcher) uncommon(s *step, position int) int {
	subject := m.subject
	switch s.op {
	case opBalanced:
		return m.balanced(s.text[0], s.text[1], position)
	case opFrontier:
		if !s.set.has(byteOrZero(subject, position-1)) && s.set.has(byteOrZero(subject, position)) {
			return position
		}
	case opRepeat:
		span := m.captures[s.capture]
		m.work += span.End - span.Start
		if strings.HasPrefix(subject[position:], subject[span.Start:span.End]) {
			return position + span.End - span.Start
		}
	case opEnd:
		if position == len(subject) {
			return position
		}
	default:
		return m.fail(m.pattern.fault)
	}
	return noMatch
}

func byteOrZero(text string, position int) byte {
	if uint(position) < uint(len(text)) {
		return text[position]
	}
	return 0
}

func (m *Matcher) balanced(opener, closer byte, start int) int {
	subject := m.subject
	if start == len(subject) || subject[start] != opener {
		return noMatch
	}
	depth := 1
	for position := start + 1; position < len(subject); position++ {
		switch subject[position] {
		case closer:
			if depth--; depth == 0 {
				m.work += position - start
				return position + 1
			}
		case opener:
			depth++
		}
	}
	m.work += len(subject) - start
	return noMatch
}
