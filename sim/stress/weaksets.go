package stress

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/dustin/go-humanize/english"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim"
)

// weakSets is those that a remedy may change, as the scenario writes them.
type weakSets struct {
	*scenarios.Variant
	// design has them as they are drilled.
	design  *scenarios.Variant
	members []member
	// peakDemand has that of each service.
	peakDemand   []float64
	upgradeFails bool
	// caps holds, for each service that needs less of a remedy than another, its own dose. Copies share it.
	caps map[int]int
}

// A member is one of those sets, with the most VMs that it had in a calm run.
type member struct {
	*scenarios.Set
	*scenarios.Config
	peak float64
}

// weakSetsOf returns the sets whose service suffers some harm, given a calm run of them.
func weakSetsOf(calm *sim.Story, design *scenarios.Variant, h *harm, tolerance float64) weakSets {
	f := weakSets{Variant: calm.Variant, design: design, upgradeFails: meanOf(&h.upgradeFails) > 0, caps: map[int]int{}}
	for _, service := range calm.Timeline.Services {
		f.peakDemand = append(f.peakDemand, float64(slices.Max(append(service.Demand.Values, 0))))
	}
	for i, set := range f.Sets {
		m := member{&f.Sets[i], set.Configs[0], peakOfLike(calm, &set)}
		if set.Service != scenarios.NoService && m.serves() > 0 && (h.worstOf[set.Service] > tolerance || f.upgradeFails) {
			f.members = append(f.members, m)
		}
	}
	return f
}

// peakOfLike returns the mean peak of the pools that differ from a set only in their zones, among which chance decides, or else its own.
func peakOfLike(calm *sim.Story, set *scenarios.Set) float64 {
	sum, like, own := 0, 0, set.Configs[0]
	for i, other := range calm.Variant.Sets {
		c := other.Configs[0]
		if other.Name == set.Name || own.Nodes.Enabled && other.Service == set.Service && c.Nodes == own.Nodes && c.VMSize == own.VMSize && c.Spot == own.Spot {
			sum, like = sum+max(1, calm.Peaks[i]), like+1
		}
	}
	return float64(sum) / float64(like)
}

func (m member) serves() float64 { return m.Sizes()[0].Serves }

// key returns an override of one of its keys.
func (m member) key(name string, value any) string {
	return fmt.Sprintf("scale_set.%s.%s=%v", m.Name, name, value)
}

// doseOf returns what a member gets of a dose.
func (f weakSets) doseOf(m member, n int) int {
	if own, capped := f.caps[m.Service]; capped {
		return min(own, n)
	}
	return n
}

// services returns those of the members.
func (f weakSets) services() (all []int) {
	for _, m := range f.members {
		all = append(all, m.Service)
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// only returns the members that pass a test.
func (f weakSets) only(test func(member) bool) weakSets {
	f.members = slices.DeleteFunc(slices.Clone(f.members), func(m member) bool { return !test(m) })
	return f
}

// dependable leaves out the Spot sets of each service that has others.
func (f weakSets) dependable() weakSets {
	return f.only(func(m member) bool {
		return !m.Spot.Enabled || !slices.ContainsFunc(f.members, func(other member) bool { return other.Service == m.Service && !other.Spot.Enabled })
	})
}

// needs returns the VMs that each member has when they all just carry the peak of their services, and the sum of those.
func (f weakSets) needs() (each []float64, total float64) {
	supply := make([]float64, len(f.peakDemand))
	for _, m := range f.members {
		supply[m.Service] += m.peak * m.serves()
	}
	for _, m := range f.members {
		need := f.peakDemand[m.Service] * m.peak / supply[m.Service]
		each, total = append(each, need), total+need
	}
	return each, total
}

// sharing returns a remedy whose dose is VMs, which the members share by their needs. Each gets the
// overrides that give returns, and the wording takes their numbers for %s.
func (f weakSets) sharing(kind, wording string, give func(m member, vms int) []string) remedy {
	const mostTimesTheNeed, mostNamed = 6, 3
	needs, total := f.needs()
	r := remedy{kind: kind, most: min(engine.Ceil(mostTimesTheNeed*total), scenarios.MaxInstances*len(needs))}
	r.dose = func(n int) (set []string, change string) {
		var named []string
		var doses []int
		sum := 0
		for i, m := range f.members {
			vms := min(engine.Ceil(float64(f.doseOf(m, n))*needs[i]/total), scenarios.MaxInstances)
			if overrides := give(m, vms); overrides != nil {
				set, named, doses = append(set, overrides...), append(named, fmt.Sprint(vms, " for ", m.Name)), append(doses, vms)
				sum += vms
			}
		}
		amount := english.WordSeries(named, "and")
		switch {
		case len(f.Sets) == 1:
			amount = strconv.Itoa(sum)
		case len(named) > 1 && slices.Min(doses) == slices.Max(doses):
			amount = fmt.Sprintf("%d for each of %d sets", doses[0], len(named))
		case len(named) > mostNamed:
			amount = fmt.Sprintf("%d over %d sets", sum, len(named))
		}
		return set, fmt.Sprintf(wording, amount)
	}
	return r
}

// zonesOf returns those that a member's VMs stand in.
func (f weakSets) zonesOf(m member) []string {
	if m.Policy.Mode == engine.Regional {
		return []string{"regional"}
	}
	zones := f.ZoneNames(m.Policy.Eligible())
	return zones[:min(len(zones), cmp.Or(m.Policy.Stricter().MaxZoneCount, len(zones)))]
}

// byZone writes a count for each of some zones as a table.
func byZone(zones []string, count func(i int) int) string {
	var entries []string
	for i, zone := range zones {
		entries = append(entries, fmt.Sprintf("%s=%d", toml.Key{zone}, count(i)))
	}
	return "{" + strings.Join(entries, ",") + "}"
}

func evenly(vms int, zones []string) string {
	return byZone(zones, func(i int) int { return scenarios.EvenShare(vms, len(zones), i) })
}

// bounds yields the table of each minimum and maximum that a member has, and those two.
func (m member) bounds(yield func(table string, least, most int)) {
	if m.Nodes.Enabled {
		yield("nodes", m.Nodes.Min, m.Nodes.Max)
	}
	for i, p := range m.Autoscale {
		yield(profileTable(i), p.Min, p.Max)
	}
}

func profileTable(i int) string {
	if i == 0 {
		return "autoscale"
	}
	return fmt.Sprint("autoscale.profiles.", i)
}

// ceiling returns the overrides that let a member have so many VMs.
func (m member) ceiling(vms int) (set []string) {
	m.bounds(func(table string, _, most int) {
		if most < vms {
			set = append(set, m.key(table+".max", vms))
		}
	})
	return set
}

// floor returns the overrides that start a member with at least so many VMs, and keep it there.
func (f weakSets) floor(m member, vms int) (set []string) {
	if m.FirstFleet() < vms && m.Existing == nil {
		set = append(set, m.key("instances", vms))
	} else if m.FirstFleet() < vms {
		set = append(set, m.key("instances", evenly(vms, f.zonesOf(m))))
	}
	m.bounds(func(table string, least, _ int) {
		if least < vms {
			set = append(set, m.key(table+".min", vms))
		}
	})
	return append(set, m.ceiling(vms)...)
}
