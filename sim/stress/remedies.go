package stress

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/trials"
	"github.com/zonesim/zonesim/sim/search"
	"github.com/zonesim/zonesim/sim/study"
)

// findRemedies returns, for each drill that the chosen design fails, the least of each remedy that mends that, the cheapest first.
func findRemedies(b *bench, result *study.Scenario, chosen int) ([]study.Remedy, error) {
	found, design := []study.Remedy{}, b.designs.Variants[chosen]
	written, err := b.written(design.Name, "")
	if err != nil {
		return nil, err
	}
	story, err := b.tell(written)
	if err != nil {
		return nil, err
	}
	for _, c := range b.courses {
		m := &mending{course: c, priced: result.PriceMetric() == metric.Cost}
		if m.drill, err = c.at(design.Name, c.Standard); err != nil {
			return nil, err
		}
		if m.harm, err = c.harmIn(m.drill, b.designs.Runs); err != nil {
			return nil, err
		}
		if m.isMended(m.harm) {
			continue
		}
		calm, err := c.play(c.calm(m.drill), b.designs.Runs)
		if err != nil {
			return nil, err
		}
		spoilt, _ := c.harmOf(calm, nil, b.designs.Runs).spoilt(0)
		m.flawless = spoilt == 0
		m.drilled = c.atStandard[chosen].Variant
		own, err := m.weigh(remediesFor(newFleet(story, design, m.harm, b.Tolerance), c.RunsShort(m.drilled)))
		if err != nil {
			return nil, err
		}
		found = append(found, own...)
	}
	return found, nil
}

// A mending is the search for remedies to one drill.
type mending struct {
	*course
	// drill is the design at the standard severity, which makes it drilled and does it harm.
	drill   trial
	drilled *scenarios.Variant
	harm    *harm
	// flawless is set if the design loses nothing without the drill. No remedy is then taken to.
	flawless bool
	priced   bool
}

// weigh returns the least dose of each remedy, without the lesser ones that cost no less than more VMs.
func (m *mending) weigh(remedies []remedy) (found []study.Remedy, err error) {
	for _, r := range remedies {
		least := study.Remedy{Drill: m.Name, Kind: r.kind, Set: []string{}}
		if err := m.findDose(&r, &least); err != nil {
			return nil, err
		}
		if !r.lesser || len(least.Set) > 0 && (len(found[0].Set) == 0 || least.ExtraCost < found[0].ExtraCost) {
			found = append(found, least)
		}
	}
	slices.SortStableFunc(found, func(a, b study.Remedy) int {
		return cmp.Or(min(1, len(b.Set))-min(1, len(a.Set)), cmp.Compare(a.ExtraCost, b.ExtraCost))
	})
	return found, nil
}

// isMended reports whether few enough of all runs are spoilt, given the harm of some.
func (m *mending) isMended(h *harm) bool {
	spoilt, _ := h.spoilt(m.Tolerance)
	_, all := m.harm.spoilt(m.Tolerance)
	return engine.AtMost.Holds(spoilt/all, mayMiss)
}

// with returns the drill for the design with some overrides of a remedy.
func (m *mending) with(r *remedy, set []string) trial {
	t := trial{m.drill.design, m.drill.fragment, set}
	if r.shortSizes != nil {
		t.fragment = m.stretch + m.ForSizes(m.drilled, m.zones[t.design], m.Standard, r.shortSizes)
	}
	return t
}

// holds plays a trial on more and more of the runs in an order, or as they come, for as long as it may be mended.
func (m *mending) holds(t trial, order []int, stages ...int) (bool, error) {
	var calm *trials.Growing
	fresh := func(t trial) (*trials.Growing, error) {
		g, err := m.prepare(t)
		if err != nil || order == nil {
			return g, err
		}
		return &trials.Growing{Variant: g.Variant}, nil
	}
	drilled, err := fresh(t)
	if _, invalid := errors.AsType[scenarios.Problems](err); invalid {
		return false, nil
	}
	player := m.player
	player.Order = order
	for i := 0; i < len(stages) && err == nil; i++ {
		runs := min(stages[i], m.designs.Runs)
		if _, err = player.Grow(m.ctx, runs, drilled); err != nil || m.isMended(m.harmOf(drilled, nil, runs)) {
			continue
		} else if m.flawless {
			return false, nil
		}
		// Some of the loss may not be the drill's.
		if calm == nil {
			calm, err = fresh(m.calm(t))
		}
		if err == nil {
			_, err = player.Grow(m.ctx, runs, calm)
		}
		if err == nil && !m.isMended(m.harmOf(drilled, calm, runs)) {
			return false, nil
		}
	}
	return err == nil, err
}

