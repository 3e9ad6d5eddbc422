package stdlib

import (
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/pattern"
)

// substitution is a call of gsub in progress.
type substitution struct {
	*searcher
	out     builder
	pattern *pattern.Pattern
	subject string
	copied  int // the subject up to here is dealt with
}

func (s *searcher) gsub(t *machine.Thread) int {
	subject, source, replacement := t.CheckString(1), checkPattern(t), t.Arg(3)
	limit := t.OptInt(4, int64(len(subject))+1)
	template, isText := replacement.ToText()
	if !isText && !replacement.IsFunction() && !replacement.IsTable() {
		t.TypeError(3, "string/function/table")
	}
	job := substitution{searcher: s, out: newBuilder(t), pattern: s.patterns.keep(t, source), subject: subject}
	count, changed := int64(0), false
	for from, lastEnd := 0, -1; count < limit && (count == 0 || !job.pattern.Anchored()); count++ {
		match, found := s.next(t, job.pattern, subject, from, lastEnd)
		if !found {
			break
		}
		from, lastEnd = match.End, match.End
		if isText {
			job.expand(template, match)
			changed = true
		} else if job.lookUp(replacement, match) {
			changed = true
		}
	}
	if !changed && t.Arg(1).IsString() {
		job.out.discard()
		return t.Return(t.Arg(1), machine.Int(count))
	}
	job.out.add(subject[job.copied:])
	return t.Return(job.out.finish(), machine.Int(count))
}

// skip copies what precedes a match, and leaves the match out.
func (job *substitution) skip(match pattern.Span) {
	job.out.add(job.subject[job.copied:match.Start])
	job.copied = match.End
}

// expand replaces a match by a template, in which %0 to %9 stand for captures.
func (job *substitution) expand(template string, match pattern.Span) {
	job.skip(match)
	for {
		escape := strings.IndexByte(template, '%')
		if escape < 0 {
			job.out.add(template)
			return
		}
		job.out.add(template[:escape])
		var code byte
		if escape+1 < len(template) {
			code = template[escape+1]
		}
		job.addEscape(code, match)
		template = template[escape+2:]
	}
}

func (job *substitution) addEscape(code byte, match pattern.Span) {
	t := job.out.t
	t.Work(1)
	switch {
	case code == '%':
		job.out.add("%")
	case code < '0' || code > '9':
		t.Errorf("invalid use of '%%' in replacement string")
	case code == '0' || (code == '1' && job.pattern.Captures() == 0):
		job.out.add(job.subject[match.Start:match.End])
	default:
		span, isPosition, err := job.matcher.Capture(int(code - '1'))
		raise(t, err)
		if isPosition {
			job.out.addValue(integer(span.Start + 1))
		} else {
			job.out.add(job.subject[span.Start:span.End])
		}
	}
}

// lookUp replaces a match by what a function or table gives for it, unless that is false or nil.
func (job *substitution) lookUp(replacement machine.Value, match pattern.Span) bool {
	t := job.out.t
	var value machine.Value
	job.out.hold()
	switch count := job.pattern.Captures(); {
	case replacement.IsTable():
		value = t.Index(replacement, job.capture(t, job.pattern, job.subject, match, 0))
	case count <= 1:
		value = t.Call1(replacement, job.capture(t, job.pattern, job.subject, match, 0))
	default:
		t.Push(replacement)
		t.Call(job.pushCaptures(t, job.pattern, job.subject, match, count), 1)
		value = t.Pop()
	}
	if job.out.release(); !value.Truthy() {
		return false
	}
	job.skip(match)
	if !job.out.addValue(value) {
		t.Errorf("invalid replacement value (a %s)", value.TypeName())
	}
	return true
}
