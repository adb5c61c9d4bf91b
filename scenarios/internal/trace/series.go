package trace

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A Series is values over time, oldest first. It has at least one point.
type Series struct {
	Unix   []int64
	Values []float64
	// Interval is the usual number of seconds between points, and End when the last stops holding.
	Interval, End int64
	// Holes are the stretches, in order, through which a value holds only for want of another.
	Holes []Stretch

	nature
}

// A Stretch is from one moment up to another, in seconds since 1970.
type Stretch struct{ From, To int64 }

// A nature is what a file says of its values.
type nature struct {
	// Percent is set if they are percentages, such as mean CPU.
	Percent bool
	// PerMinute is set if they were totals over each interval, and have been turned into a rate.
	PerMinute bool
}

// A point is one value, or NaN for a gap, with the line that it came from.
type point struct {
	unix  int64
	value float64
	line  int
}

// Regular returns the series that has a value every so many seconds. There must be one.
func Regular(from, every int64, values []float64) *Series {
	s := &Series{Values: values, Interval: every, End: from + every*int64(len(values))}
	for i := range values {
		s.Unix = append(s.Unix, from+every*int64(i))
	}
	return s
}

// At returns the value that holds at a moment, or before the series, its first.
func (s *Series) At(unix int64) float64 {
	after, _ := slices.BinarySearch(s.Unix, unix+1)
	return s.Values[max(0, after-1)]
}

// Series puts the points of m in order, and deals with their gaps.
func (m *Measure) Series(gaps Gaps) (*Series, error) {
	points, err := inOrder(m.points)
	if err != nil {
		return nil, err
	}
	steps := stepsOf(points)
	s := &Series{Unix: make([]int64, 0, len(points)), Values: make([]float64, 0, len(points)), Interval: cmp.Or(m.interval, steps.usual), nature: m.nature}
	per, blank := 1.0, false
	if m.PerMinute {
		per = 60 / float64(s.Interval)
	}
	for _, p := range points {
		if math.IsNaN(p.value) && gaps != Zero {
			blank = true
			continue
		}
		// Between the points of an uneven series, such as a list of changes, nothing is missing.
		switch missing := p.unix - s.End; {
		case len(s.Unix) == 0:
		case 2*missing > s.Interval && (gaps == Zero || gaps == HoldShort && m.counts && missing <= longestHold(s.Interval)):
			s.add(s.End, 0)
		case gaps == HoldShort && missing > longestHold(s.Interval) && (blank || steps.even || m.interval > 0 || m.counts):
			s.Holes = append(s.Holes, Stretch{s.End, p.unix})
		}
		s.add(p.unix, orZero(p.value)*per)
		blank = false
	}
	if len(s.Unix) == 0 || s.Interval <= 0 {
		return nil, errorAt(0, "export a longer period, or use level for a constant", "a trace needs at least two values, and this has %d", len(s.Unix))
	}
	return s, nil
}

func longestHold(interval int64) int64 { return max(3*interval, 3600) }

func orZero(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return value
}

func (s *Series) add(unix int64, value float64) {
	s.Unix, s.Values, s.End = append(s.Unix, unix), append(s.Values, value), unix+s.Interval
}

// inOrder sorts points, and keeps one for each moment.
func inOrder(points []point) ([]point, error) {
	byTime := func(a, b point) int { return cmp.Compare(a.unix, b.unix) }
	if !slices.IsSortedFunc(points, byTime) {
		slices.SortStableFunc(points, byTime)
	}
	kept := points[:0]
	for _, p := range points {
		switch last := len(kept) - 1; {
		case p.value < 0 || p.value > maxValue:
			return nil, errorAt(p.line, "a trace holds demand or capacity; leave the cell empty for a gap", "the value %g is out of range", p.value)
		case last < 0 || p.unix != kept[last].unix:
			kept = append(kept, p)
		case math.IsNaN(kept[last].value):
			kept[last] = p
		case p.value != kept[last].value && !math.IsNaN(p.value):
			return nil, errorAt(p.line, `if each row is one request, add combine = "count"; if clocks went back here, set time_zone; or else keep one series in a column`,
				"%s has two values, %g and %g", time.Unix(p.unix, 0).UTC().Format(time.RFC3339), kept[last].value, p.value)
		}
	}
	return kept, nil
}

// steps describes the times between points.
type steps struct {
	usual int64
	// even is set if there are enough to tell, and nearly all are about as long as usual.
	even bool
}

// stepsOf takes points in order.
func stepsOf(points []point) (s steps) {
	if len(points) < 2 {
		return s
	}
	all := make([]int64, len(points)-1)
	for i := range all {
		all[i] = points[i+1].unix - points[i].unix
	}
	slices.Sort(all)
	s.usual = all[(len(all)-1)/2]
	from, _ := slices.BinarySearch(all, s.usual-s.usual/10)
	to, _ := slices.BinarySearch(all, s.usual+s.usual/10+1)
	s.even = s.usual > 0 && to-from >= 6 && 4*(to-from) >= 3*len(all)
	return s
}
