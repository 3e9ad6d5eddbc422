package printf

import (
	"math"
	"strings"
	"testing"
)

// The expected texts are those of the GNU C library.
var integers = []struct {
	format string
	value  int64
	want   string
}{
	{"5d", -42, "  -42"},
	{"-5d", 42, "42   "},
	{"+05d", 42, "+0042"},
	{"05.3d", 7, "  007"},
	{".0d", 0, ""},
	{"#x", 255, "0xff"},
	{"#X", 0, "0"},
	{"#o", 8, "010"},
	{"x", -1, "ffffffffffffffff"},
	{"d", -9223372036854775808, "-9223372036854775808"},
}

var floats = []struct {
	format string
	value  float64
	want   string
}{
	{"f", 0.5, "0.500000"},
	{".0f", 2.5, "2"},
	{"#.0f", 1.0, "1."},
	{"010.2f", -3.14159, "-000003.14"},
	{"e", 12345.678, "1.234568e+04"},
	{"#.0e", 5.0, "5.e+00"},
	{"g", 100000.0, "100000"},
	{"g", 1000000.0, "1e+06"},
	{"g", 1e-05, "1e-05"},
	{".0g", 25.0, "2e+01"},
	{"#g", 1.5, "1.50000"},
	{"G", 1e-10, "1E-10"},
	{".20g", 0.1, "0.10000000000000000555"},
	{"08f", math.Inf(1), "     inf"},
	{"+E", math.Inf(1), "+INF"},
	{"f", math.Copysign(0, -1), "-0.000000"},
	{"a", 1.0, "0x1p+0"},
	{"a", 0.1, "0x1.999999999999ap-4"},
	{".1a", 1.97, "0x2.0p+0"},
	{"A", 4.9406564584125e-324, "0X0.0000000000001P-1022"},
	{"012a", -1.5, "-0x0001.8p+0"},
}

func parse(format string) (Spec, error) {
	spec, _, err := Parse(format)
	if err == nil {
		err = spec.Check()
	}
	return spec, err
}

func TestConversions(t *testing.T) {
	for _, c := range integers {
		if spec, err := parse(c.format); err != nil || string(spec.AppendInteger([]byte("a"), c.value)) != "a"+c.want {
			t.Errorf("%%%s of %d is %q, %v; want %q", c.format, c.value, spec.AppendInteger(nil, c.value), err, c.want)
		}
	}
	for _, c := range floats {
		if spec, err := parse(c.format); err != nil || string(spec.AppendFloat([]byte("a"), c.value)) != "a"+c.want {
			t.Errorf("%%%s of %g is %q, %v; want %q", c.format, c.value, spec.AppendFloat(nil, c.value), err, c.want)
		}
	}
}

func TestBadSpecifications(t *testing.T) {
	for _, format := range []string{"", "y", "100d", ".100f", "#d", "0s", "5q", "1-d", strings.Repeat("0", 30) + "d"} {
		if _, err := parse(format); err == nil {
			t.Errorf("%%%s was accepted", format)
		}
	}
}

func TestQuoting(t *testing.T) {
	const text, want = "a\"\n\r1\x00\xff", "\"a\\\"\\\n\\0131\\0\xff\""
	if got := string(AppendQuoted(nil, text)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Callers reserve memory by these bounds.
func FuzzLengthsStayInBounds(f *testing.F) {
	f.Add("+#99.99f", int64(math.MinInt64), -math.MaxFloat64)
	for i, c := range floats {
		f.Add(c.format, int64(0), c.value)
		f.Add(integers[i%len(integers)].format, int64(-i), 0.0)
	}
	f.Fuzz(func(t *testing.T, format string, integer int64, float float64) {
		if quoted := AppendQuoted(nil, format); len(quoted) > QuotedLength(format) {
			t.Errorf("%s passes its bound", quoted)
		}
		spec, err := parse(format)
		var out []byte
		switch {
		case err != nil:
			return
		case strings.IndexByte("diuoxX", spec.Verb) >= 0:
			out = spec.AppendInteger(nil, integer)
		case strings.IndexByte("aAeEfgG", spec.Verb) >= 0:
			out = spec.AppendFloat(nil, float)
		default:
			out = spec.AppendText(nil, "text")
		}
		if len(out) > MaxNumberLength || len(out) < spec.width {
			t.Errorf("%%%s gives %d bytes", format, len(out))
		}
	})
}
