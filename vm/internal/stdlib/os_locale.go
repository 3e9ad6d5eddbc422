package stdlib

import (
	"cmp"
	"slices"
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// The categories of a locale, in the order in which the GNU C library lists them.
var categories = [...]string{
	"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES",
	"LC_PAPER", "LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
}

// A locale has a name for each category, or nothing for C. The only other is C.UTF-8,
// which Lua cannot tell from C but by its name.
type locale struct {
	host  *Host
	names [len(categories)]string
}

func (l *locale) setlocale(t *machine.Thread) int {
	wanted := beforeZero(t.OptString(1, ""))
	first, end := 0, len(categories)
	if option := t.CheckOption(2, "all", "all", "ctype", "numeric", "time", "collate", "monetary"); option > 0 {
		first, end = option-1, option
	}
	names := l.names
	for i := first; i < end && !t.Arg(1).IsNil(); i++ {
		var known bool
		if names[i], known = l.choose(categories[i], wanted, end-first > 1); !known {
			return result(t, machine.Value{})
		}
	}
	l.names = names
	if len(slices.Compact(slices.Clone(names[first:end]))) == 1 {
		return result(t, t.String(cmp.Or(names[first], "C")))
	}
	for i, name := range names {
		names[i] = categories[i] + "=" + cmp.Or(name, "C")
	}
	return result(t, t.String(strings.Join(names[:], ";")))
}

// choose returns the name that a request gives a category. Where the environment asks for another locale, that is C.
func (l *locale) choose(category, wanted string, mayBeList bool) (name string, known bool) {
	name = wanted
	if _, rest, isListed := strings.Cut(wanted, category+"="); isListed && mayBeList {
		name, _, _ = strings.Cut(rest, ";")
	} else if wanted == "" {
		name = cmp.Or(l.host.variable("LC_ALL"), l.host.variable(category), l.host.variable("LANG"))
	}
	if name == "C.UTF-8" || name == "C.utf8" {
		return name, true
	}
	return "", name == "C" || name == "POSIX" || wanted == ""
}
