package stdlib

import (
	"math"
	"strings"
	"time"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/strftime"
)

// C counts years from 1900 in 32 bits, which bounds the dates that both modes accept.
const yearBase = 1900

// greenwich is UTC under the name that C gives it.
var greenwich = time.FixedZone("GMT", 0)

func fitsInC(value, base int64) bool {
	return value >= math.MinInt32+base && value <= math.MaxInt32+base
}

func osDifftime(t *machine.Thread) int {
	later, earlier := t.CheckInt(1), t.CheckInt(2)
	if later < earlier {
		return result(t, machine.Float(-float64(uint64(earlier-later))))
	}
	return result(t, machine.Float(float64(uint64(later-earlier))))
}

func osDate(t *machine.Thread) int {
	format, universal := strings.CutPrefix(t.OptString(1, "%c"), "!")
	seconds := t.OptInt(2, time.Now().Unix())
	moment := time.Unix(seconds, 0)
	if universal {
		moment = moment.In(greenwich)
	}
	const farthest = 1 << 60 // Go's calendar is right up to here
	if seconds < -farthest || seconds > farthest || !fitsInC(int64(moment.Year()), yearBase) {
		t.Errorf("date result cannot be represented in this installation")
	}
	if format == "*t" {
		t.Push(t.NewTable(0, 9).Value())
		storeDate(t, t.Arg(t.ArgCount()), moment)
		return 1
	}
	out := newBuilder(t)
	for {
		literal, rest, found := strings.Cut(format, "%")
		if out.add(literal); !found {
			return result(t, out.finish())
		}
		t.Work(1)
		out.reserve(strftime.MaxConversionLength)
		var length int
		if out.bytes, length = strftime.AppendConversion(out.bytes, rest, moment); length == 0 {
			t.ArgError(1, "invalid conversion specifier '%"+beforeZero(rest)+"'")
		}
		format = rest[length:]
	}
}

func storeDate(t *machine.Thread, date machine.Value, moment time.Time) {
	set := func(name string, value int) { t.SetIndex(date, t.String(name), integer(value)) }
	year, month, day := moment.Date()
	hour, minute, second := moment.Clock()
	set("year", year)
	set("month", int(month))
	set("day", day)
	set("hour", hour)
	set("min", minute)
	set("sec", second)
	set("yday", moment.YearDay())
	set("wday", int(moment.Weekday())+1)
	t.SetIndex(date, t.String("isdst"), machine.Bool(moment.IsDST()))
}

// dateField reads a field of the first argument. A negative fallback makes it required.
func dateField(t *machine.Thread, name string, fallback int, base int64) int {
	value := t.Index(t.Arg(1), t.String(name))
	field, ok := value.ToInteger()
	switch {
	case value.IsNil() && fallback >= 0:
		return fallback
	case value.IsNil():
		t.Errorf("field '%s' missing in date table", name)
	case !ok:
		t.Errorf("field '%s' is not an integer", name)
	case !fitsInC(field, base):
		t.Errorf("field '%s' is out-of-bound", name)
	}
	return int(field)
}

func osTime(t *machine.Thread) int {
	if t.Arg(1).IsNil() {
		return result(t, machine.Int(time.Now().Unix()))
	}
	date := t.CheckTable(1).Value()
	moment := time.Date(dateField(t, "year", -1, yearBase), time.Month(dateField(t, "month", -1, 1)), dateField(t, "day", -1, 0),
		dateField(t, "hour", 12, 0), dateField(t, "min", 0, 0), dateField(t, "sec", 0, 0), 0, time.UTC)
	moment = localTime(moment.Unix(), t.Index(date, t.String("isdst")))
	representable := fitsInC(int64(moment.Year()), yearBase)
	if representable {
		storeDate(t, date, moment)
	}
	if !representable || moment.Unix() == -1 { // C's mktime reports failure as -1
		t.Errorf("time result cannot be represented in this installation")
	}
	return result(t, machine.Int(moment.Unix()))
}

// localTime returns the moment when local clocks show a reading, given in seconds.
// Where the clocks change, the offset before the change counts. If isDST is not
// nil, it says whether the reading is in summer time, whatever the season.
func localTime(reading int64, isDST machine.Value) time.Time {
	const hour, day = 3600, 24 * 3600
	offsetAt := func(seconds int64) int64 {
		_, offset := time.Unix(seconds, 0).Zone()
		return int64(offset)
	}
	before, after := offsetAt(reading-day), offsetAt(reading+day)
	offset := before
	if offsetAt(reading-before) != before && offsetAt(reading-after) == after {
		offset = after
	}
	if isDST.IsNil() {
		return time.Unix(reading-offset, 0)
	}
	for distance := int64(0); distance <= 365*day; distance += 7 * day {
		for _, nearby := range [...]int64{reading - offset - distance, reading - offset + distance} {
			if time.Unix(nearby, 0).IsDST() == isDST.Truthy() {
				return time.Unix(reading-offsetAt(nearby), 0)
			}
		}
	}
	if isDST.Truthy() {
		return time.Unix(reading-offset-hour, 0)
	}
	return time.Unix(reading-offset+hour, 0)
}
