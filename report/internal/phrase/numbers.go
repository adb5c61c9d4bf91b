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
	// inUnitsOf is the time in which hours are written, unless it is 0.
	inUnitsOf engine.Seconds
}

const maxDecimals = 5

// StyleFor returns the style that shows as many digits as the intervals
// justify, and enough never to round a loss up to 100% or down to 0.
func StyleFor(id metric.ID, values ...study.Interval) Style {
	s := Style{Unit: metric.Table[id].Unit}
	if s.Unit == metric.Hours {
		s.inUnitsOf = timeUnitFor(values)
	}
	largest, whole, certain := 0.0, true, 0
	for _, v := range values {
		mean := math.Abs(s.scale(v.Mean))
		largest, whole = max(largest, mean), whole && engine.Equal(mean, math.Round(mean)) && v.Low == v.High
		if s.Unit == metric.Share {
			loss := decimalsFor(min(mean, 100-mean))
			s.Decimals = max(s.Decimals, loss, min(max(2, loss+1), decimalsFor(s.scale(float64(v.High-v.Low))/2)))
		} else {
			s.Decimals, certain = max(s.Decimals, min(2, decimalsFor(mean))), max(certain, decimalsFor(s.scale(float64(v.High-v.Low))/2))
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

// timeUnitFor returns a unit in which some hours do not all look like nothing, or 0 if hours will do.
func timeUnitFor(values []study.Interval) engine.Seconds {
	longest := 0.0
	for _, v := range values {
		longest = max(longest, math.Abs(v.Mean)*float64(engine.Hour))
	}
	switch {
	case longest == 0 || longest >= float64(6*engine.Minute):
		return 0
	case longest >= float64(2*engine.Minute):
		return engine.Minute
	}
	return 1
}

// IsFlawless reports whether an estimate comes from runs of which none showed a loss.
func IsFlawless(id metric.ID, i study.Interval) bool {
	return i.Mean == id.Flawless() && i.Low != i.High
}

// Shown returns an estimate as tables and charts show it. A flawless one has no
// interval there, since that would make it look riskier than one with losses.
func Shown(id metric.ID, i study.Interval) study.Interval {
	if IsFlawless(id, i) {
		i.Low, i.High = study.Bound(i.Mean), study.Bound(i.Mean)
	}
	return i
}

// StyleOver returns the style for a metric's means over some variants.
func StyleOver(id metric.ID, variants ...*study.Variant) Style {
	var values []study.Interval
	for _, v := range variants {
		if s, ok := v.Metric(id); ok {
			values = append(values, Shown(id, s.Interval))
		}
	}
	return StyleFor(id, values...)
}

// Figure writes one value of a metric.
func Figure(id metric.ID, v float64) string { return StyleFor(id, study.Interval{Mean: v}).Value(v) }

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
	if s.inUnitsOf > 0 {
		return v * float64(engine.Hour/s.inUnitsOf)
	}
	return v
}

// Bare writes a value without its unit.
func (s Style) Bare(v float64) string { return Fixed(s.scale(v), s.Decimals) }

// Value writes a value with its unit. It never rounds to 0 or to 100% what is neither.
func (s Style) Value(v float64) string {
	text := s.notRoundedAway(v)
	switch s.Unit {
	case metric.Share:
		if v == 1 {
			text = "100"
		} else if text == s.Bare(1) {
			text = "<100"
		}
		return text + "%"
	case metric.Hours:
		return text + map[engine.Seconds]string{0: " h", engine.Minute: " min", 1: " s"}[s.inUnitsOf]
	default:
		return text
	}
}

func (s Style) notRoundedAway(v float64) string {
	if v == 0 {
		return "0"
	}
	if s.Bare(v) == s.Bare(0) {
		return strconv.FormatFloat(rounded(s.scale(v)), 'f', -1, 64)
	}
	return s.Bare(v)
}

// rounded keeps one digit.
func rounded(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', 0, 64), 64) // what was just written can be read
	return v
}

// Change writes a difference, with its sign. That of two shares is in points.
func (s Style) Change(v float64) string {
	text := s.Value(v)
	if s.Unit == metric.Share {
		text = s.notRoundedAway(v) + " pt"
	}
	if v > 0 {
		return "+" + text
	}
	return text
}

// Bounds writes an interval, rounded outward: as ± if it is about even around the
// mean, else by its ends, and not at all if it is a single value.
func (s Style) Bounds(i study.Interval) string {
	if engine.Equal(float64(i.Low), float64(i.High)) {
		return ""
	}
	step := s.scale(1) * math.Pow10(s.Decimals)
	below, above := i.Mean-float64(i.Low), float64(i.High)-i.Mean
	if half := max(below, above); min(below, above) > 0.75*half && (i.Low < 0 || math.Ceil(half*step)/step <= i.Mean) {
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
	if math.IsNaN(v) {
		return "?"
	} else if math.Abs(v) >= 1e15 {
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
func Number(v float64) string {
	return trimZeros(Style{Decimals: decimalsFor(math.Abs(v) / 100)}.notRoundedAway(v))
}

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

// Percent writes a share to about three digits.
func Percent(share float64) string { return Number(100*share) + "%" }
