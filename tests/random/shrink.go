package main

import (
	"slices"
	"strings"
)

// shrinker makes a program smaller while it still fails. Every change leaves a text
// that the grammar could have written but for its scopes, so the result stays
// deterministic; `fails` has to reject one that is invalid or does not end.
type shrinker struct {
	rules grammar
	fails func(source *node) bool
	tree  *node
	tried map[string]bool
}

func (g grammar) shrink(tree *node, fails func(*node) bool) *node {
	s := &shrinker{rules: g, fails: fails, tree: tree, tried: map[string]bool{}}
	for before := (*node)(nil); before != s.tree; {
		before = s.tree
		s.eachHole(s.dropRepetitions)
		s.eachHole(s.simplify)
	}
	return s.tree
}

// eachHole visits outer holes first. A change that succeeds leaves the holes before it in their places.
func (s *shrinker) eachHole(visit func(*node)) {
	visit(s.tree)
	for i := 0; i < len(s.tree.holes()); i++ {
		visit(s.tree.holes()[i])
	}
}

func (s *shrinker) dropRepetitions(parent *node) {
	s.drop(slices.DeleteFunc(slices.Clone(parent.children), func(child *node) bool { return !child.optional }))
}

// drop leaves out all of the nodes, or else as many as it can by halves. Later ones
// go first, since they use what earlier ones declare.
func (s *shrinker) drop(nodes []*node) {
	changes := map[*node]*node{}
	for _, dropped := range nodes {
		changes[dropped] = nil
	}
	if !s.try(changes) && len(nodes) > 1 {
		s.drop(nodes[len(nodes)/2:])
		s.drop(nodes[:len(nodes)/2])
	}
}

// simplify replaces a hole by the simplest text of its kind, or by a hole inside it.
func (s *shrinker) simplify(outer *node) {
	candidates := []*node{s.rules.simplest(outer.kind)}
	for _, inner := range outer.holes() {
		if inner.kind == outer.kind || outer.kind == "statement" && inner.kind == "block" {
			candidates = append(candidates, inner)
		}
	}
	for _, candidate := range candidates[:min(len(candidates), 4)] {
		replacement := &node{kind: outer.kind, optional: outer.optional, children: candidate.children}
		if s.try(map[*node]*node{outer: replacement}) {
			return
		}
	}
}

func (s *shrinker) try(changes map[*node]*node) bool {
	smaller := s.tree.replace(changes)
	source := smaller.String()
	if len(source) >= len(s.tree.String()) || s.tried[source] {
		return false
	}
	s.tried[source] = true
	if !s.fails(smaller) {
		return false
	}
	s.tree = smaller
	return true
}

// source returns a program's text without the empty lines that dropped statements leave.
func (p program) source() string {
	var text strings.Builder
	for line := range strings.Lines(p.tree.String() + "\n") {
		if strings.TrimSpace(line) != "" {
			text.WriteString(line)
		}
	}
	return text.String()
}
