// Package slab allocates many small objects of one type from a few blocks.
//
// A compiler makes millions of nodes that die together. Taking them from blocks
// spares the allocator and the collector a step for each. A block lives as long
// as any object in it, and blocks grow with use, so a small input stays cheap.
package slab

import "slices"

// The bounds on a block's length, in objects.
const minBlock, maxBlock = 4, 1024

// Slab hands out objects of one type. The zero value is ready for use.
type Slab[T any] struct {
	block []T // its length is what has been handed out, and the rest is zero
}

// New returns a zero object.
func (s *Slab[T]) New() *T {
	if len(s.block) == cap(s.block) {
		s.grow(1)
	}
	s.block = s.block[:len(s.block)+1]
	return &s.block[len(s.block)-1]
}

// Put returns a copy of an object.
func (s *Slab[T]) Put(object T) *T {
	place := s.New()
	*place = object
	return place
}

// Make returns zero objects without spare capacity, so appending to them is safe. It returns nil for none.
func (s *Slab[T]) Make(count int) []T {
	switch {
	case count == 0:
		return nil
	case count > maxBlock/4:
		return make([]T, count)
	case count > cap(s.block)-len(s.block):
		s.grow(count)
	}
	start := len(s.block)
	s.block = s.block[:start+count]
	return s.block[start : start+count : start+count]
}

// List returns a copy of the objects, as Make would.
func (s *Slab[T]) List(objects ...T) []T {
	list := s.Make(len(objects))
	for i := range list { // most lists are too short for copy to pay
		list[i] = objects[i]
	}
	return list
}

func (s *Slab[T]) grow(least int) {
	s.block = make([]T, 0, max(least, minBlock, min(2*cap(s.block), maxBlock)))
}

// Reuse lets slabs hand out their latest blocks again. Nothing that they gave may be used afterwards.
func Reuse(slabs ...interface{ reuse() }) {
	for _, slab := range slabs {
		slab.reuse()
	}
}

func (s *Slab[T]) reuse() {
	if len(s.block) > 0 {
		clear(s.block)
		s.block = s.block[:0]
	}
}

// Lists builds lists whose lengths are not known in advance. They may nest: the
// one that was opened last is closed first. The zero value is ready for use.
type Lists[T any] struct {
	Slab[T]
	open []T
}

// Len returns how many objects the open lists hold. A new list starts there.
func (l *Lists[T]) Len() int { return len(l.open) }

// Add appends to the innermost list.
func (l *Lists[T]) Add(object T) {
	if len(l.open) == cap(l.open) {
		l.open = slices.Grow(l.open, max(len(l.open), minBlock)) // append grows long lists by too little
	}
	l.open = append(l.open, object)
}

// Close ends the innermost list, given where it starts, and returns it.
func (l *Lists[T]) Close(start int) []T {
	list := l.List(l.open[start:]...)
	clear(l.open[start:])
	l.open = l.open[:start]
	return list
}
