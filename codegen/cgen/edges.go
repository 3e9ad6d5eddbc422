package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// leave writes a block's jump or branch.
func (b *body) leave(next *ir.Block) {
	succs := b.block.Succs
	if len(succs) == 2 {
		condition, first, second := b.truthy(b.in.Args[0]), succs[0], succs[1]
		if first.To == next && !first.To.Cold || second.To.Cold && !first.To.Cold {
			condition, first, second = "!"+condition, second, first
		}
		if first.To.Cold && !b.block.Cold {
			condition = call("RT_UNLIKELY", condition)
		}
		if text := b.take(first, nil); strings.HasPrefix(text, "goto ") {
			b.emit("if (%s) %s", condition, text)
		} else {
			b.emit("if (%s) { %s }", condition, text)
		}
		succs = []ir.Edge{second}
	}
	for _, edge := range succs {
		if text := b.take(edge, next); text != "" {
			b.emit("%s", text)
		}
	}
}

// take spells an edge, given the block that follows in the text.
func (b *body) take(edge ir.Edge, next *ir.Block) string {
	switch {
	case b.parts != nil && b.parts.of[edge.To.ID] != b.parts.of[b.block.ID]:
		return b.handOver(edge)
	case edge.To == next && edge.To.Cold == b.block.Cold:
		return strings.TrimSpace(b.cross(edge))
	default:
		return b.cross(edge) + b.jump(edge.To)
	}
}

func (b *body) jump(to *ir.Block) string {
	b.labelled[to.ID] = true
	return fmt.Sprintf("goto b%d;", to.ID)
}

// cross spells what happens on an edge: its parameters are assigned all at once.
func (b *body) cross(edge ir.Edge) string {
	var early, late strings.Builder
	if b.frame.linked[edge.To.ID] && !b.isLinked {
		early.WriteString(b.link())
	}
	scoped := false
	for i, param := range edge.To.Params {
		arg, form := edge.Args[i], formOf(param.Type)
		if arg == param || !b.used[param.ID] {
			continue
		}
		if b.hasFloat[param] {
			fmt.Fprintf(&early, "double float%d = %s; ", i, b.number(arg))
			fmt.Fprintf(&late, "%s = float%d; ", floatOf(param), i)
			scoped = true
		}
		value := b.operand(arg, form)
		if at := slices.Index(edge.To.Params[:i], arg); at >= 0 && edge.Args[at] != arg {
			fmt.Fprintf(&early, "%sold%d = %s; ", form.cType, i, value)
			value, scoped = fmt.Sprintf("old%d", i), true
		}
		fmt.Fprintf(&late, "%s = %s; ", local(param.Variable, param.ID), value)
	}
	if scoped {
		return "{ " + early.String() + late.String() + "} "
	}
	return early.String() + late.String()
}
