package study

import (
	"context"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/stats"
)

// difference compares a metric of v with a baseline's, run by run. The verdict
// is empty if either did not measure it.
func difference(v, baseline *Variant, id metric.ID, duration engine.Seconds) (Interval, Verdict) {
	a, measuredA := v.sample(id).Mean()
	b, measuredB := baseline.sample(id).Mean()
	var d Interval
	switch {
	case !measuredA || !measuredB:
		return d, ""
	case v.Exact && baseline.Exact && engine.Equal(a.Value, b.Value):
		return d, Same
	case v.Exact && baseline.Exact:
		d = stats.Exactly(a.Value - b.Value)
	default:
		below, above := id.Unseen(b.Value, b.Value, duration, min(duration, engine.Day))
		var differs bool
		d, differs = stats.Difference(&a, &b, max(b.Value-below, above-b.Value))
		d = d.Within(-most(id), most(id))
		if !differs {
			return d, Same
		}
	}
	return d, judgeDifference(d, metric.Table[id].Better)
}

func judgeDifference(d Interval, better metric.Side) Verdict {
	higher, lower := d.Low > 0, d.High < 0
	switch {
	case !higher && !lower:
		return Unresolved
	case better == metric.Neither && higher:
		return Higher
	case better == metric.Neither:
		return Lower
	case higher == (better == metric.Higher):
		return Better
	}
	return Worse
}

// compare sets each variant against the first of its sweep combination, or, if
// combinations have only one variant each, against the very first.
func compare(ctx context.Context, p *plan, variants []*Variant) ([]Comparison, error) {
	several := slices.ContainsFunc(variants, func(v *Variant) bool { return v.Base != variants[0].Base })
	baselines := make([]int, len(variants))
	for i, v := range variants {
		baselines[i] = i
		if i > 0 && (!several || variants[i-1].Combination == v.Combination) {
			baselines[i] = baselines[i-1]
		}
	}
	byVariant := make([][]Comparison, len(variants))
	err := each(ctx, p.player.Jobs, len(variants), func(i int) error {
		v, baseline := variants[i], variants[baselines[i]]
		if v == baseline {
			return nil
		}
		identical := p.Variants[i].SameRuns(p.Variants[baselines[i]])
		starved := false
		for id := range metric.Count {
			d, verdict := difference(v, baseline, id, p.Variants[i].Duration)
			starved = starved || id.PerRequest() && verdict == Worse
			// A saving that comes from failed allocations, or from a missing price, is no win.
			if (starved || id == metric.Cost && v.PartlyPriced) && verdict == Better && metric.Table[id].Nature == metric.Billable {
				verdict = Lower
			}
			if identical {
				d = Interval{} // not even an unseen run could differ
			}
			if verdict != "" {
				byVariant[i] = append(byVariant[i], Comparison{v.Name, baseline.Name, id.String(), d, verdict})
			}
		}
		return nil
	})
	return append([]Comparison{}, slices.Concat(byVariant...)...), err
}
