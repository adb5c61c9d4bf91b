package trace

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"
)

// Sum adds up the parts of one metric, such as the VMs of a set, interval by interval.
// It also returns how many parts had a value. One that is briefly silent still counts.
func Sum(parts []*Measure, gaps Gaps) (sum, count *Series, err error) {
	var intervals []int64
	from, to := int64(math.MaxInt64), int64(math.MinInt64)
	for _, m := range parts {
		if m.points, err = inOrder(m.points); err != nil {
			return nil, nil, err
		}
		if interval := cmp.Or(m.interval, stepsOf(m.points).usual); interval > 0 {
			intervals = append(intervals, interval)
		}
		from, to = min(from, m.points[0].unix), max(to, m.points[len(m.points)-1].unix)
	}
	if intervals == nil {
		return nil, nil, errorAt(0, "export a longer period", "no series has two values")
	}
	slices.Sort(intervals)
	interval := intervals[len(intervals)/2]
	sums, err := blankGrid(from, to+interval/10, interval)
	if err != nil {
		return nil, nil, err
	}
	counts := slices.Clone(sums)
	for _, m := range parts {
		for at, value := range m.onGrid(from, interval, gaps != Zero && !m.counts && !m.shifting) {
			sums[at].value, counts[at].value = orZero(sums[at].value)+value, orZero(counts[at].value)+1
		}
	}
	if sum, err = (&Measure{points: sums, interval: interval, counts: parts[0].counts, nature: nature{PerMinute: parts[0].PerMinute}}).Series(gaps); err == nil {
		count, err = (&Measure{points: counts, interval: interval}).Series(gaps)
	}
	return sum, count, err
}

// onGrid yields the first value of m in each interval from a moment on, and may fill a gap of one.
func (m *Measure) onGrid(from, interval int64, fill bool) iter.Seq2[int64, float64] {
	return func(yield func(int64, float64) bool) {
		last, held := int64(-3), 0.0
		for _, p := range m.points {
			at := (p.unix - from + interval/10) / interval // clocks jitter
			if math.IsNaN(p.value) || at == last {
				continue
			}
			if fill && at == last+2 && !yield(last+1, held) || !yield(at, p.value) {
				return
			}
			last, held = at, p.value
		}
	}
}

// blankGrid returns a gap for each interval from one moment to another.
func blankGrid(from, to, interval int64) ([]point, error) {
	if (to-from)/interval >= MaxRows {
		return nil, tooManyRows()
	}
	grid := make([]point, (to-from)/interval+1)
	for i := range grid {
		grid[i] = point{unix: from + int64(i)*interval, value: math.NaN()}
	}
	return grid, nil
}

// countRows returns how many points lie in each minute. There must be one.
func countRows(points []point) (*Series, error) {
	from, to := points[0].unix, points[0].unix
	for _, p := range points {
		from, to = min(from, p.unix), max(to, p.unix)
	}
	from = time.Unix(from, 0).Truncate(time.Minute).Unix()
	minutes, err := blankGrid(from, to, 60)
	if err != nil {
		return nil, err
	}
	for _, p := range points {
		minute := &minutes[(p.unix-from)/60]
		minute.value = orZero(minute.value) + 1
	}
	return (&Measure{points: minutes, interval: 60, nature: nature{PerMinute: true}}).Series(Zero)
}

// Times returns the product of two series for as long as both last, or nil if they do not meet.
func (s *Series) Times(other *Series) *Series {
	from, end := max(s.Unix[0], other.Unix[0]), min(s.End, other.End)
	if from >= end {
		return nil
	}
	product := &Series{Interval: min(s.Interval, other.Interval), End: end, nature: nature{PerMinute: s.PerMinute || other.PerMinute}}
	moments := slices.Concat(s.Unix, other.Unix)
	slices.Sort(moments)
	for _, unix := range slices.Compact(moments) {
		if from <= unix && unix < end {
			product.Unix, product.Values = append(product.Unix, unix), append(product.Values, s.At(unix)*other.At(unix))
		}
	}
	product.Holes = slices.DeleteFunc(slices.Concat(s.Holes, other.Holes), func(hole Stretch) bool { return hole.To <= from || hole.From >= end })
	slices.SortFunc(product.Holes, func(a, b Stretch) int { return cmp.Compare(a.From, b.From) })
	return product
}
