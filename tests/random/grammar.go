package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The notation of these files is in docs/random-programs.md.
//
//go:embed grammar/*.rules
var grammarFiles embed.FS

// grammar holds the rules for each kind of text. A kind's first rule is its
// simplest, and is used when no other fits.
type grammar map[string][]*rule

// rule is one way to write a kind of text.
type rule struct {
	place    string // file and line
	weight   int
	size     int      // of its template, in bytes
	needs    []string // kinds that must be in scope
	forbids  []string // kinds that must not
	picks    []binding
	declares []binding
	pieces   []piece

	spansLines bool
	isCompound bool // it has a hole and something more
}

// binding is a variable with the kind of value that it holds. One with no name is a flag.
type binding struct{ name, kind string }

// piece is a part of a template: exactly one of its fields is set.
type piece struct {
	text string
	name string
	hole *hole
}

// hole is a place for text of some kind.
type hole struct {
	kind        string
	adds        []binding
	hides       []string
	least, most int // repetitions
}

// serialKind is the one kind that has no rules: a number not used before in the program.
const serialKind = "serial"

var (
	ruleSyntax  = regexp.MustCompile(`(?m)^[^#\s].*(\n    .*)*`)
	pieceSyntax = regexp.MustCompile(`@\w+|\$\w+|\$\{[^}]*\}|[^@$]+`)
)

func loadGrammar(files fs.FS) (grammar, error) {
	paths, err := fs.Glob(files, "grammar/*.rules")
	if err != nil {
		return nil, err
	}
	rules := grammar{}
	for _, path := range paths {
		content, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, err
		}
		text := string(content)
		for _, span := range ruleSyntax.FindAllStringIndex(text, -1) {
			place := fmt.Sprintf("%s:%d", path, 1+strings.Count(text[:span[0]], "\n"))
			kind, parsed, err := parseRule(text[span[0]:span[1]])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", place, err)
			}
			parsed.place = place
			rules[kind] = append(rules[kind], parsed)
		}
	}
	return rules, rules.validate()
}

func parseRule(text string) (string, *rule, error) {
	header, template, hasBody := strings.Cut(strings.ReplaceAll(text, "\n    ", "\n"), "\n")
	if !hasBody {
		header, template, _ = strings.Cut(header, " | ")
	}
	words := strings.Fields(header)
	if len(words) < 2 {
		return "", nil, errors.New("a rule starts with a kind and a weight")
	}
	weight, err := strconv.Atoi(words[1])
	if err != nil {
		return "", nil, err
	}
	parsed := &rule{weight: weight}
	for _, word := range words[2:] {
		switch name, kind, isPick := strings.Cut(word, "="); {
		case isPick:
			parsed.picks, parsed.needs = append(parsed.picks, binding{name, kind}), append(parsed.needs, kind)
		case word[0] == '+':
			parsed.declares = append(parsed.declares, parseBinding(word[1:]))
		case word[0] == '!':
			parsed.forbids = append(parsed.forbids, word[1:])
		default:
			parsed.needs = append(parsed.needs, word)
		}
	}
	for _, text := range pieceSyntax.FindAllString(template, -1) {
		var next piece
		switch text[0] {
		case '@':
			next.name = text[1:]
		case '$':
			if next.hole, err = parseHole(strings.Trim(text, "${}")); err != nil {
				return "", nil, err
			}
		default:
			next.text = text
		}
		parsed.pieces = append(parsed.pieces, next)
		parsed.size += max(len(next.text), 3)
	}
	parsed.spansLines = hasBody
	parsed.isCompound = len(parsed.pieces) > 1 && strings.Contains(template, "$")
	return words[0], parsed, nil
}

func parseBinding(word string) binding {
	if name, kind, isNamed := strings.Cut(word, ":"); isNamed {
		return binding{name, kind}
	}
	return binding{kind: word}
}

func parseHole(text string) (*hole, error) {
	kind, options, _ := strings.Cut(text, " ")
	parsed := &hole{kind: kind, least: 1, most: 1}
	for option := range strings.FieldsSeq(options) {
		switch option[0] {
		case '+':
			parsed.adds = append(parsed.adds, parseBinding(option[1:]))
		case '-':
			parsed.hides = append(parsed.hides, option[1:])
		default:
			if _, err := fmt.Sscanf(option, "*%d-%d", &parsed.least, &parsed.most); err != nil {
				return nil, fmt.Errorf("option %q of %q: %w", option, kind, err)
			}
		}
	}
	return parsed, nil
}

// validate checks that every hole can be filled wherever it stands.
func (g grammar) validate() error {
	for kind, rules := range g {
		if first := rules[0]; len(first.needs)+len(first.forbids) > 0 {
			return fmt.Errorf("%s: the first rule for %q has conditions", first.place, kind)
		}
		for _, rule := range rules {
			if index := slices.IndexFunc(rule.pieces, g.isUnknownHole); index >= 0 {
				return fmt.Errorf("%s: no rule for %q", rule.place, rule.pieces[index].hole.kind)
			}
		}
	}
	return nil
}

func (g grammar) isUnknownHole(p piece) bool {
	return p.hole != nil && p.hole.kind != serialKind && g[p.hole.kind] == nil
}
