package ir

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// eachGraph visits random functions that have only edges, many of them irreducible.
func eachGraph(visit func(f *Function)) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		f := &Function{}
		for range 2 + random.IntN(12) {
			f.NewBlock()
		}
		for _, block := range f.Blocks {
			for range 1 + random.IntN(2) {
				block.Succs = append(block.Succs, Edge{To: f.Blocks[1+random.IntN(len(f.Blocks)-1)]})
			}
		}
		f.Order()
		visit(f)
	}
}

// leads reports whether one or more edges lead from one block to another, through allowed blocks alone.
func leads(from, to *Block, allowed func(*Block) bool) bool {
	for seen, i := []*Block{from}, 0; i < len(seen); i++ {
		for _, edge := range seen[i].Succs {
			if edge.To == to {
				return true
			} else if allowed(edge.To) && !slices.Contains(seen, edge.To) {
				seen = append(seen, edge.To)
			}
		}
	}
	return false
}

func TestDominatorsLieOnEveryPath(t *testing.T) {
	eachGraph(func(f *Function) {
		dominators := f.Dominators()
		for _, a := range f.Blocks[1:] {
			for _, b := range f.Blocks[1:] {
				want := a == b || !leads(f.Blocks[0], b, func(block *Block) bool { return block != a })
				if dominators.Dominates(a, b) != want {
					t.Fatalf("whether b%d dominates b%d should be %v: %v", a.ID, b.ID, want, dominators)
				}
			}
		}
	})
}

func TestLoopsHoldEveryCycle(t *testing.T) {
	eachGraph(func(f *Function) {
		depths, innermost := make([]int, len(f.Blocks)), make([]int, len(f.Blocks))
		members := map[*Block][]*Block{}
		for _, loop := range f.Loops() {
			members[loop.Header] = loop.Blocks
			for _, block := range loop.Blocks {
				depths[block.ID], innermost[block.ID] = depths[block.ID]+1, loop.Header.ID
			}
		}
		if !slices.Equal(depths, f.LoopDepths()) || !slices.Equal(innermost, f.InnermostLoops()) {
			t.Fatalf("depths %v and headers %v differ from the loops' %v and %v", f.LoopDepths(), f.InnermostLoops(), depths, innermost)
		}
		for _, header := range f.Blocks {
			isLater := func(block *Block) bool { return block.ID > header.ID }
			for _, block := range f.Blocks[header.ID:] {
				isMember := slices.Contains(members[header], block)
				if !isMember && leads(block, header, isLater) || isMember && !leads(block, header, isLater) && block != header {
					t.Fatalf("whether b%d is in the loop of b%d should be %v", block.ID, header.ID, !isMember)
				}
			}
		}
	})
}
