package libm

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

// Each line of the file is a function, its arguments, and the result of the GNU C library.
func TestResultsEqualTheCLibrarys(t *testing.T) {
	unary := map[string]func(float64) float64{
		"exp": Exp, "log": Log, "log2": Log2, "log10": Log10, "sin": Sin, "cos": Cos, "tan": Tan,
		"asin": Asin, "acos": Acos, "sinh": Sinh, "cosh": Cosh, "tanh": Tanh,
	}
	binary := map[string]func(x, y float64) float64{"pow": Pow, "atan2": Atan2}
	content, err := os.ReadFile("testdata/glibc.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		fields := strings.Fields(line)
		numbers := make([]float64, len(fields)-1)
		for i := range numbers {
			if numbers[i], err = strconv.ParseFloat(fields[i+1], 64); err != nil {
				t.Fatal(err)
			}
		}
		var got float64
		if len(numbers) == 2 {
			got = unary[fields[0]](numbers[0])
		} else {
			got = binary[fields[0]](numbers[0], numbers[1])
		}
		want := numbers[len(numbers)-1]
		if same := math.Float64bits(got) == math.Float64bits(want) || (math.IsNaN(got) && math.IsNaN(want)); !same {
			t.Errorf("%s: got %x", strings.TrimSpace(line), got)
		}
	}
}
