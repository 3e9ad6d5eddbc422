package machine

import "testing"

func TestRegularKeysSpreadOverTheBuckets(t *testing.T) {
	for name, key := range map[string]func(i int64) Value{
		"halves":        func(i int64) Value { return Float(float64(i) + 0.5) },
		"high bits":     func(i int64) Value { return Int(i << 48) },
		"a common tail": func(i int64) Value { return Text(string([]byte{byte(i), byte(i >> 8)}) + "-tail") },
	} {
		const count = 4000
		table := NewState().main.NewTable(0, 0)
		for i := range int64(count) {
			table.Set(key(i), Int(i))
		}
		homes := map[uint32]bool{}
		for _, key := range table.shape.keys {
			homes[table.shape.home(key.bits)] = true
		}
		if len(homes) < count/2 {
			t.Errorf("%s: %d keys start at only %d buckets", name, count, len(homes))
		}
	}
}
