package search

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/bisect"
	"github.com/zonesim/zonesim/sim/study"
)

// findRanges finds where each variant passes. It tries values all over the range, since
// more need not be safer, and then narrows down each change between them.
func findRanges(sp *space) (*study.Scenario, error) {
	lattice := 17
	if runsInASecond(sp.scenario.Variants[0]) < sp.scenario.Runs {
		lattice = 9
	}
	r := &sp.axes[0]
	sp.found.Passes, sp.found.Range = map[string]*study.Range{}, &study.Range{From: r.Value(0), To: r.Value(r.Len - 1)}
	shown := map[int]bool{0: true, r.Len - 1: true}
	invalid := map[int]bool{}
	for _, base := range sp.scenario.Bases() {
		passes := func(i int) (bool, error) {
			s := sp.instantiate(base, r.Set(i))
			invalid[i] = invalid[i] || s == nil
			if s == nil {
				return false, nil
			}
			passed, err := passesEverywhere(sp, s)
			if problems, unmeasurable := errors.AsType[scenarios.Problems](err); unmeasurable {
				sp.skip(problems)
				invalid[i], err = true, nil
			}
			return passed, err
		}
		stretches, err := stretchesWhere(bisect.Lattice(r.Len, lattice), passes)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(stretches, func(a, b [2]int) int { return (b[1] - b[0]) - (a[1] - a[0]) })
		var ranges []study.Range
		for _, s := range stretches {
			ranges = append(ranges, study.Range{From: r.Value(s[0]), To: r.Value(s[1])})
			for _, i := range []int{max(0, s[0]-1), s[0], s[1], min(r.Len-1, s[1]+1)} {
				shown[i] = true
			}
		}
		sp.found.Passes[base] = nil
		if ranges != nil {
			sp.found.Passes[base] = &study.Range{From: ranges[0].From, To: ranges[0].To, Also: ranges[1:]}
		}
	}
	var labels []string
	for _, i := range slices.Sorted(maps.Keys(shown)) {
		if !invalid[i] {
			labels = append(labels, r.Label(i))
		}
	}
	if labels == nil {
		return nil, sp.invalid
	}
	// What is reported is a sweep over the ends of the ranges, and the values just beyond.
	options := sp.scenario.Options
	options.Vary, options.Sweep = nil, append(slices.Clone(options.Sweep), r.Key+"="+strings.Join(labels, ","))
	s, err := sp.scenario.With("", options)
	if err != nil {
		return nil, err
	}
	s.Runs = runsFor(s)
	return sp.study(s, sp.options)
}

// stretchesWhere returns the first and the last position of each in which holds is true, as far as some positions show them.
func stretchesWhere(positions []int, holds func(int) (bool, error)) (stretches [][2]int, err error) {
	held := false
	for k, i := range positions {
		ok, err := holds(i)
		edge := i
		switch {
		case err != nil:
		case ok && !held && k > 0:
			edge, err = bisect.Edge(i, positions[k-1], holds)
		case held && !ok:
			edge, err = bisect.Edge(positions[k-1], i, holds)
		}
		if err != nil {
			return nil, err
		}
		if ok && !held {
			stretches = append(stretches, [2]int{edge, i})
		} else if held {
			stretches[len(stretches)-1][1] = edge
		}
		held = ok
	}
	return stretches, nil
}

// passesEverywhere reports whether some design of s passes in every world. A first look settles the clear cases.
func passesEverywhere(sp *space, s *scenarios.Scenario) (bool, error) {
	const firstLook, sure = 4, 0.999
	runs := runsFor(s)
	options := study.Options{Jobs: sp.options.Jobs, Progress: sp.options.Progress, CheckAssumptions: sp.options.CheckAssumptions}
	if runs >= 100*firstLook {
		s.Runs, options.Confidence = runs/firstLook/2*2, sure
		if result, err := sp.study(s, options); err != nil {
			return false, err
		} else if !slices.ContainsFunc(result.Designs, func(d *study.Design) bool { return d.Verdict == study.Unresolved }) {
			return result.Passed(), nil
		}
	}
	s.Runs, options.Confidence = runs, 0
	result, err := sp.study(s, options)
	return err == nil && result.Passed(), err
}
