package stress

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/dustin/go-humanize/english"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/search"
	"github.com/zonesim/zonesim/sim/study"
)

// A remedy is a kind of change to a design, in doses from 0, which changes nothing, up to most.
type remedy struct {
	kind string
	most int
	// dose returns the overrides for one, and words them.
	dose    func(n int) (set []string, change string)
	assumes string
}

// remediesFor lists the kinds of remedy that Azure allows some sets of a design.
func remediesFor(b *bench, v *scenarios.Variant, sets []*scenarios.Set) []remedy {
	return []remedy{moreVMs(b, v, sets)}
}

// findRemedies returns, for each drill that the chosen design does not withstand, the least of each remedy that does.
func findRemedies(b *bench, result *study.Scenario, chosen int) ([]study.Remedy, error) {
	found, v := []study.Remedy{}, b.designs.Variants[chosen]
	today := b.designs.Variants[max(0, slices.IndexFunc(b.designs.Variants, func(v *scenarios.Variant) bool { return v.IsToday }))]
	for k, c := range b.courses {
		if result.Drills[k].Outcomes[chosen].Withstood {
			continue
		}
		h, err := c.harmAt(v.Name, c.Standard, b.designs.Runs)
		if err != nil {
			return nil, err
		}
		var own []study.Remedy
		for _, r := range remediesFor(b, v, harmedSets(v, h)) {
			least := study.Remedy{Drill: c.Name, Kind: r.kind, Assumes: r.assumes, Set: []string{}}
			if err := findDose(c, v.Name, r, &least); err != nil {
				return nil, err
			}
			if least.ExtraCost, err = extraCost(b, trial{design: v.Name, set: least.Set}, trial{design: today.Name}, result.PriceMetric()); err != nil {
				return nil, err
			}
			own = append(own, least)
		}
		slices.SortStableFunc(own, func(a, b study.Remedy) int {
			return cmp.Or(min(1, len(b.Set))-min(1, len(a.Set)), cmp.Compare(a.ExtraCost, b.ExtraCost))
		})
		found = append(found, own...)
	}
	return found, nil
}

// harmedSets returns those that serve a service which suffers.
func harmedSets(v *scenarios.Variant, h *harm) (sets []*scenarios.Set) {
	for i, set := range v.Sets {
		if set.Service != scenarios.NoService && set.Configs[0].Serves > 0 && h.byService[set.Service] > 0 {
			sets = append(sets, &v.Sets[i])
		}
	}
	return sets
}

// findDose fills in the least that withstands a drill, if any does.
func findDose(c *course, design string, r remedy, least *study.Remedy) error {
	withstands := func(n int) (bool, error) {
		set, _ := r.dose(n)
		_, withstood, err := c.judge(design, c.Standard, set...)
		if _, invalid := errors.AsType[scenarios.Problems](err); invalid {
			return false, nil
		}
		return withstood, err
	}
	if helps, err := withstands(r.most); !helps || err != nil {
		return err
	}
	n, err := search.Edge(r.most, 0, withstands)
	least.Set, least.Change = r.dose(n)
	return err
}

// extraCost returns by what share one trial costs more than another.
func extraCost(b *bench, changed, today trial, price metric.ID) (float64, error) {
	var costs [2]float64
	runs := min(firstLook, b.designs.Runs)
	for i, t := range []trial{changed, today} {
		g, err := b.play(t, runs)
		if err != nil {
			return 0, err
		}
		first := g.First(min(runs, g.Runs()))
		mean, _ := first.Columns.Of(price, first.Weights).Mean()
		costs[i] = mean.Value
	}
	if len(changed.set) == 0 || costs[1] == 0 {
		return 0, nil
	}
	return costs[0]/costs[1] - 1, nil
}

// moreVMs keeps some sets at a floor, which they share as they do their peaks.
func moreVMs(b *bench, v *scenarios.Variant, sets []*scenarios.Set) remedy {
	const mostTimesThePeak = 4
	peakOf := func(set *scenarios.Set) int { return max(1, b.peaks[set.Name]) }
	total := 0
	for _, set := range sets {
		total += peakOf(set)
	}
	r := remedy{kind: "more-vms", most: min(mostTimesThePeak*total, scenarios.MaxInstances)}
	if v.Quota != engine.Unlimited {
		r.assumes = "the quota is raised to fit"
	}
	r.dose = func(n int) (overrides []string, change string) {
		var floors []string
		for _, set := range sets {
			floor := (n*peakOf(set) + total - 1) / total
			if raised := raise(v, set, floor); raised != nil {
				overrides, floors = append(overrides, raised...), append(floors, strings.TrimSuffix(fmt.Sprint(floor, " for ", set.Name), onlySet(v)))
			}
		}
		if r.assumes != "" {
			overrides = append(overrides, "quota_vcpus=unset")
		}
		if slices.ContainsFunc(sets, func(set *scenarios.Set) bool { return set.Configs[0].Autoscale != nil }) {
			return overrides, "a minimum of " + english.WordSeries(floors, "and")
		}
		return overrides, "a fleet of " + english.WordSeries(floors, "and")
	}
	return r
}

// onlySet returns the words that need not be said of a scenario's only set.
func onlySet(v *scenarios.Variant) string {
	if len(v.Sets) > 1 {
		return ""
	}
	return " for " + v.Sets[0].Name
}

// raise returns the overrides that start a set with at least so many VMs, and keep it there.
func raise(v *scenarios.Variant, set *scenarios.Set, floor int) (overrides []string) {
	put := func(key string, value any) {
		overrides = append(overrides, fmt.Sprintf("scale_set.%s.%s=%v", set.Name, key, value))
	}
	c := set.Configs[0]
	if set.FirstFleet() < floor {
		put("instances", evenFleet(v, set, floor))
	}
	for i, p := range c.Autoscale {
		table := "autoscale."
		if i > 0 {
			table += fmt.Sprintf("profiles.%d.", i)
		}
		if p.Min < floor {
			put(table+"min", floor)
		}
		if p.Max < floor {
			put(table+"max", floor)
		}
	}
	return overrides
}

// evenFleet returns the instances of a set that has so many VMs at time 0, given as they were.
func evenFleet(v *scenarios.Variant, set *scenarios.Set, vms int) string {
	if set.Existing == nil {
		return strconv.Itoa(vms)
	}
	zones := []string{"regional"}
	if policy := &set.Configs[0].Policy; policy.Mode != engine.Regional {
		zones = v.ZoneNames(policy.Eligible())
		zones = zones[:min(len(zones), cmp.Or(policy.Stricter().MaxZoneCount, len(zones)))]
	}
	for i, zone := range zones {
		zones[i] = fmt.Sprintf("%s=%d", toml.Key{zone}, scenarios.EvenShare(vms, len(zones), i))
	}
	return "{" + strings.Join(zones, ",") + "}"
}
