package optimise

import (
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
)

// plan says which tests are worth making earlier than the instructions that need them.
type plan struct {
	loops map[*ir.Block]*loopPlan // by header
	// soon has the types that code right after a value's definition demands of it.
	soon map[*ir.Value]ir.Type
	// callees has the function that such code expects a value to be, if that is in static data.
	callees map[*ir.Value]*ir.Function
}

type loopPlan struct {
	demands          map[*ir.Value]ir.Type // what every round demands
	traversal        *ir.Instr             // its call of next, if it starts with one
	invariants       []*ir.Instr
	isWorthRejoining bool
}

func newPlan(program *Program, f *ir.Function) *plan {
	p := &plan{loops: map[*ir.Block]*loopPlan{}, soon: map[*ir.Value]ir.Type{}, callees: map[*ir.Value]*ir.Function{}}
	incoming := f.Predecessors()
	for id := range incoming {
		incoming[id] = slices.DeleteFunc(incoming[id], func(pred ir.Incoming) bool { return pred.From.Cold })
	}
	// A stretch is a run of blocks that only failed guesses leave or enter.
	stretch, definedIn := make([]int, len(f.Blocks)), map[*ir.Value]int{}
	for _, block := range f.Blocks {
		stretch[block.ID] = block.ID + 1
		if preds := incoming[block.ID]; len(preds) == 1 && preds[0].From.ID < block.ID && isOnlyWarmSuccessor(preds[0].From, block) {
			stretch[block.ID] = stretch[preds[0].From.ID]
		}
		for _, in := range block.Instrs {
			eachDemand(in, func(value *ir.Value, t ir.Type) {
				if definedIn[value] == stretch[block.ID] && p.soon[value] == 0 && !block.Cold {
					p.soon[value] = t
				}
			})
			if in.Op == ir.OpIsFunction && in.Function.Storage == ir.InStaticData && definedIn[in.Args[0]] == stretch[block.ID] &&
				len(block.Succs) == 2 && block.Succs[1].To.Cold && len(in.Args[0].Guess.Functions) == 1 {
				p.callees[in.Args[0]] = in.Function
			}
			for _, result := range in.Results {
				definedIn[result] = stretch[block.ID]
			}
		}
	}
	p.trustUntestedValues(f)
	dominators := ir.DominatorsOf(incoming)
	for _, loop := range f.Loops() {
		p.loops[loop.Header] = planLoop(program, loop, dominators)
	}
	return p
}

// trustUntestedValues has a value tested where it is defined if it is likely to be just what
// some later use demands, and the program itself never asks whether it is there.
func (p *plan) trustUntestedValues(f *ir.Function) {
	doubted := map[*ir.Value]bool{}
	eachUse(f, func(in *ir.Instr, value *ir.Value) {
		doubted[value] = doubted[value] || in == nil || in.Op == ir.OpBranch || in.Op == ir.OpIsType || in.Op == ir.OpNot || in.Op == ir.OpEqual
	})
	for block, in := range f.Instrs() {
		eachDemand(in, func(value *ir.Value, t ir.Type) {
			if g := value.Guess; p.soon[value] == 0 && !block.Cold && !doubted[value] && g != nil && !g.Vague && g.Types&^ir.TypeNil == t {
				p.soon[value] = t
			}
		})
	}
}

func isOnlyWarmSuccessor(from, to *ir.Block) bool {
	return !slices.ContainsFunc(from.Succs, func(edge ir.Edge) bool { return edge.To != to && !edge.To.Cold })
}

func provenType(value *ir.Value) ir.Type { return value.Type }

func eachDemand(in *ir.Instr, visit func(*ir.Value, ir.Type)) {
	for i, arg := range in.Args {
		if t := demand(in, i, provenType); t != 0 && arg.Const == nil {
			visit(arg, t)
		}
	}
}

func planLoop(program *Program, loop ir.Loop, dominators ir.Dominators) *loopPlan {
	p := &loopPlan{demands: map[*ir.Value]ir.Type{}}
	// Coming back from the general copy makes every table that the loop carries a counted
	// one, which a loop that only walks a list is better off without.
	p.isWorthRejoining = !slices.ContainsFunc(loop.Header.Params, func(param *ir.Value) bool {
		return param.Guess != nil && param.Guess.Types&^ir.TypeFalsy == ir.TypeTable
	})
	var everyRound []*ir.Block
	for _, block := range slices.SortedFunc(slices.Values(loop.Blocks), func(a, b *ir.Block) int { return a.ID - b.ID }) {
		if block.Cold {
			continue
		}
		always := !slices.ContainsFunc(loop.Latches, func(latch ir.Incoming) bool {
			return !latch.From.Cold && !dominators.Dominates(block, latch.From)
		})
		if always {
			everyRound = append(everyRound, block)
		}
		for _, in := range block.Instrs {
			p.isWorthRejoining = p.isWorthRejoining || in.IsCall() || in.Op == ir.OpSet || in.Op == ir.OpConcat
			if always {
				eachDemand(in, func(value *ir.Value, t ir.Type) {
					if p.demands[value] == 0 && (!mayBecomeNil(value) || !slices.Contains(loop.Header.Params, value)) {
						p.demands[value] = t
					}
				})
			}
		}
	}
	p.invariants = invariants(program, loop, everyRound)
	if first := loop.Header.Instrs[0]; first.Op == ir.OpIterate && likelyBuiltin(first.Args[0]) == guess.Symbol("base.next") &&
		!slices.Contains(loop.Header.Params, first.Args[1]) && advancesByItself(loop, first) {
		p.traversal = first
	}
	return p
}

