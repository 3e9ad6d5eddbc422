package machine

// Next is Lua's next, and IpairsStep the iterator that ipairs returns. A generic for does their work itself.
var (
	Next       = &Native{Name: "next", Call: next, intrinsic: intrinsicNext}
	IpairsStep = &Native{Call: ipairsStep, intrinsic: intrinsicIpairs}
)

func next(t *Thread) int {
	key, value, valid := t.CheckTable(1).Next(t.Arg(2))
	if !valid {
		t.fail("invalid key to 'next'")
	}
	if key.IsNil() {
		return t.Return(key)
	}
	return t.Return(key, value)
}

func ipairsStep(t *Thread) int {
	key := Int(t.CheckInt(2) + 1)
	value := t.Index(t.Arg(1), key)
	if value.IsNil() {
		return t.Return(value)
	}
	return t.Return(key, value)
}
