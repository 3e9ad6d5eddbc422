package slab

import (
	"slices"
	"testing"
)

func TestListsDoNotOverlap(t *testing.T) {
	var numbers Slab[int]
	var lists [][]int
	for length := range maxBlock {
		lists = append(lists, numbers.List(slices.Repeat([]int{length}, length)...))
		_ = append(lists[length/2], -1)
		*numbers.New() = -1
	}
	for length, list := range lists {
		if !slices.Equal(list, slices.Repeat([]int{length}, length)) {
			t.Fatalf("the list of length %d holds %v", length, list)
		}
	}
}

func TestReuseGivesTheSameMemoryZeroed(t *testing.T) {
	var numbers Slab[int]
	first := numbers.Put(1)
	Reuse(&numbers)
	if again := numbers.New(); again != first || *again != 0 {
		t.Errorf("got %d at %p, want 0 at %p", *again, again, first)
	}
}

func TestListsNest(t *testing.T) {
	var lists Lists[int]
	outer := lists.Len()
	lists.Add(1)
	inner := lists.Len()
	lists.Add(2)
	closed := lists.Close(inner)
	lists.Add(3)
	if got := slices.Concat(closed, lists.Close(outer)); !slices.Equal(got, []int{2, 1, 3}) {
		t.Errorf("got %v", got)
	}
}
