package stress

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/bisect"
	"github.com/zonesim/zonesim/sim/internal/trials"
	"github.com/zonesim/zonesim/sim/study"
)

// findRemedies returns, for each drill that the chosen design fails, the least of each remedy that mends that, the cheapest first.
func findRemedies(b *bench, result *study.Scenario, chosen int) ([]study.Remedy, error) {
	found, design := []study.Remedy{}, b.designs.Variants[chosen]
	result.CostBasis = design.Name
	if b.today().IsToday {
		result.CostBasis = b.today().Name
	}
	written, err := b.written(design.Name, "")
	if err != nil {
		return nil, err
	}
	story, err := b.tell(written)
	if err != nil {
		return nil, err
	}
	for _, c := range b.courses {
		m := &mending{course: c, costBasis: result.CostBasis, costToBeat: math.Inf(1), priced: result.PriceMetric() == metric.Cost}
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
		m.flawless, m.order = spoilt == 0, m.harm.worstFirst(nil)
		m.drilled = c.atStandard[chosen].Variant
		m.weak = weakSetsOf(story, design, m.harm, b.Tolerance)
		own, err := m.weigh(remediesFor(m.weak, c.RunsShort(m.drilled)))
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
	drill   setup
	drilled *scenarios.Variant
	harm    *harm
	weak    weakSets
	// order has the runs that have been hardest to mend first.
	order []int
	// flawless is set if the design loses nothing without the drill. No remedy is then taken to.
	flawless  bool
	priced    bool
	costBasis string
	// costToBeat is that of more VMs, once it is known that they help.
	costToBeat float64
}

// weigh returns the least dose of each remedy, without the lesser ones that cost no less than more VMs.
func (m *mending) weigh(remedies []remedy) (found []study.Remedy, err error) {
	for _, r := range remedies {
		least := study.Remedy{Drill: m.Name, Kind: r.kind, Set: []string{}}
		if err := m.findDose(&r, &least); err != nil {
			return nil, err
		}
		if found == nil && len(least.Set) > 0 {
			m.costToBeat = least.ExtraCost
		}
		if !r.lesser || len(least.Set) > 0 {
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
func (m *mending) with(r *remedy, set []string) setup {
	t := setup{m.drill.design, m.drill.fragment, set}
	if r.shortSizes != nil {
		t.fragment = m.stretch + m.ForSizes(m.drilled, m.zones[t.design], m.Standard, r.shortSizes)
	}
	return t
}

// harmWith returns that of the first so many runs of a setup in an order, which may be nil. Runs that pair holds are not played again.
func (m *mending) harmWith(t setup, order []int, runs int, pair *[2]*trials.Growing) (h *harm, err error) {
	player := m.player
	player.Order, runs = order, min(runs, m.designs.Runs)
	for i, t := range []setup{t, m.calm(t)} {
		if pair[i] == nil {
			if pair[i], err = m.prepare(t); err != nil {
				return nil, err
			} else if order != nil {
				pair[i] = &trials.Growing{Variant: pair[i].Variant}
			}
		}
		if _, err := player.Grow(m.ctx, runs, pair[i]); err != nil {
			return nil, err
		}
		// The runs without the drill are needed only if they could excuse some loss.
		h = m.harmOf(pair[0], [2]*trials.Growing{nil, pair[1]}[i], runs)
		if m.flawless || m.isMended(h) {
			break
		}
	}
	return h, nil
}

// mayMend plays only the worst runs. If it says no, that is certain.
func (m *mending) mayMend(t setup) (bool, error) {
	var pair [2]*trials.Growing
	tooMany := int(mayMiss*float64(m.designs.Runs)) + 1
	for _, runs := range []int{tooMany/2 + 1, tooMany * 5 / 4, tooMany * 2, tooMany * 3} {
		h, err := m.harmWith(t, m.order, runs, &pair)
		if _, invalid := errors.AsType[scenarios.Problems](err); invalid {
			return false, nil
		} else if err != nil || !m.isMended(h) {
			return false, err
		}
		if spoilt, all := h.spoilt(m.Tolerance); spoilt < all/4 {
			break
		}
	}
	return true, nil
}

// mends plays all runs, and learns which are the worst.
func (m *mending) mends(t setup) (bool, error) {
	h, err := m.harmWith(t, nil, m.designs.Runs, new([2]*trials.Growing))
	if err != nil {
		return false, err
	}
	m.order = h.worstFirst(m.order)
	return m.isMended(h), nil
}

// leastDose returns that of a remedy on top of some overrides, or 0 if none helps or none is needed.
func (m *mending) leastDose(r *remedy, first []string) (int, error) {
	dosed := func(n int) setup {
		set, _ := r.dose(n)
		return m.with(r, slices.Concat(first, set))
	}
	mayMend := func(n int) (bool, error) { return m.mayMend(dosed(n)) }
	if helps, err := mayMend(r.most); !helps {
		return 0, err
	}
	if first != nil {
		if needless, err := m.mends(setup{m.drill.design, m.drill.fragment, first}); needless || err != nil {
			return 0, err
		}
	}
	// A dose that mends the worst runs may leave others spoilt. Those are the worst in the next round.
	for tooFew, round := 0, 0; tooFew < r.most; round++ {
		n, err := bisect.Edge(r.most, tooFew, mayMend)
		if err != nil {
			return 0, err
		}
		// Where the worst runs are others each time, it takes ever longer steps.
		n = min(r.most, max(n, tooFew+(1<<round)/4))
		if r.lesser {
			if cost, err := m.extraCost(dosed(n).set); cost >= m.costToBeat || err != nil {
				return 0, err
			}
		}
		if mended, err := m.mends(dosed(n)); mended || err != nil {
			return n, err
		}
		tooFew = n
	}
	return 0, nil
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
	defer clear(m.weak.caps)
	if err := m.spareServices(r, n, lifted); err != nil {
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

// spareServices lowers a dose that mends the drill for each of a few services in turn, as far as it still does.
func (m *mending) spareServices(r *remedy, n int, first []string) error {
	const most = 4 // each takes as long as the search for the dose
	services := m.weak.services()
	if len(services) < 2 || len(services) > most {
		return nil
	}
	for _, service := range services {
		capped := func(own int) setup {
			m.weak.caps[service] = own
			set, _ := r.dose(n)
			return m.with(r, slices.Concat(first, set))
		}
		for tooFew, mended := -1, false; !mended; {
			own, err := bisect.Edge(n, tooFew, func(own int) (bool, error) { return m.mayMend(capped(own)) })
			if err != nil {
				return err
			}
			if mended, err = m.mends(capped(own)); err != nil {
				return err
			}
			tooFew, mended = own, mended || own == n
		}
	}
	return nil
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

// extraCost returns by what share the design costs more than the basis with some overrides, and no drill.
func (m *mending) extraCost(set []string) (float64, error) {
	var costs [2]float64
	runs := min(firstLook/2, m.designs.Runs)
	for i, t := range []setup{{design: m.drill.design, set: set}, {design: m.costBasis}} {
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
