// Package phrase puts results into words and figures, the same way in every
// table, sentence and chart.
package phrase

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// A Style writes the values of one metric, all with the same precision.
type Style struct {
	Unit     metric.Unit
	Decimals int
}

const maxDecimals = 5

// StyleFor returns the style that shows as many digits as the intervals
// justify, and enough never to round a loss up to 100% or down to 0.
func StyleFor(id metric.ID, values ...study.Interval) Style {
	s := Style{Unit: metric.Table[id].Unit}
	largest, whole, certain := 0.0, true, 0
	for _, v := range values {
		mean := math.Abs(s.scale(v.Mean))
		largest, whole = max(largest, mean), whole && engine.Equal(mean, math.Round(mean)) && v.Low == v.High
		if s.Unit == metric.Share {
			s.Decimals = max(s.Decimals, decimalsFor(min(mean, 100-mean)), min(2, decimalsFor(s.scale(float64(v.High-v.Low))/2)))
		} else {
			s.Decimals, certain = max(s.Decimals, min(2, decimalsFor(mean))), max(certain, decimalsFor(float64(v.High-v.Low)/2))
		}
	}
	switch {
	case whole:
		s.Decimals = 0
	case s.Unit == metric.Share:
		s.Decimals = max(s.Decimals, 1)
	case largest >= 1000:
		s.Decimals = 0
	default:
		s.Decimals = max(s.Decimals, decimalsFor(largest/10), min(certain, decimalsFor(largest/100)))
	}
	return s
}

// StyleOver returns the style for a metric's means over some variants.
func StyleOver(id metric.ID, variants ...*study.Variant) Style {
	var values []study.Interval
	for _, v := range variants {
		if s, ok := v.Metric(id); ok {
			values = append(values, s.Interval)
		}
	}
	return StyleFor(id, values...)
}

// decimalsFor returns the decimals that it takes to see a quantity of this size.
func decimalsFor(size float64) int {
	if !(size > 1e-8) {
		return 0
	}
	return min(maxDecimals, max(0, int(-math.Floor(math.Log10(size)))))
}

func (s Style) scale(v float64) float64 {
	if s.Unit == metric.Share {
		return v * 100
	}
	return v
}

// Bare writes a value without its unit.
func (s Style) Bare(v float64) string { return Fixed(s.scale(v), s.Decimals) }

// Value writes a value with its unit.
func (s Style) Value(v float64) string {
	text := s.Bare(v)
	switch s.Unit {
	case metric.Share:
		if engine.Equal(v, 1) || v == 0 {
			text = trimZeros(text)
		} else if text == s.Bare(1) {
			text = "<100"
		}
		return text + "%"
	case metric.Hours:
		return text + " h"
	default:
		return text
	}
}

// Change writes a difference, with its sign. That of two shares is in points.
func (s Style) Change(v float64) string {
	text := s.Value(v)
	if s.Unit == metric.Share {
		text = s.Bare(v) + " pt"
	}
	if v > 0 {
		return "+" + text
	}
	return text
}

// Bounds writes an interval, rounded outward: as ± if it is even about the
// mean, else by its ends, and not at all if it is a single value.
func (s Style) Bounds(i study.Interval) string {
	if engine.Equal(float64(i.Low), float64(i.High)) {
		return ""
	}
	step := s.scale(1) * math.Pow10(s.Decimals)
	if half := float64(i.High) - i.Mean; math.Abs(i.Mean-float64(i.Low)-half) < 1e-3*half {
		return "±" + s.Bare(math.Ceil(half*step)/step)
	}
	end := func(b study.Bound, round func(float64) float64, nudge float64) string {
		if !b.Known() {
			return "?"
		}
		return trimZeros(s.Bare(round(float64(b)*step+nudge) / step))
	}
	return "[" + end(i.Low, math.Floor, 1e-6) + ", " + end(i.High, math.Ceil, -1e-6) + "]"
}

// Estimate writes a value with its interval.
func (s Style) Estimate(i study.Interval) string {
	return strings.TrimSpace(s.Value(i.Mean) + " " + s.Bounds(i))
}

// Fixed writes a number with so many decimals, and commas between thousands.
func Fixed(v float64, decimals int) string {
	if math.Abs(v) >= 1e15 {
		return strconv.FormatFloat(v, 'g', 4, 64)
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'f', decimals, 64), ".")
	n, _ := strconv.ParseInt(whole, 10, 64)
	text := strings.TrimSuffix(humanize.Comma(n)+"."+fraction, ".")
	if v < 0 && strings.Trim(text, "0.") != "" {
		return "-" + text
	}
	return text
}

// Number writes a number to about three digits, without trailing zeros.
func Number(v float64) string { return trimZeros(Fixed(v, decimalsFor(math.Abs(v)/100))) }

func trimZeros(text string) string {
	if strings.Contains(text, ".") && !strings.Contains(text, "e") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Count writes a number of things, such as "1 run" or "1,000 runs".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.Comma(int64(n)) + " " + thing
}