// mayMend plays only the runs that hurt most without a remedy. If it says no, that is certain.
func (m *mending) mayMend(t trial) (bool, error) {
	tooMany := int(mayMiss*float64(m.designs.Runs)) + 1
	return m.holds(t, m.harm.worstFirst(), tooMany*5/4, tooMany*3)
}

// mends plays all runs, unless fewer settle it.
func (m *mending) mends(t trial) (bool, error) {
	return m.holds(t, nil, m.designs.Runs/4+1, m.designs.Runs/2+1, m.designs.Runs)
}

// leastDose returns that of a remedy on top of some overrides, or 0 if none helps or none is needed.
func (m *mending) leastDose(r *remedy, first []string) (int, error) {
	by := func(test func(trial) (bool, error)) func(int) (bool, error) {
		return func(n int) (bool, error) {
			set, _ := r.dose(n)
			return test(m.with(r, slices.Concat(first, set)))
		}
	}
	if helps, err := by(m.mayMend)(r.most); !helps {
		return 0, err
	}
	if first != nil {
		if needless, err := m.mends(trial{m.drill.design, m.drill.fragment, first}); needless || err != nil {
			return 0, err
		}
	}
	n, err := search.Edge(r.most, 0, by(m.mayMend))
	// Other runs may need more, so it goes up in growing steps until all agree.
	for tooFew, step := n-1, 1+n/100; err == nil && tooFew < r.most; step *= 3 {
		var enough bool
		if enough, err = by(m.mends)(n); enough {
			return search.Edge(n, tooFew, by(m.mends))
		}
		tooFew, n = n, min(r.most, n+step)
	}
	return 0, err
}

// findDose fills in the least of a remedy that mends the drill, if any does.
func (m *mending) findDose(r *remedy, least *study.Remedy) error {
	var lifted []string
	if m.drilled.Quota != engine.Unlimited && !r.ofQuota {
		lifted = []string{"quota_vcpus=unset"}
	}
	n, err := m.leastDose(r, lifted)
	if n == 0 || err != nil {
		return err
	}
	least.Set, least.Change = r.dose(n)
	least.Assumes = r.assumes
	if lifted != nil {
		if err := m.checkQuota(r, least, lifted); err != nil {
			return err
		}
	}
	least.ExtraCost, err = m.extraCost(least.Set)
	return err
}

// checkQuota adds to a remedy the overrides that lift the quota, unless it does without.
func (m *mending) checkQuota(r *remedy, least *study.Remedy, lifted []string) error {
	free, err := m.play(m.with(r, slices.Concat(lifted, least.Set)), m.designs.Runs)
	if err != nil {
		return err
	}
	assumes := "the quota is raised"
	if vcpus := int(slices.Max(free.Columns[metric.VCPUsPeak])); vcpus > m.drilled.Quota {
		assumes += fmt.Sprintf(" to %d vCPUs or more", vcpus)
	} else if fits, err := m.mends(m.with(r, least.Set)); fits || err != nil {
		return err
	}
	if least.Assumes != "" {
		assumes = least.Assumes + ", and " + assumes
	}
	least.Set, least.Assumes = slices.Concat(least.Set, lifted), assumes
	return nil
}

// extraCost returns by what share the design costs more than today's with some overrides, and no drill.
func (m *mending) extraCost(set []string) (float64, error) {
	var costs [2]float64
	runs := min(firstLook, m.designs.Runs)
	for i, t := range []trial{{design: m.drill.design, set: set}, {design: m.today().Name}} {
		if !m.priced {
			t.set = append(slices.Clip(t.set), "price_per_hour=1") // unlike hours, this has Spot's discount
		}
		g, err := m.play(t, runs)
		if err != nil {
			return 0, err
		}
		first := g.First(runs)
		costs[i] = meanOf(first.Columns.Of(metric.Cost, first.Weights))
	}
	if costs[1] == 0 || engine.Equal(costs[0], costs[1]) {
		return 0, nil
	}
	return costs[0]/costs[1] - 1, nil
}