// mayBecomeNil reports whether a loop's parameter may be the nil that ends the loop.
func mayBecomeNil(value *ir.Value) bool {
	return value.Guess != nil && value.Guess.Types.May(ir.TypeFalsy) && value.Variable != nil && value.Variable.Reassigned
}

// advancesByItself reports whether each round of a loop goes on from the key that its iterator gave.
func advancesByItself(loop ir.Loop, iterate *ir.Instr) bool {
	at := slices.Index(loop.Header.Params, iterate.Args[2])
	return at >= 0 && !slices.ContainsFunc(loop.Latches, func(latch ir.Incoming) bool { return latch.Edge.Args[at] != iterate.Result() })
}

// likelyBuiltin returns the symbol of the one library function that a value is likely to be, or "".
func likelyBuiltin(value *ir.Value) string {
	switch g := value.Guess; {
	case value.Const != nil && value.Const.Kind == ir.ConstBuiltin:
		return value.Const.Text
	case g != nil && len(g.Builtins) == 1 && len(g.Functions) == 0 && !g.Vague:
		return g.Builtins[0]
	default:
		return ""
	}
}

// builtinName returns a name such as "math_floor" for a value that is likely to be that library function.
func builtinName(value *ir.Value) string {
	return strings.TrimPrefix(likelyBuiltin(value), "rt_builtin_")
}

// likelyTypes returns the types that a value of a known type is likely to have, or 0 for no idea.
func likelyTypes(value *ir.Value, known ir.Type) ir.Type {
	known &^= ir.TypeFalsy | ir.TypePack
	if g := value.Guess; known&(known-1) != 0 && g != nil {
		return g.Types & known
	}
	if known&(known-1) != 0 && !known.Is(ir.TypeNumber) && !known.Is(ir.TypeFunction) {
		return 0
	}
	return known
}

// demand returns the types that the fast form of an instruction wants of operand i, or 0 for none.
func demand(in *ir.Instr, i int, typeOf func(*ir.Value) ir.Type) ir.Type {
	likely := func(i int) ir.Type { return likelyTypes(in.Args[i], typeOf(in.Args[i])) }
	other := len(in.Args) - 1 - i
	switch in.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpFloorDiv, ir.OpMod, ir.OpPow, ir.OpNegate:
		if !in.Overloaded && mayBeNumber(likely(i)) && mayBeNumber(likely(other)) {
			return numberKind(in.Args[i], likely(i), likely(other))
		}
	case ir.OpBitAnd, ir.OpBitOr, ir.OpBitXor, ir.OpShiftLeft, ir.OpShiftRight, ir.OpBitNot:
		if !in.Overloaded && mayBeInteger(likely(i)) && mayBeInteger(likely(other)) {
			return ir.TypeInt
		}
	case ir.OpLess, ir.OpLessEqual:
		switch both := likely(0) | likely(1); {
		case both == ir.TypeString:
			return ir.TypeString
		case both != 0 && both.Is(ir.TypeNumber), typeOf(in.Args[other]).Is(ir.TypeNumber) && !in.Overloaded:
			return numberKind(in.Args[i], likely(i), likely(other))
		}
	case ir.OpForPrepare:
		if mayBeInteger(likely(0)) && mayBeInteger(likely(1)) && mayBeInteger(likely(2)) && !(likely(0) | likely(1) | likely(2)).May(ir.TypeFloat) {
			return ir.TypeInt
		}
	case ir.OpLength:
		if t := likely(0) & (ir.TypeTable | ir.TypeString); !in.Overloaded && (t == ir.TypeTable || t == ir.TypeString) && !isVague(in.Args[0]) {
			return t
		}
	case ir.OpGet, ir.OpSet, ir.OpMethod:
		return accessDemand(in, i, likely)
	case ir.OpIterate:
		if symbol := likelyBuiltin(in.Args[0]); i > 0 && symbol == guess.Symbol("base.ipairs_step") {
			return [...]ir.Type{1: ir.TypeTable, 2: ir.TypeInt}[i]
		} else if i == 1 && symbol == guess.Symbol("base.next") {
			return ir.TypeTable
		}
	default:
	}
	return 0
}

func accessDemand(in *ir.Instr, i int, likely func(int) ir.Type) ir.Type {
	object := likely(0)
	switch {
	case in.Overloaded || object != 0 && !object.May(ir.TypeTable):
	case i == 0 && (in.Op != ir.OpMethod || object == ir.TypeTable && !isVague(in.Args[0])):
		return ir.TypeTable
	case i == 1 && (likely(1) == ir.TypeInt || likely(1) == ir.TypeString) && !isVague(in.Args[1]):
		return likely(1)
	case i == 2 && in.Scalars && likely(2) != 0 && likely(2).Is(ir.TypeNumber) && !isVague(in.Args[2]):
		return likely(2)
	}
	return 0
}

func isVague(value *ir.Value) bool {
	return value.Guess != nil && value.Guess.Vague && value.Type&(value.Type-1) != 0
}

func mayBeNumber(likely ir.Type) bool { return likely == 0 || likely.May(ir.TypeNumber) }
func mayBeInteger(likely ir.Type) bool {
	return likely == 0 || likely&ir.TypeNumber == ir.TypeInt || likely&ir.TypeNumber == ir.TypeNumber
}

// numberKind returns the kinds of number to allow for, given what the other operand is likely to be.
func numberKind(value *ir.Value, likely, other ir.Type) ir.Type {
	kinds := likely & ir.TypeNumber
	switch {
	case kinds != 0 && !isVague(value):
		return kinds
	case !kinds.May(ir.TypeFloat) && other&ir.TypeNumber == ir.TypeInt:
		return ir.TypeInt
	default:
		return ir.TypeNumber
	}
}
