package study

import (
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// A contender is a design while it is being weighed.
type contender struct {
	*Design
	// worlds holds the design's variant in each world of the sweep, or nil where --variant left one out.
	worlds []*Variant
	// first is the position of one of them in the scenario.
	first int
	// asks is the same for designs that differ only in how their VMs are placed.
	asks string
	// costliest is its variant in the world where it costs most, flipped assumptions included.
	costliest *Variant
}

// A flip is the scenario's variants under one flipped assumption.
type flip struct {
	setting  string
	variants []*Variant
}

// A contest weighs the designs of a scenario against each other.
type contest struct {
	contenders []*contender
	duration   engine.Seconds
	price      metric.ID
	criteria   []criterion
}

// newContest groups variants, which stand for those of s, into designs. Each flip is
// one more world. For the variant at a position, asks gives a contender's asks.
func newContest(s *Scenario, variants []*Variant, flips []flip, asks func(int) string) *contest {
	c := &contest{duration: s.Duration, price: s.PriceMetric(), criteria: criteriaFor(s)}
	choices, byName, worlds := s.Choices(), map[string]*contender{}, map[string]int{}
	for i, v := range variants {
		name, world := v.Base, ""
		for a, position := range s.Coordinates(v) {
			if setting := fmt.Sprintf(", %s=%s", s.Sweep[a].Key, s.Sweep[a].Labels[position]); choices[a] {
				name += setting
			} else {
				world += setting
			}
		}
		if _, known := worlds[world]; !known {
			worlds[world] = len(worlds)
		}
		if byName[name] == nil {
			byName[name] = &contender{Design: &Design{Name: name, Base: v.Base}, first: i, asks: asks(i)}
			c.contenders = append(c.contenders, byName[name])
		}
		x := byName[name]
		x.worlds = append(x.worlds, make([]*Variant, max(0, worlds[world]+1-len(x.worlds)))...)
		x.worlds[worlds[world]], x.Variants = v, append(x.Variants, v.Name)
		x.meet(v, c.price)
		for _, f := range flips {
			x.meet(f.variants[i], c.price)
			if v.Verdict() == Pass && f.variants[i].Verdict() != Pass && !slices.Contains(x.UnmetIf, f.setting) {
				x.UnmetIf = append(x.UnmetIf, f.setting)
			}
		}
	}
	return c
}

// meet enters how the design fared in one more world.
func (x *contender) meet(v *Variant, price metric.ID) {
	if cost, _ := v.Metric(price); x.costliest == nil || cost.Mean > x.Cost {
		x.Cost, x.costliest = cost.Mean, v
	}
	if verdict := v.Verdict(); len(v.Expectations) > 0 && x.Verdict != Fail && (verdict != Pass || x.Verdict == "") {
		x.Verdict = verdict
	}
}

// pairs yields the variants of two designs in each world that both were played in.
func (x *contender) pairs(other *contender) func(yield func(own, others *Variant) bool) {
	return func(yield func(own, others *Variant) bool) {
		for w, v := range x.worlds[:min(len(x.worlds), len(other.worlds))] {
			if v != nil && other.worlds[w] != nil && !yield(v, other.worlds[w]) {
				return
			}
		}
	}
}
