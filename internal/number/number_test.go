package number

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", " \t12\n": "12", "-7": "-7", "+7": "7", "0x10": "16", "-0XfF": "-255", "010": "10", //nolint:gocritic // the spaces are under test
		"9223372036854775807": "9223372036854775807", "-9223372036854775808": "-9223372036854775808",
		"9223372036854775808": "9.2233720368548e+18", "0xffffffffffffffff": "-1", "0x10000000000000001": "1",
		"1.": "1.0", ".5": "0.5", "1e2": "100.0", "1E+2": "100.0", "25e-1": "2.5", "-0.0": "-0.0",
		"0x.8": "0.5", "0xA.8p1": "21.0", "0x1p-1": "0.5", "0x1e": "30", "1e999": "inf", "-1e999": "-inf",
		"1e15": "1e+15", "1e14": "1e+14", "12345678901234.0": "12345678901234.0", "0.00001": "1e-05",
	} {
		if got, ok := Parse(text); !ok || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, ok, want)
		}
	}
	for _, text := range []string{
		"", " ", "-", ".", "e1", "1e", "1e+", "0x", "0x.", "0xp1", "0x1p", "1p1", "1 2", "- 1", "--1",
		"1_000", "0x_1", "inf", "nan", "Infinity", "1f", "1\x00", "0b1", "1..2",
	} {
		if got, ok := Parse(text); ok {
			t.Errorf("Parse(%q) = %v; want a refusal", text, got)
		}
	}
}

var (
	edgeIntegers = []int64{math.MinInt64, math.MinInt64 + 1, -1<<53 - 1, -7, -2, -1, 0, 1, 2, 7, 1<<53 + 1, math.MaxInt64}
	edgeFloats   = []float64{math.Inf(-1), -0x1p64, -0x1p63, -0x1p53, -7.5, -1, 0, 0.5, 7, 0x1p53, 0x1p63 - 1024, 0x1p63, math.Inf(1)}
)

func TestMixedComparisonsAreExact(t *testing.T) {
	compare := func(i int64, f float64) [5]bool {
		return [...]bool{IntLessFloat(i, f), IntLessEqualFloat(i, f), IntEqualsFloat(i, f), FloatLessEqualInt(f, i), FloatLessInt(f, i)}
	}
	for _, i := range edgeIntegers {
		for _, f := range edgeFloats {
			order := new(big.Float).SetInt64(i).Cmp(big.NewFloat(f))
			if got, want := compare(i, f), [...]bool{order < 0, order <= 0, order == 0, order >= 0, order > 0}; got != want {
				t.Errorf("%d against %g: got %v, want %v", i, f, got, want)
			}
		}
		if got := compare(i, math.NaN()); got != [5]bool{} {
			t.Errorf("%d against NaN: got %v", i, got)
		}
	}
}

func TestDivisionRoundsDown(t *testing.T) {
	for _, a := range edgeIntegers {
		for _, b := range edgeIntegers {
			if b == 0 {
				continue
			}
			exact := new(big.Rat).SetFrac(big.NewInt(a), big.NewInt(b))
			floor := new(big.Int).Div(exact.Num(), exact.Denom())
			want := int64(floor.And(floor, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
			if FloorDiv(a, b) != want || Mod(a, b) != a-want*b {
				t.Errorf("%d by %d gives %d and %d; want quotient %d", a, b, FloorDiv(a, b), Mod(a, b), want)
			}
		}
	}
}

func TestFloatMod(t *testing.T) {
	for _, c := range []struct {
		a, b float64
		want string
	}{
		{5.5, 2, "1.5"}, {-5.5, 2, "0.5"}, {5.5, -2, "-0.5"}, {-6, 3, "-0.0"}, {-7, 3, "2.0"}, {1, 0, NaNText},
		{-1, math.Inf(1), "inf"}, {1, math.Inf(1), "1.0"}, {-0x1p63, -1, "-0.0"},
	} {
		if got := FormatFloat(FloatMod(c.a, c.b)); got != c.want {
			t.Errorf("%g %% %g = %s, want %s", c.a, c.b, got, c.want)
		}
	}
}

func TestFmodIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		b := math.Ldexp(random.NormFloat64(), random.IntN(2100)-1074)
		nearMultiple := math.Nextafter(b*float64(random.Int64()>>random.IntN(64)), random.NormFloat64()*b*1e30)
		for _, a := range []float64{nearMultiple, -nearMultiple, math.Ldexp(b*random.Float64(), random.IntN(70))} {
			if got, want := Fmod(a, b), math.Mod(a, b); math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Fatalf("fmod(%x, %x) = %x, want %x", a, b, got, want)
			}
		}
	}
}

func TestShifts(t *testing.T) {
	for _, c := range [][4]int64{ // value, count, left, right
		{6, 1, 12, 3}, {6, -1, 3, 12}, {-1, 63, math.MinInt64, 1}, {-1, 64, 0, 0}, {-1, -64, 0, 0}, {-1, math.MinInt64, 0, 0},
	} {
		if got := [4]int64{c[0], c[1], ShiftLeft(c[0], c[1]), ShiftRight(c[0], c[1])}; got != c {
			t.Errorf("got %v, want %v", got, c)
		}
	}
}

// FuzzParse checks that what parses prints as a numeral of the same type, and of the same value to 14 digits.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"12", " -0x1.8p3 ", "1e308", ".5", "9223372036854775808"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, ok := Parse(text)
		if IsNumeral(text) && !ok {
			t.Fatalf("%q is a numeral but does not parse", text)
		}
		if !ok || math.IsInf(n.Float, 0) {
			return
		}
		if again, ok := Parse(n.String()); !ok || again.IsFloat != n.IsFloat || again.String() != n.String() {
			t.Errorf("%q prints as %s, which parses as %v, %v", text, n, again, ok)
		}
	})
}
