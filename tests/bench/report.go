package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

type row struct {
	program  string
	measured map[string]measurement // by mode
}

func (r row) group() string {
	group, _, _ := strings.Cut(r.program, "-")
	return group
}

type report struct {
	modes []string
	rows  []row
}

// ratio is one measure in one mode, divided by the same in another.
type ratio struct {
	title       string
	over, under string
	measure     func(measurement) float64
}

func seconds(m measurement) float64   { return m.seconds }
func mebibytes(m measurement) float64 { return m.mebibytes }

func speedUp(title, mode, peer string) ratio { return ratio{title, peer, mode, seconds} }

var ratios = []ratio{
	speedUp("native speed / PUC", nativeMode, luaMode),
	speedUp("native speed / LuaJIT", nativeMode, luajitMode),
	speedUp("LuaJIT speed / PUC", luajitMode, luaMode),
	{"VM time / PUC", vmMode, luaMode, seconds},
	{"native memory / PUC", nativeMode, luaMode, mebibytes},
	{"LuaJIT memory / PUC", luajitMode, luaMode, mebibytes},
	{"VM memory / PUC", vmMode, luaMode, mebibytes},
}

// mean returns the geometric mean over the rows that have both modes, and their count.
func (r ratio) mean(rows []row) (float64, int) {
	sum, count := 0.0, 0
	for _, row := range rows {
		over, hasOver := row.measured[r.over]
		under, hasUnder := row.measured[r.under]
		if hasOver && hasUnder {
			sum += math.Log(r.measure(over) / r.measure(under))
			count++
		}
	}
	return math.Exp(sum / float64(count)), count
}

func (r ratio) cell(rows []row) string {
	mean, count := r.mean(rows)
	switch count {
	case 0:
		return "-"
	case len(rows):
		return fmt.Sprintf("%.2f", mean)
	}
	return fmt.Sprintf("%.2f (%d of %d)", mean, count, len(rows))
}

// selection is a named set of rows.
type selection struct {
	name string
	rows []row
}

func (r report) programs() []selection {
	var programs []selection
	for i, row := range r.rows {
		programs = append(programs, selection{row.program, r.rows[i : i+1]})
	}
	return programs
}

// groups ends with the group of all programs.
func (r report) groups() []selection {
	var groups []selection
	for _, row := range r.rows {
		index := slices.IndexFunc(groups, func(s selection) bool { return s.name == row.group() })
		if index < 0 {
			index, groups = len(groups), append(groups, selection{name: row.group()})
		}
		groups[index].rows = append(groups[index].rows, row)
	}
	return append(groups, selection{"all", r.rows})
}

func (r report) markdown() string {
	costs := [][]string{append([]string{"CPU time, peak memory"}, r.modes...)}
	for _, row := range r.rows {
		cells := []string{row.program}
		for _, mode := range r.modes {
			cell := "-"
			if cost, ok := row.measured[mode]; ok {
				cell = fmt.Sprintf("%.3f s, %.1f MiB", cost.seconds, cost.mebibytes)
			}
			cells = append(cells, cell)
		}
		costs = append(costs, cells)
	}
	return table(costs) + r.ratioTable("program", r.programs()) + r.ratioTable("geometric mean", r.groups())
}

func (r report) ratioTable(title string, selections []selection) string {
	lines := [][]string{{title}}
	for _, selection := range selections {
		lines = append(lines, []string{selection.name})
	}
	for _, ratio := range ratios {
		if slices.Contains(r.modes, ratio.over) && slices.Contains(r.modes, ratio.under) {
			lines[0] = append(lines[0], ratio.title)
			for i, selection := range selections {
				lines[i+1] = append(lines[i+1], ratio.cell(selection.rows))
			}
		}
	}
	if len(lines[0]) == 1 {
		return ""
	}
	return "\n" + table(lines)
}

// table takes the titles of its columns first.
func table(lines [][]string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, cells := range slices.Insert(lines, 1, slices.Repeat([]string{"---"}, len(lines[0]))) {
		_, _ = fmt.Fprintf(aligned, "| %s\t|\n", strings.Join(cells, "\t| ")) // a Builder never fails
	}
	_ = aligned.Flush()
	return text.String()
}
