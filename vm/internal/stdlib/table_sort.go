package stdlib

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
)

func tableSort(t *machine.Thread) int {
	items, length := checkMutableSequence(t)
	if length <= 1 {
		return 0
	}
	checkArg(t, length < math.MaxInt32, 1, "array too big")
	s := sorter{sequence: items, order: t.Arg(2)}
	if !s.order.IsNil() {
		t.CheckFunction(2)
	} else if sortUnobserved(t, items.list()) {
		return 0
	}
	s.sort(1, length, 0)
	return 0
}

// sortUnobserved sorts a list by the fastest means, if no program could tell how.
func sortUnobserved(t *machine.Thread, list []machine.Value) bool {
	all := func(test func(machine.Value) bool) bool {
		return len(list) > 0 && !slices.ContainsFunc(list, func(item machine.Value) bool { return !test(item) })
	}
	t.Work(len(list) * bits.Len(uint(len(list))))
	switch {
	case all(machine.Value.IsInt):
		sortUnboxed(t, list, machine.Value.Int, machine.Int)
	case all(isOrdinaryFloat):
		sortUnboxed(t, list, machine.Value.Float, machine.Float)
	case all(func(item machine.Value) bool { return item.IsString() && len(item.Str()) <= longestUncounted }):
		slices.SortFunc(list, func(a, b machine.Value) int { return strings.Compare(a.Str(), b.Str()) })
	default:
		return false
	}
	return true
}

// isOrdinaryFloat excludes NaN, which has no order, and -0.0, which can be told from an equal item.
func isOrdinaryFloat(item machine.Value) bool {
	return item.IsFloat() && !math.IsNaN(item.Float()) && math.Float64bits(item.Float()) != 1<<63
}

func sortUnboxed[T int64 | float64](t *machine.Thread, list []machine.Value, unbox func(machine.Value) T, box func(T) machine.Value) {
	t.Reserve(8 * len(list))
	numbers := make([]T, len(list))
	for i, item := range list {
		numbers[i] = unbox(item)
	}
	slices.Sort(numbers)
	for i, item := range numbers {
		list[i] = box(item)
	}
}

// sorter makes exactly the comparisons that docs/determinism.md lays down. The
// order function may change the table, so every item is fetched when it is needed.
type sorter struct {
	sequence
	order machine.Value
}

func (s *sorter) less(a, b machine.Value) bool {
	s.t.Work(1)
	if s.order.IsNil() {
		return s.t.Less(a, b)
	}
	return s.t.Call1(s.order, a, b).Truthy()
}

// swap stores the items a and b, which were read from i and j, in each other's place.
func (s *sorter) swap(i, j int64, a, b machine.Value) {
	s.set(i, b)
	s.set(j, a)
}

// arrange puts two items in order, and reports whether they were not.
func (s *sorter) arrange(i, j int64) bool {
	a, b := s.get(i), s.get(j)
	reversed := s.less(b, a)
	if reversed {
		s.swap(i, j, a, b)
	}
	return reversed
}

func (s *sorter) sort(low, high int64, seed uint32) {
	for low < high {
		if s.arrange(low, high); high-low == 1 {
			return
		}
		middle := (low + high) / 2
		if quarter := (high - low) / 4; high-low >= 100 && seed != 0 {
			middle = low + quarter + int64(seed)%(2*quarter)
		}
		if !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low == 2 {
			return
		}
		split := s.partition(low, middle, high)
		sorted := min(split-low, high-split)
		if split-low < high-split {
			s.sort(low, split-1, seed)
			low = split + 1
		} else {
			s.sort(split+1, high, seed)
			high = split - 1
		}
		if (high-low)/128 > sorted {
			seed = seed*1664525 + 1013904223
		}
	}
}

// partition moves the item at middle to its final place, which it returns.
func (s *sorter) partition(low, middle, high int64) int64 {
	pivot := s.get(middle)
	s.swap(middle, high-1, pivot, s.get(high-1))
	for i, j := low+1, high-2; ; i, j = i+1, j-1 {
		left := s.get(i)
		for ; s.less(left, pivot); left = s.get(i) {
			s.checkOrder(i != high-1)
			i++
		}
		right := s.get(j)
		for ; s.less(pivot, right); right = s.get(j) {
			s.checkOrder(j >= i)
			j--
		}
		if j < i {
			s.swap(high-1, i, pivot, left)
			return i
		}
		s.swap(i, j, left, right)
	}
}

func (s *sorter) checkOrder(consistent bool) {
	if !consistent {
		s.t.Errorf("invalid order function for sorting")
	}
}
