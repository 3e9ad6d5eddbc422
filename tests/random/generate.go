package main

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// programSize is about how many bytes of source code a program has.
	programSize = 2400

	// alwaysFits is the size of rule that may be chosen however little room is left.
	alwaysFits = 24

	// familySize is how many consecutive seeds have the same traits. The compiler draws
	// conclusions from what a whole executable never does, such as making a weak table, so
	// the programs that share one have to agree on leaving that out.
	familySize = 50
)

// traits are the flags that one in so many families has in scope.
var traits = []struct {
	flag  string
	oneIn int
}{
	{"with-weak", 5}, {"with-finalizers", 5}, {"with-patches", 6}, {"with-limits", 5},
	{"with-reflection", 4}, {"with-upvalues", 15}, {"with-basic-metatables", 9},
}

// program is a chunk of Lua with a name that is fit for a module.
type program struct {
	name   string
	tree   *node
	isMain bool // it is the end of the main chunk instead, whose variables the compiler treats differently
}

// generator writes one program.
type generator struct {
	rules   grammar
	random  *rand.Rand
	seed    uint64
	weights map[*rule]int // this program's own, so that each leans on a few constructs
	picked  map[string]bool
	chosen  map[*rule]bool
	serial  int
	written int // bytes
	nesting int // compound rules that are open on the current line
}

func (g grammar) newGenerator(seed uint64) *generator {
	return &generator{
		rules: g, random: rand.New(rand.NewPCG(seed, 1)), seed: seed,
		weights: map[*rule]int{}, picked: map[string]bool{}, chosen: map[*rule]bool{},
	}
}

// generate returns the same program for the same seed and grammar.
func (g grammar) generate(seed uint64) program { return g.newGenerator(seed).program() }

func (g *generator) program() program {
	var scope []binding
	family := rand.New(rand.NewPCG(g.seed/familySize, 2))
	for _, trait := range traits {
		if family.IntN(trait.oneIn) == 0 {
			scope = append(scope, binding{kind: trait.flag})
		}
	}
	tree, _ := g.expand("program", scope, programSize)
	return program{name: "p" + strconv.FormatUint(g.seed, 10), tree: tree}
}

// simplest returns the text of a kind that follows first rules only.
func (g grammar) simplest(kind string) *node {
	tree, _ := g.newGenerator(0).expand(kind, nil, 0)
	return tree
}

// expand writes text of a kind in about so many bytes, and returns what it declares.
func (g *generator) expand(kind string, scope []binding, budget int) (*node, []binding) {
	tree := &node{kind: kind}
	if kind == serialKind {
		g.serial++
		tree.children = []*node{{text: strconv.Itoa(g.serial)}}
		return tree, nil
	}
	chosen := g.choose(g.rules[kind], scope, budget)
	end := g.written + budget
	g.written += chosen.size
	defer func(outer int) { g.nesting = outer }(g.nesting)
	if chosen.spansLines {
		g.nesting = 0
	} else if chosen.isCompound {
		g.nesting++
	}
	names := map[string]string{}
	for _, pick := range chosen.picks {
		names[pick.name] = g.pick(scope, pick.kind)
	}
	for _, piece := range chosen.pieces {
		switch {
		case piece.hole != nil:
			filled, declared := g.fill(piece.hole, g.enter(piece.hole, scope, names), end)
			tree.children, scope = append(tree.children, filled...), slices.Concat(scope, declared)
		case piece.name != "":
			tree.children = append(tree.children, &node{text: g.name(names, piece.name)})
		default:
			tree.children = append(tree.children, &node{text: piece.text})
		}
	}
	return tree, g.named(names, chosen.declares)
}

// enter returns the scope inside a hole.
func (g *generator) enter(h *hole, scope []binding, names map[string]string) []binding {
	if len(h.hides) > 0 {
		scope = slices.DeleteFunc(slices.Clone(scope), func(b binding) bool { return slices.Contains(h.hides, b.kind) })
	}
	if len(h.adds) > 0 {
		scope = slices.Concat(scope, g.named(names, h.adds))
	}
	return scope
}

// fill repeats a hole, but no more than it must once the program is `end` bytes long.
func (g *generator) fill(h *hole, scope []binding, end int) (filled []*node, declared []binding) {
	count := h.least + g.random.IntN(h.most-h.least+1)
	for i := 0; i < h.least || i < count && g.written < end; i++ {
		budget := end - g.written
		if count-i > 1 {
			budget = budget * 2 / 3
		}
		tree, more := g.expand(h.kind, scope, budget)
		tree.optional = h.most > h.least
		filled, declared, scope = append(filled, tree), append(declared, more...), slices.Concat(scope, more)
	}
	return filled, declared
}

func (g *generator) choose(rules []*rule, scope []binding, budget int) *rule {
	inScope := func(kind string) bool {
		return slices.ContainsFunc(scope, func(b binding) bool { return b.kind == kind })
	}
	isMissing := func(kind string) bool { return !inScope(kind) }
	chosen, total := rules[0], 0
	if len(scope) == 0 && budget <= 0 {
		return chosen
	}
	for _, candidate := range rules {
		if candidate.size > max(budget, alwaysFits) || candidate.isCompound && budget < 0 ||
			slices.ContainsFunc(candidate.needs, isMissing) || slices.ContainsFunc(candidate.forbids, inScope) {
			continue
		}
		weight := g.weight(candidate)
		if candidate.isCompound {
			weight >>= 2 * max(g.nesting-1, 0) // or expressions would take up the whole program
		}
		if slices.ContainsFunc(candidate.picks, func(p binding) bool { return g.unused(scope, p.kind) != "" }) {
			weight *= 6
		}
		if total += weight; weight > 0 && g.random.IntN(total) < weight {
			chosen = candidate
		}
	}
	g.chosen[chosen] = true
	return chosen
}

func (g *generator) weight(r *rule) int {
	weight, isKnown := g.weights[r]
	if !isKnown {
		factors := []int{4, 8, 8, 8, 12, 32}
		weight = r.weight * factors[g.random.IntN(len(factors))]
		g.weights[r] = weight
	}
	return weight
}

// unused returns the latest variable of a kind that no rule has picked, if there is one.
func (g *generator) unused(scope []binding, kind string) string {
	for _, b := range slices.Backward(scope) {
		if b.kind == kind && !g.picked[b.name] {
			return b.name
		}
	}
	return ""
}

// pick returns a variable of a kind that is in scope, and favours the unused and the latest.
func (g *generator) pick(scope []binding, kind string) string {
	if name := g.unused(scope, kind); name != "" {
		g.picked[name] = true
		return name
	}
	var names []string
	for _, b := range scope {
		if b.kind == kind {
			names = append(names, b.name)
		}
	}
	return names[max(g.random.IntN(len(names)), g.random.IntN(len(names)))]
}

// name returns what a template's name stands for, which is a new name at first.
func (g *generator) name(names map[string]string, name string) string {
	if names[name] == "" && name != "" {
		g.serial++
		names[name] = name + strconv.Itoa(g.serial)
		if !strings.ContainsFunc(name, unicode.IsLower) {
			names[name] += "_" + strconv.FormatUint(g.seed, 10) // a global, which programs must not share
		}
	}
	return names[name]
}

func (g *generator) named(names map[string]string, bindings []binding) []binding {
	var result []binding
	for _, b := range bindings {
		result = append(result, binding{g.name(names, b.name), b.kind})
	}
	return result
}
