package trace

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var withFraction = regexp.MustCompile(`:[0-9]{2}[.,]0*[1-9]`)

// split returns a measure for each label, if several series take turns in the rows, and else just m.
func split(m *Measure, rows []row, combine Combine) ([]*Measure, error) {
	parts, turns := byLabel(m, rows)
	if len(parts) == 1 {
		m.Percent = parts[0].Percent
	}
	if combine == OneSeries {
		return []*Measure{m}, nil
	}
	sorted := sortedCopy(m.points)
	together := stepsOf(sorted)
	// A remark beside one even series changes now and then. The name of a series changes on nearly every row.
	unlabelled := slices.ContainsFunc(rows, func(r row) bool { return r.label == "" })
	if len(parts) > 1 && 2*len(parts) <= len(rows) && (sideBySide(parts) || !unlabelled && overlap(parts) && (!together.even || 10*turns >= 9*(len(rows)-1))) {
		return parts, nil
	}
	fractions, many := withFraction.MatchString(rows[0].when), len(rows) > 7
	if !together.even && (together.usual < 60 && (fractions || many) && !isSteady(sorted) || fractions && many && withFraction.MatchString(rows[1].when) && offBeat(sortedCopy(m.points), together.usual)) {
		return nil, errorAt(0, `add combine = "count" for the rows in each minute, or combine = "none" if the values are a series`,
			"the rows come at uneven moments, like one for each request")
	}
	return []*Measure{m}, nil
}

// byLabel also returns how often the label changes from one row to the next.
func byLabel(m *Measure, rows []row) (parts []*Measure, turns int) {
	labelled := map[string]*Measure{}
	for i, r := range rows {
		if i > 0 && r.label != rows[i-1].label {
			turns++
		}
		part := labelled[r.label]
		if part == nil {
			part = &Measure{Metric: m.Metric, Part: strings.TrimPrefix(m.Part+"/"+r.label, "/"), nature: m.nature, counts: m.counts, shifting: m.shifting}
			part.Percent = part.Percent || namesPercent.MatchString(r.label)
			parts, labelled[r.label] = append(parts, part), part
		}
		part.points = append(part.points, m.points[i])
	}
	return parts, turns
}

func sortedCopy(points []point) []point {
	return slices.SortedFunc(slices.Values(points), func(a, b point) int { return cmp.Compare(a.unix, b.unix) })
}

// sideBySide reports whether the parts that keep a beat of their own last, added up, well longer than the file.
func sideBySide(parts []*Measure) bool {
	var lasts int64
	from, to := parts[0].points[0].unix, parts[0].points[0].unix
	for _, part := range parts {
		points := sortedCopy(part.points)
		first, last := points[0].unix, points[len(points)-1].unix
		from, to = min(from, first), max(to, last)
		if s, n := stepsOf(points), int64(len(points)-1); n > 1 && (s.even || s.usual*n == last-first) {
			lasts += s.usual * n
		}
	}
	return 10*lasts > 11*(to-from)
}

// offBeat reports whether many steps between sorted points are no whole number of usual ones, as they would be around gaps.
func offBeat(sorted []point, usual int64) bool {
	off := 0
	for i, p := range sorted[1:] {
		if usual > 0 && (p.unix-sorted[i].unix+usual/10)%usual > usual/5 {
			off++
		}
	}
	return 3*off >= len(sorted)
}

// overlap reports whether some part starts before the one before it has ended.
func overlap(parts []*Measure) bool {
	for i, part := range parts[1:] {
		if before := parts[i].points; part.points[0].unix < before[len(before)-1].unix {
			return true
		}
	}
	return false
}

// isSteady reports whether the distinct moments of sorted points are at least a minute apart, or evenly so.
func isSteady(sorted []point) bool {
	moments := slices.CompactFunc(sorted, func(a, b point) bool { return a.unix == b.unix })
	s := stepsOf(moments)
	return s.even || s.usual >= 60 || moments[len(moments)-1].unix-moments[0].unix == s.usual*int64(len(moments)-1)
}
