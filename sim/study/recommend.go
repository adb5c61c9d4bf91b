package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// A criterion is a Criterion with its metric looked up.
type criterion struct {
	Criterion
	id metric.ID
}

// criterionOf returns the least difference in a metric that matters, in runs of the given length.
func criterionOf(id metric.ID, duration engine.Seconds) criterion {
	c := criterion{Criterion{Metric: id.String(), Margin: 0.01, Relative: true}, id}
	switch {
	case id == metric.DemandServed:
		c.Margin, c.Relative = 0.001/100, false
	case id == metric.ScaleReversals:
		c.Margin, c.Relative = float64(duration)/float64(engine.Day), false
	case metric.Table[id].Unit == metric.Share:
		c.Margin, c.Relative = 0.02, false
	}
	return c
}

func criteriaFor(s *Scenario) (criteria []criterion) {
	ids := []metric.ID{metric.AllocationSuccess, metric.ScaleReversals, metric.LargestZoneShare, s.PriceMetric()}
	if slices.ContainsFunc(s.Variants, func(v *Variant) bool { _, ok := v.Metric(metric.DemandServed); return ok }) {
		ids[0], ids[2] = metric.DemandServed, metric.TimeResilient
	}
	for _, id := range ids {
		criteria = append(criteria, criterionOf(id, s.Duration))
	}
	return criteria
}

// matters reports whether two values are at least the margin apart.
func (c *criterion) matters(a, b float64) bool {
	margin := c.Margin
	if c.Relative {
		margin *= min(a, b)
	}
	return engine.AtLeast.Holds(math.Abs(a-b), margin)
}

// Matters reports whether two means of a metric are far enough apart to decide by.
func Matters(id metric.ID, duration engine.Seconds, a, b float64) bool {
	by := criterionOf(id, duration)
	return by.matters(a, b)
}

func meanOf(v *Variant, id metric.ID) float64 { return v.Metrics[id.String()].Mean }

// lag returns how far v is behind another, if that is resolved and matters, and else 0.
func (c *contest) lag(v, leader *Variant, by *criterion) float64 {
	own, best := meanOf(v, by.id), meanOf(leader, by.id)
	if !by.matters(own, best) {
		return 0
	}
	if _, verdict := difference(v, leader, by.id, c.duration); verdict != Worse {
		return 0
	}
	return math.Abs(own - best)
}

func (c *contest) isGated() bool {
	return slices.ContainsFunc(c.contenders, func(x *contender) bool { return x.Verdict != "" })
}

// winner returns the design to recommend, or nil.
func (c *contest) winner() *contender {
	if len(c.contenders) < 2 {
		return nil
	}
	field, gated := slices.Clone(c.contenders), c.isGated()
	if gated {
		field = slices.DeleteFunc(field, func(x *contender) bool { return x.Verdict != Pass })
	} else {
		for _, by := range c.criteria[:len(c.criteria)-1] {
			field = c.leastRegret(field, &by)
		}
	}
	if len(field) == 0 {
		return nil
	}
	return slices.MinFunc(c.cheapest(field), func(a, b *contender) int {
		if order := a.costliest.Complexity() - b.costliest.Complexity(); order != 0 || !gated && a.Base != b.Base {
			return cmp.Or(order, a.first-b.first)
		}
		return cmp.Or(cmp.Compare(a.Cost, b.Cost), a.first-b.first)
	})
}

// leastRegret keeps the designs that lag least behind the best, in the world where they lag most.
func (c *contest) leastRegret(field []*contender, by *criterion) []*contender {
	leaders := &contender{}
	for _, x := range field {
		leaders.worlds = append(leaders.worlds, make([]*Variant, max(0, len(x.worlds)-len(leaders.worlds)))...)
		for w, v := range x.worlds {
			if v != nil && leads(v, leaders.worlds[w], by.id) {
				leaders.worlds[w] = v
			}
		}
	}
	regrets, least := map[*contender]float64{}, math.Inf(1)
	for _, x := range field {
		for v, leader := range x.pairs(leaders) {
			regrets[x] = max(regrets[x], c.lag(v, leader, by))
		}
		least = min(least, regrets[x])
	}
	return slices.DeleteFunc(field, func(x *contender) bool { return by.matters(regrets[x], least) })
}

// leads reports whether v has measured a metric, and better than the leader so far, who may be nil.
func leads(v, leader *Variant, id metric.ID) bool {
	own, measured := v.Metric(id)
	if !measured || leader == nil {
		return measured
	}
	return own.Mean != meanOf(leader, id) && own.Mean > meanOf(leader, id) == (metric.Table[id].Better == metric.Higher)
}

// cheapest keeps the designs that cost no more than the cheapest, as far as that
// is resolved and matters. Those that fail to allocate are out of the running.
func (c *contest) cheapest(field []*contender) (tied []*contender) {
	slices.SortStableFunc(field, func(a, b *contender) int { return cmp.Compare(a.Cost, b.Cost) })
	for _, x := range field {
		if tied != nil && c.lag(x.costliest, tied[0].costliest, &c.criteria[len(c.criteria)-1]) > 0 {
			continue
		}
		x.Starved = slices.ContainsFunc(field, func(other *contender) bool { return c.starves(x, other) })
		if !x.Starved {
			tied = append(tied, x)
		}
	}
	if tied == nil {
		return field // each gets fewer than some other, in some world
	}
	return tied
}

// starves reports whether x asks for the same VMs as another, and gets fewer of them for certain.
func (c *contest) starves(x, other *contender) (fewer bool) {
	if x.asks != other.asks {
		return false
	}
	for own, others := range x.pairs(other) {
		for _, id := range []metric.ID{metric.AllocationSuccess, metric.EventualSuccess} {
			if meanOf(own, id) < meanOf(others, id) {
				_, verdict := difference(own, others, id, c.duration)
				fewer = fewer || verdict == Worse
			}
		}
	}
	return fewer
}
