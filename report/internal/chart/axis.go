package chart

import (
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
)

// An axis is a range and its ticks.
type axis struct {
	min, max float64
	ticks    []plot.Tick
	label    string
	grid     bool
}

// scale returns an axis with round ends and about so many steps, that holds the
// values. Its labels have the decimals to tell 99.98% from 99.99%.
func scale(unit metric.Unit, steps float64, values ...float64) axis {
	factor, suffix := 1.0, ""
	if unit == metric.Share {
		factor, suffix = 100, "%"
	}
	low, high := slices.Min(values)*factor, slices.Max(values)*factor
	if high-low < 1e-7*max(high, 1e-3) {
		low, high = low-1, high+1
	}
	low = max(low, 0)
	if unit == metric.Share {
		high = min(high, 100)
	}
	power := math.Pow10(int(math.Floor(math.Log10((high - low) / steps))))
	step := power * 10
	for _, multiple := range []float64{5, 2, 1} {
		if power*multiple*steps >= (high-low)*(1-1e-9) {
			step = power * multiple
		}
	}
	first, last := math.Floor(low/step+1e-6), math.Ceil(high/step-1e-6)
	a := axis{min: first * step / factor, max: last * step / factor, grid: true}
	for i := first; i <= last; i++ {
		label := phrase.Fixed(i*step, max(0, int(-math.Floor(math.Log10(step)+1e-9)))) + suffix
		a.ticks = append(a.ticks, plot.Tick{Value: i * step / factor, Label: label})
	}
	return a
}

// shares returns an axis that spans at least so much, so that a trifle does not fill the chart.
func shares(span, steps float64, values ...float64) axis {
	middle := min(max((slices.Min(values)+slices.Max(values))/2, span/2), 1-span/2)
	return scale(metric.Share, steps, append(slices.Clip(values), middle-span/2, middle+span/2)...)
}

// counts returns an axis of whole numbers from 0.
func counts(highest float64) axis {
	const steps = 4
	return scale(metric.Number, steps, 0, max(highest, steps-1))
}

func (a axis) titled(label string) axis {
	a.label = label
	return a
}

// unlabelled returns an axis for a panel whose neighbour has the same one.
func (a axis) unlabelled() axis {
	a.label, a.ticks = "", slices.Clone(a.ticks)
	for i := range a.ticks {
		a.ticks[i].Label = ""
	}
	return a
}

// timeAxis returns an axis in seconds, with at most so many steps of a length that people count in.
func timeAxis(duration engine.Seconds, steps engine.Seconds) axis {
	units := []struct {
		name      string
		length    engine.Seconds
		multiples []engine.Seconds
	}{
		{"Seconds", 1, []engine.Seconds{1, 2, 5, 10, 15, 30}},
		{"Minutes", engine.Minute, []engine.Seconds{1, 2, 5, 10, 15, 30}},
		{"Hours", engine.Hour, []engine.Seconds{1, 2, 3, 6, 12}},
		{"Days", engine.Day, []engine.Seconds{1, 2, 7, 14, 30, 60, 90, 180}},
		{"Years", engine.Year, []engine.Seconds{1, 2, 5}},
	}
	a := axis{max: float64(duration)}
	for _, unit := range units {
		for _, multiple := range unit.multiples {
			if step := unit.length * multiple; duration/step <= steps && (step >= engine.Day || duration < 3*engine.Day) {
				for t := engine.Seconds(0); t <= duration; t += step {
					a.ticks = append(a.ticks, plot.Tick{Value: float64(t), Label: phrase.Fixed(float64(t/unit.length), 0)})
				}
				return a.titled(unit.name + " from the start")
			}
		}
	}
	return a
}

// rows returns a vertical axis on which the i-th name stands at -i.
func rows(names []string, width vg.Length, lines int) axis {
	a := axis{min: 0.5 - float64(len(names)), max: 0.5}
	for i, name := range names {
		a.ticks = append(a.ticks, plot.Tick{Value: float64(-i), Label: strings.Join(fit(mutedText, name, width, lines), "\n")})
	}
	return a
}

// thickness returns the width that a vertical axis takes.
func (a axis) thickness() (width vg.Length) {
	for _, t := range a.ticks {
		width = max(width, mutedText.Width(t.Label))
	}
	if a.label != "" {
		width += lineHeight + 5
	}
	return width
}

// clockAxis returns an axis over a window of a run, with ticks at round times of day. The window begins at start.
// Its end is left bare, for the first label of a panel beside it.
func clockAxis(window sim.Span, start time.Time, steps engine.Seconds) axis {
	lengths := []engine.Seconds{engine.Minute, 5 * engine.Minute, 15 * engine.Minute, 30 * engine.Minute, engine.Hour, 2 * engine.Hour, 3 * engine.Hour, 6 * engine.Hour, 12 * engine.Hour, engine.Day}
	at, _ := slices.BinarySearch(lengths[:len(lengths)-1], (window[1]-window[0])/steps)
	step, a := lengths[at], axis{min: float64(window[0]), max: float64(window[1])}
	_, offset := start.Zone()
	sinceMidnight := (engine.Seconds(start.Unix()+int64(offset))%engine.Day + engine.Day) % engine.Day
	for t := (step - sinceMidnight%step) % step; t <= (window[1]-window[0])*9/10; t += step {
		a.ticks = append(a.ticks, plot.Tick{Value: float64(window[0] + t), Label: start.Add(time.Duration(t) * time.Second).Format("Mon 15:04")})
	}
	return a
}

// A logScale places amounts by their logarithm. Its lowest tick stands for nothing, and for whatever is less than that tick.
type logScale struct{ floor float64 }

func (l logScale) place(amount float64) float64 { return math.Log10(max(amount, l.floor)) }

// axis returns one up to some amount, with those of the ticks that it needs.
func (l logScale) axis(highest float64, ticks []float64, label func(float64) string) axis {
	a := axis{min: l.place(0) - 0.4, max: l.place(highest), grid: true, ticks: []plot.Tick{{Value: l.place(0), Label: label(0)}}}
	for _, t := range ticks {
		if t > l.floor {
			a.ticks = append(a.ticks, plot.Tick{Value: l.place(t), Label: label(t)})
		}
		if t > l.floor && t >= highest {
			a.max = l.place(t)
			break
		}
	}
	return a
}

// thinned drops ticks whose labels would run into the one before, on an axis of the given length.
func (a axis) thinned(length vg.Length, size func(label string) vg.Length) axis {
	var kept []plot.Tick
	for _, t := range a.ticks {
		if n := len(kept); n > 0 {
			apart := vg.Length(math.Abs(t.Value-kept[n-1].Value)/(a.max-a.min)) * length
			if apart < (size(t.Label)+size(kept[n-1].Label))/2+6 {
				continue
			}
		}
		kept = append(kept, t)
	}
	a.ticks = kept
	return a
}

func (a axis) applyTo(p *plot.Axis) {
	p.Min, p.Max, p.Padding, p.Width = a.min, a.max, 4, 0
	p.Tick.Marker, p.Tick.Length, p.Tick.Width = plot.ConstantTicks(a.ticks), 0, 0
	p.Tick.Label.Font, p.Tick.Label.Color = mutedText.Font, muted
	p.Label.Text, p.Label.Padding = a.label, 5
	p.Label.TextStyle.Font, p.Label.TextStyle.Color = mutedText.Font, muted
}
