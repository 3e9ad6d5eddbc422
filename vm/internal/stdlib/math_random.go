package stdlib

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// generator is Blackman and Vigna's xoshiro256**, used as docs/determinism.md lays down.
type generator struct{ a, b, c, d uint64 }

func newGenerator() *generator {
	g := new(generator)
	g.seed(rand.Int64(), rand.Int64())
	return g
}

func (g *generator) seed(x, y int64) {
	*g = generator{uint64(x), 0xff, uint64(y), 0}
	for range 16 {
		g.next()
	}
}

func (g *generator) next() uint64 {
	a, b, c, d := g.a, g.b, g.c^g.a, g.d^g.b
	*g = generator{a ^ d, b ^ c, c ^ b<<17, bits.RotateLeft64(d, 45)}
	return bits.RotateLeft64(b*5, 7) * 9
}

func (g *generator) float() machine.Value {
	return machine.Float(float64(int64(g.next()>>11)) * 0x1p-53)
}

// between returns a uniform integer from low to high, given a first output.
func (g *generator) between(output uint64, low, high int64) machine.Value {
	span := uint64(high - low)
	mask := uint64(math.MaxUint64) >> bits.LeadingZeros64(span)
	for output&mask > span {
		output = g.next()
	}
	return machine.Int(low + int64(output&mask))
}

func (g *generator) random(t *machine.Thread) int {
	if t.ArgCount() == 0 {
		return result(t, g.float())
	}
	output := g.next() // a call that fails uses one up too
	var low, high int64
	switch t.ArgCount() {
	case 1:
		if low, high = 1, t.CheckInt(1); high == 0 {
			return result(t, machine.Int(int64(output)))
		}
	case 2:
		low, high = t.CheckInt(1), t.CheckInt(2)
	default:
		t.Errorf("wrong number of arguments")
	}
	checkArg(t, low <= high, 1, "interval is empty")
	return result(t, g.between(output, low, high))
}

func (g *generator) quickRandom(_ *machine.Thread, args []machine.Value) machine.Value {
	switch {
	case len(args) == 0:
		return g.float()
	case len(args) == 1 && args[0].IsInt() && args[0].Int() > 0:
		return g.between(g.next(), 1, args[0].Int())
	case len(args) == 2 && args[0].IsInt() && args[1].IsInt() && args[0].Int() <= args[1].Int():
		return g.between(g.next(), args[0].Int(), args[1].Int())
	}
	return machine.Declined
}

func (g *generator) randomseed(t *machine.Thread) int {
	x, y := rand.Int64(), rand.Int64()
	if t.ArgCount() > 0 {
		x, y = t.CheckInt(1), t.OptInt(2, 0)
	}
	g.seed(x, y)
	return t.Return(machine.Int(x), machine.Int(y))
}
