package stdlib

import (
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/pattern"
)

// searcher is one state's pattern matching. A match is read out before any Lua code runs, so one matcher serves all.
type searcher struct {
	matcher  pattern.Matcher
	thread   *machine.Thread // the one that is searching
	patterns patternCache
}

func newSearcher() *searcher {
	s := &searcher{}
	s.matcher.Report = func(work int) { s.thread.Work(work) }
	return s
}

func (s *searcher) next(t *machine.Thread, p *pattern.Pattern, subject string, from, notEnd int) (pattern.Span, bool) {
	s.thread = t
	match, found, err := s.matcher.Find(p, subject, from, notEnd)
	s.thread = nil
	raise(t, err)
	return match, found
}

// capture returns one capture of the last match, where a pattern without any has the whole match as its first.
func (s *searcher) capture(t *machine.Thread, p *pattern.Pattern, subject string, match pattern.Span, index int) machine.Value {
	if index > 0 || p.Captures() > 0 {
		span, isPosition, err := s.matcher.Capture(index)
		raise(t, err)
		if isPosition {
			return integer(span.Start + 1)
		}
		match = span
	}
	return t.String(subject[match.Start:match.End])
}

func (s *searcher) pushCaptures(t *machine.Thread, p *pattern.Pattern, subject string, match pattern.Span, count int) int {
	for index := range count {
		t.Push(s.capture(t, p, subject, match, index))
	}
	return count
}

// checkPattern returns the second argument as a string, and pays for compiling it whether or not that is needed.
func checkPattern(t *machine.Thread) machine.Value {
	source := t.Arg(2)
	if !source.IsString() {
		source = t.String(t.CheckString(2))
	}
	t.Work(len(source.Str()) / valuesPerStep)
	return source
}

func searchArguments(t *machine.Thread) (subject string, source machine.Value, from int) {
	subject, source = t.CheckString(1), checkPattern(t)
	return subject, source, startOffset(t.OptInt(3, 1), len(subject))
}

func (s *searcher) find(t *machine.Thread) int {
	subject, source, from := searchArguments(t)
	if from > len(subject) {
		return result(t, machine.Value{})
	}
	if t.Arg(4).Truthy() || pattern.IsPlain(source.Str()) {
		return findPlain(t, subject, source.Str(), from)
	}
	p := s.patterns.borrow(t, source)
	match, found := s.next(t, p, subject, from, -1)
	if !found {
		return result(t, machine.Value{})
	}
	t.Push(integer(match.Start + 1))
	t.Push(integer(match.End))
	return 2 + s.pushCaptures(t, p, subject, match, p.Captures())
}

func findPlain(t *machine.Thread, subject, text string, from int) int {
	skipped := strings.Index(subject[from:], text)
	if skipped < 0 {
		t.Work((len(subject) - from) / bytesPerStep)
		return result(t, machine.Value{})
	}
	t.Work((skipped + len(text)) / bytesPerStep)
	t.Push(integer(from + skipped + 1))
	t.Push(integer(from + skipped + len(text)))
	return 2
}

func (s *searcher) match(t *machine.Thread) int {
	subject, source, from := searchArguments(t)
	p := s.patterns.borrow(t, source)
	match, found := s.next(t, p, subject, from, -1)
	if !found {
		return result(t, machine.Value{})
	}
	return s.pushCaptures(t, p, subject, match, max(p.Captures(), 1))
}

func (s *searcher) gmatch(t *machine.Thread) int {
	subject, source, from := searchArguments(t)
	if strings.HasPrefix(source.Str(), "^") {
		source = t.String("%" + source.Str()) // an anchor would end the iteration, so it stands for itself
	}
	p, lastEnd := s.patterns.keep(t, source), -1
	iterate := func(t *machine.Thread) int {
		match, found := s.next(t, p, subject, from, lastEnd)
		if !found {
			return 0
		}
		from, lastEnd = match.End, match.End
		return s.pushCaptures(t, p, subject, match, max(p.Captures(), 1))
	}
	return result(t, NewClosure(t, iterate, p.Size(), t.Arg(1), t.Arg(2)))
}
