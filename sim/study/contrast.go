package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/scenarios/metric"
)

// decide returns the decision of the contest, with how each design differs from the one to choose.
func (c *contest) decide() (d Decision) {
	winner := c.winner()
	reference := cmp.Or(winner, c.contenders[0])
	for _, x := range c.contenders {
		d.Designs = append(d.Designs, x.Design)
		if x != reference {
			c.contrast(x, reference)
		}
	}
	if winner == nil {
		return d
	}
	d.Recommended = DesignName(winner.Name)
	if c.isGated() {
		d.Cheapest = winner.Name
		return d
	}
	for _, by := range c.criteria {
		d.Criteria = append(d.Criteria, by.Criterion)
	}
	return d
}

// headline lists the metrics by which designs are always contrasted, besides the price.
var headline = []metric.ID{metric.DemandServed, metric.AllocationSuccess, metric.ScaleReversals, metric.TimeResilient, metric.LargestZoneShare}

// contrast fills in how x differs from the reference: in the headline metrics,
// and if nothing matters there, in whichever other metric it differs most.
func (c *contest) contrast(x, reference *contender) {
	x.Alike, x.Starved = true, x.Starved || c.starves(x, reference)
	always := append(slices.Clone(headline), metric.UpgradesFailed, c.price)
	for _, id := range always {
		x.Contrasts = append(x.Contrasts, c.contrastsIn(id, x, reference)...)
	}
	if slices.ContainsFunc(x.Contrasts, func(found Contrast) bool { return found.Matters }) {
		return
	}
	var others []Contrast
	for id := range metric.Count {
		if !slices.Contains(always, id) && !x.costliest.Misleads(id) {
			others = append(others, c.contrastsIn(id, x, reference)...)
		}
	}
	if others != nil {
		x.Contrasts = append(x.Contrasts, slices.MaxFunc(others, func(a, b Contrast) int { return cmp.Compare(a.telling(), b.telling()) }))
	}
}

// telling ranks a contrast by its size against its values, and puts first those that are better or worse.
func (c *Contrast) telling() float64 {
	size := math.Abs(c.To-c.From) / max(c.To, c.From)
	if c.Matters && (c.Verdict == Better || c.Verdict == Worse) {
		size++
	}
	return size
}

// contrastsIn returns one contrast for each way in which a metric differs, over the worlds.
func (c *contest) contrastsIn(id metric.ID, x, reference *contender) (found []Contrast) {
	for own, others := range x.pairs(reference) {
		_, verdict := difference(own, others, id, c.duration)
		x.Alike = x.Alike && (verdict == Same || verdict == "")
		if verdict == Same || verdict == Unresolved || verdict == "" {
			continue
		}
		at := slices.IndexFunc(found, func(f Contrast) bool { return f.Verdict == verdict })
		if at < 0 {
			at, found = len(found), append(found, Contrast{Metric: id.String(), Verdict: verdict})
		}
		f, from, to := &found[at], meanOf(others, id), meanOf(own, id)
		f.In = append(f.In, own.Name)
		if math.Abs(to-from) > math.Abs(f.To-f.From) {
			f.From, f.To, f.Matters = from, to, Matters(id, c.duration, from, to)
		}
	}
	return found
}

// Misleads reports whether a metric says nothing of a variant. Pools of one zone always look balanced, and a pool lowers its target to what it got.
func (v *Variant) Misleads(id metric.ID) bool {
	return v.Build.Pools > 0 && slices.Contains([]metric.ID{metric.SkewMean, metric.SkewMax, metric.TimeBalanced, metric.LongestImbalance, metric.HoursBelowTarget}, id)
}
