package chart

import (
	"image/color"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim"
)

// steps returns the corners of a series that holds each value until the next.
func steps(s sim.Series, end engine.Seconds) (points []xy) {
	for i, at := range s.At {
		until := end
		if i+1 < len(s.At) {
			until = s.At[i+1]
		}
		points = append(points, xy{float64(at), float64(s.Values[i])}, xy{float64(until), float64(s.Values[i])})
	}
	return points
}

func peak(s sim.Series) float64 { return float64(slices.Max(append([]float32{0}, s.Values...))) }

// valueAt returns that of a series at a time.
func valueAt(s sim.Series, at engine.Seconds) float64 {
	after, _ := slices.BinarySearch(s.At, at+1)
	if after == 0 {
		return 0
	}
	return float64(s.Values[after-1])
}

// combine returns the series that joins the values of two at each time.
func combine(a, b sim.Series, join func(a, b float64) float64) (joined sim.Series) {
	for _, at := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.At, b.At)))) {
		value := float32(join(valueAt(a, at), valueAt(b, at)))
		if n := len(joined.Values); n == 0 || joined.Values[n-1] != value {
			joined.At, joined.Values = append(joined.At, at), append(joined.Values, value)
		}
	}
	return joined
}

func sum(a, b float64) float64 { return a + b }

// spansWhere returns those, up to an end, in which a series is above 0.
func spansWhere(s sim.Series, window sim.Span) (spans []sim.Span) {
	corners := steps(s, window[1])
	for i := 0; i < len(corners); i += 2 {
		if corners[i].y > 0 {
			window.AddSpan(&spans, engine.Seconds(corners[i].x), engine.Seconds(corners[i+1].x))
		}
	}
	return spans
}

// summedUpBy returns the period by which a long run is shown, since each day's swing would make it a barcode, and its name. It is 0 for a short run.
func summedUpBy(duration engine.Seconds) (period engine.Seconds, name string) {
	switch {
	case duration <= 2*engine.Week:
		return 0, ""
	case duration <= 100*engine.Day:
		return engine.Day, "day"
	case duration <= 800*engine.Day:
		return engine.Week, "week"
	}
	return 30 * engine.Day, "month"
}

// envelope returns the lowest and the highest of a series in each period. In a short run, both are the series.
func envelope(s sim.Series, end engine.Seconds) (low, high []xy) {
	period, _ := summedUpBy(end)
	if period == 0 || s.At == nil {
		return steps(s, end), steps(s, end)
	}
	var lows, highs sim.Series
	for from := engine.Seconds(0); from < end; from += period {
		first, _ := slices.BinarySearch(s.At, from)
		after, _ := slices.BinarySearch(s.At, from+period)
		values := append([]float32{float32(valueAt(s, from))}, s.Values[first:after]...)
		lows.At, lows.Values, highs.Values = append(lows.At, from), append(lows.Values, slices.Min(values)), append(highs.Values, slices.Max(values))
	}
	highs.At = lows.At
	return steps(lows, end), steps(highs, end)
}

// trace draws a series over a whole run: as a line, or if the run is long, as the band that it moves in.
func (e *canvas) trace(c color.NRGBA, s sim.Series, end engine.Seconds) {
	low, high := envelope(s, end)
	if !slices.Equal(low, high) {
		e.band(translucent(c, 0.3), low, high)
	}
	e.line(pen(c, 1.2, false), high...)
}

// fill draws the area under a series over a whole run, or under its peaks if the run is long.
func (e *canvas) fill(c color.Color, s sim.Series, end engine.Seconds) {
	_, high := envelope(s, end)
	e.area(c, high)
}

// longRunNote says how such a run is drawn.
func longRunNote(duration engine.Seconds) string {
	if _, name := summedUpBy(duration); name != "" {
		return " Lines and areas give each " + name + "'s peak, and bands its range."
	}
	return ""
}
