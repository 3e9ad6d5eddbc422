package main

import (
	"slices"
	"strings"
)

// node is a piece of a program: literal text, or a hole with what fills it. Nodes never change once made.
type node struct {
	text     string
	kind     string // empty for literal text
	optional bool   // one of several repetitions
	children []*node
}

// String returns the source code, with each hole's lines indented as its first is.
func (n *node) String() string {
	if n.kind == "" {
		return n.text
	}
	var text strings.Builder
	for _, child := range n.children {
		if child.optional && text.Len() > 0 && !strings.HasSuffix(strings.TrimRight(text.String(), " "), "\n") {
			text.WriteString("\n" + lastIndentation(text.String()))
		}
		if child.kind == "" {
			text.WriteString(child.text)
		} else {
			text.WriteString(strings.ReplaceAll(child.String(), "\n", "\n"+lastIndentation(text.String())))
		}
	}
	return text.String()
}

func lastIndentation(text string) string {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " "))]
}

// holes returns the holes below the node, outer ones first.
func (n *node) holes() []*node {
	found := []*node{n}
	for i := 0; i < len(found); i++ {
		for _, child := range found[i].children {
			if child.kind != "" {
				found = append(found, child)
			}
		}
	}
	return found[1:]
}

// replace returns the tree with each key of the map replaced by its value, or left out if that is nil.
// It returns the same node if it holds none of them.
func (n *node) replace(changes map[*node]*node) *node {
	if replacement, isChanged := changes[n]; isChanged {
		return replacement
	}
	var children []*node
	for _, child := range n.children {
		if child = child.replace(changes); child != nil {
			children = append(children, child)
		}
	}
	if slices.Equal(children, n.children) {
		return n
	}
	changed := *n
	changed.children = children
	return &changed
}
