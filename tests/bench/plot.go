package main

import (
	"bytes"
	_ "embed"
	"errors"
	"html/template"
	"math"
	"slices"
)

//go:embed plot.svg.tmpl
var plotTemplate string

// Sizes in pixels.
const (
	plotTop    = 62
	plotWidth  = 520
	barHeight  = 9
	programGap = 9
)

type series struct {
	Title, Colour string
	X             int // of its place in the legend
	mode          string
}

var plotted = []series{
	{"Neap native", "#0b6e99", 0, nativeMode},
	{"LuaJIT", "#e08e0b", 130, luajitMode},
	{"Neap VM", "#7fb8d1", 230, vmMode},
}

type bar struct {
	Colour             string
	X, Width, End, Top float64
	Value              float64
}

type mark struct {
	Text     string
	Position float64
}

// svg plots each mode's speed over PUC Lua's. The scale is logarithmic, and bars start at 1.
func (r report) svg() ([]byte, error) {
	if !slices.Contains(r.modes, luaMode) {
		return nil, errors.New("a plot needs the mode " + luaMode)
	}
	plot := struct {
		Series       []series
		Bars         []bar
		Labels       []mark
		Ticks        map[float64]float64 // from speed to position
		Bottom, Size float64
	}{Ticks: map[float64]float64{}, Bottom: plotTop}
	plot.Series = slices.DeleteFunc(slices.Clone(plotted), func(s series) bool { return !slices.Contains(r.modes, s.mode) })

	lowest, highest := -1.0, 1.0
	for _, selection := range append(r.programs(), selection{"geometric mean", r.rows}) {
		plot.Labels = append(plot.Labels, mark{selection.name, plot.Bottom + float64(barHeight*len(plot.Series))/2})
		for _, s := range plot.Series {
			if value, count := speedUp("", s.mode, luaMode).mean(selection.rows); count > 0 {
				plot.Bars = append(plot.Bars, bar{Colour: s.Colour, Top: plot.Bottom, Value: value})
				lowest, highest = min(lowest, math.Floor(math.Log2(value))), max(highest, math.Ceil(math.Log2(value)))
			}
			plot.Bottom += barHeight
		}
		plot.Bottom += programGap
	}
	position := func(value float64) float64 {
		return math.Round((math.Log2(value) - lowest) / (highest - lowest) * plotWidth)
	}
	for i, b := range plot.Bars {
		b.X, b.End = position(min(b.Value, 1)), position(max(b.Value, 1))
		b.Width = b.End - b.X
		plot.Bars[i] = b
	}
	for power := lowest; power <= highest; power++ {
		plot.Ticks[math.Exp2(power)] = position(math.Exp2(power))
	}
	plot.Size = plot.Bottom + 30

	var text bytes.Buffer
	err := template.Must(template.New("").Parse(plotTemplate)).Execute(&text, plot)
	return text.Bytes(), err
}
