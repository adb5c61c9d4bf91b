package stats

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// EnoughRuns is how many runs must show something before the runs alone say how likely it is.
const EnoughRuns = 30

// A Sample is one quantity, run by run.
type Sample struct {
	// Values is NaN for a run with nothing to measure.
	Values []float64
	// Weights says how much each run counts, and is nil if all count alike.
	Weights []float64
	// Sizes holds what each value is a rate of, and is nil if it is none. The
	// mean of rates is total over total.
	Sizes []float64
	Confidence
}

// Weight returns how much a run counts.
func (s *Sample) Weight(run int) float64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[run]
}

// mass returns how much a run adds to the mean.
func (s *Sample) mass(run int) float64 {
	switch {
	case math.IsNaN(s.Values[run]):
		return 0
	case s.Sizes == nil:
		return s.Weight(run)
	}
	return s.Weight(run) * s.Sizes[run]
}

// A Mean is R = Σ mass × value / Σ mass, over the runs that measured something.
type Mean struct {
	Value float64
	// Min and Max are those of the runs.
	Min, Max float64

	sample   *Sample
	perMass  float64
	measured int
}

// Mean returns that of s, unless no run measured anything.
func (s *Sample) Mean() (m Mean, measured bool) {
	first := slices.IndexFunc(s.Values, func(v float64) bool { return !math.IsNaN(v) })
	if first < 0 {
		return m, false
	}
	// Summing offsets from the first value keeps a constant sample exactly constant.
	origin := s.Values[first]
	m = Mean{Min: origin, Max: origin, sample: s}
	var sum, masses float64
	for run, v := range s.Values {
		if mass := s.mass(run); mass > 0 {
			sum, masses = sum+mass*(v-origin), masses+mass
			m.Min, m.Max = min(m.Min, v), max(m.Max, v)
			m.measured++
		}
	}
	m.Value, m.perMass = min(max(origin+sum/masses, m.Min), m.Max), 1/masses
	return m, true
}

// influence returns a run's part in the error of the mean, by the delta method.
func (m *Mean) influence(run int) float64 {
	if mass := m.sample.mass(run); mass > 0 {
		return mass * (m.sample.Values[run] - m.Value) * m.perMass
	}
	return 0
}

// Interval returns that of the mean. A run unlike any that was seen might be as
// low as below, or as high as above. Where few runs rise above the lowest, or
// fall below the highest, the interval leaves room for such runs.
func (m *Mean) Interval(below, above float64) Interval {
	return m.Projected(len(m.sample.Values), below, above)
}

// Projected returns about the interval that so many runs like these would give.
func (m *Mean) Projected(runs int, below, above float64) Interval {
	var shape errorShape
	var aboveMin, belowMax int
	for run, v := range m.sample.Values {
		shape.add(m.influence(run))
		if v > m.Min && !engine.Equal(v, m.Min) {
			aboveMin++
		}
		if v < m.Max && !engine.Equal(v, m.Max) {
			belowMax++
		}
	}
	i := shape.interval(m.sample.Confidence, m.Value, shape.lowest, shape.highest)
	if runs != shape.runs {
		narrower := Bound(math.Sqrt(float64(shape.runs) / float64(runs)))
		i.Low, i.High = Bound(m.Value)-(Bound(m.Value)-i.Low)*narrower, Bound(m.Value)+(i.High-Bound(m.Value))*narrower
	}
	chance := m.sample.UnseenChance(m.measured * runs / shape.runs)
	if aboveMin*runs < EnoughRuns*shape.runs {
		i.High = max(i.High, Bound(m.Min+chance*(above-m.Min)))
	}
	if belowMax*runs < EnoughRuns*shape.runs {
		i.Low = min(i.Low, Bound(m.Max-chance*(m.Max-below)))
	}
	return i
}

// Difference returns a less b, whose runs met the same luck, and whether any
// run differs. A run unlike any that was seen might differ by as much as unseen.
func Difference(a, b *Mean, unseen float64) (d Interval, differs bool) {
	var shape errorShape
	var differing, reweighted int
	for run, v := range a.sample.Values {
		shape.add(a.influence(run) - b.influence(run))
		if other := b.sample.Values[run]; !engine.Equal(v, other) && !math.IsNaN(v+other) {
			differing++
		} else if a.sample.mass(run) != b.sample.mass(run) {
			reweighted++
		}
	}
	// Equal values can still add up differently, if the runs count differently.
	if differing == 0 && !engine.Equal(a.Value, b.Value) {
		differing = reweighted
	}
	if differing > 0 {
		// The one more run may go either way, so that a handful settle nothing.
		largest := max(-shape.lowest, shape.highest)
		d = shape.interval(a.sample.Confidence, a.Value-b.Value, -largest, largest)
	}
	if room := Bound(unseen * a.sample.UnseenChance(shape.runs)); differing < EnoughRuns {
		if d.High >= 0 {
			d.High = max(d.High, room)
		}
		if d.Low <= 0 {
			d.Low = min(d.Low, 0-room)
		}
	}
	return d, differing > 0
}
