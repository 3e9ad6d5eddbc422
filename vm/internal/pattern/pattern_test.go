package pattern

import (
	"fmt"
	"strings"
	"testing"
)

// reused is what each test compiles into, so that remains of an earlier pattern would show.
var reused Pattern

func compiled(source string) *Pattern {
	reused.Compile(source)
	return &reused
}

// describe returns the span and captures of the first match, "none", or the error.
func describe(m *Matcher, p *Pattern, subject string) string {
	match, found, err := m.Find(p, subject, 0, -1)
	if err != nil {
		return err.Error()
	} else if !found {
		return "none"
	}
	text := fmt.Sprintf("%d-%d", match.Start, match.End)
	for i := range p.Captures() {
		switch span, isPosition, err := m.Capture(i); {
		case err != nil:
			return err.Error()
		case isPosition:
			text += fmt.Sprintf(" @%d", span.Start)
		default:
			text += " " + subject[span.Start:span.End]
		}
	}
	return text
}

var cases = []struct{ source, subject, want string }{
	{"", "abc", "0-0"},
	{"b+", "abbc", "1-3"},
	{"^b", "abc", "none"},
	{"c$", "cac", "2-3"},
	{"$a", "$a", "0-2"},
	{"a*ab", "aaab", "0-4"},
	{"a-b", "xaab", "1-4"},
	{"a?a", "a", "0-1"},
	{"(%w+)=(%w*)", " key=", "1-5 key "},
	{"()(a(b))()", "cab", "1-3 @1 ab b @3"},
	{"^%s*(.-)%s*$", "  a b ", "0-6 a b"},
	{"(['\"]).-%1", `x"a'b"`, `1-6 "`},
	{"%b()", "((a)(b)", "1-4"},
	{"%f[%w]%w+%f[%W]", " ab", "1-3"},
	{"[]-]+", "a]-]", "1-4"},
	{"[^%d%s]", "1 \xff", "2-3"},
	{"[a-c-e]+", "d-eb", "1-4"},
	{"%", "a", "malformed pattern (ends with '%')"},
	{"b[", "a", "none"},
	{"b[", "b", "malformed pattern (missing ']')"},
	{"(a", "a", "unfinished capture"},
	{"a)", "a", "invalid pattern capture"},
	{"(a%1)", "aa", "invalid capture index %1"},
	{"%fa", "a", "missing '[' after '%f' in pattern"},
	{strings.Repeat("()", maxCaptures+1), "", "too many captures"},
	{strings.Repeat("a?", maxNesting-1), strings.Repeat("a", 300), "0-199"},
	{strings.Repeat("a?", maxNesting), strings.Repeat("a", 300), "pattern too complex"},
}

func TestFind(t *testing.T) {
	m := &Matcher{Report: func(int) {}}
	for _, c := range cases {
		if got := describe(m, compiled(c.source), c.subject); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.source, c.subject, got, c.want)
		}
	}
}

type outOfWork struct{}

// limited is describe with a bound on the work, and reports whether that was enough.
func limited(p *Pattern, subject string, work int) (description string, finished bool) {
	defer func() {
		if problem := recover(); problem != nil && problem != (outOfWork{}) {
			panic(problem)
		}
	}()
	return describe(&Matcher{Report: func(done int) {
		if work -= done; work < 0 {
			panic(outOfWork{})
		}
	}}, p, subject), true
}

func TestExponentialSearchReportsItsWork(t *testing.T) {
	for _, repetition := range []string{"a*", "a-", "a?"} {
		if _, finished := limited(compiled(strings.Repeat(repetition, 60)+"b"), strings.Repeat("a", 60), 1e5); finished {
			t.Errorf("%s: the search was not stopped", repetition)
		}
	}
}

func FuzzOptimisingKeepsTheResult(f *testing.F) {
	for _, c := range cases {
		f.Add(c.source, c.subject)
	}
	f.Fuzz(func(t *testing.T, source, subject string) {
		want, plainFinished := limited(new(Pattern).translate(source).Pattern, subject, 1e5)
		got, finished := limited(compiled(source), subject, 1e5)
		if plainFinished && finished && got != want {
			t.Errorf("%q in %q: got %q, and %q without optimising", source, subject, got, want)
		}
	})
}
