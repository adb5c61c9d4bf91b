package stress

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// A remedy is a kind of change to a design, in doses from 1 to most.
type remedy struct {
	kind string
	most int
	// dose returns the overrides for one, and words them.
	dose func(n int) (set []string, change string)
	// shortSizes, if set, are the only sizes that it takes to be short. It says so in assumes.
	shortSizes []string
	assumes    string
	// lesser is set if it is told only where it beats more VMs, and ofQuota if it changes that.
	lesser, ofQuota bool
}

// remediesFor lists the kinds that Azure allows a fleet, more VMs first. Some help only if zones run short.
func remediesFor(f weakSets, short bool) []remedy {
	all := []remedy{moreVMs(f.dependable())}
	if short {
		// Another size boots no faster, so it may take some headroom too.
		spare := headroom(f)
		if spare.most == 0 {
			spare = all[0]
		}
		all = append(all, reservation(f), secondSize(f).andIfNeedBe(spare))
	}
	if f.upgradeFails {
		all = append(all, upgradeInPlace.andIfNeedBe(all[0]))
	}
	mixable := f.only(func(m member) bool { return m.Spot.Enabled && !m.Nodes.Enabled && m.Policy.Mode != engine.Automatic })
	for _, r := range []remedy{higherMaximum(f), higherQuota(f), headroom(f), regularBase(mixable), regularVMs(mixable)} {
		r.lesser = true
		all = append(all, r)
	}
	return append(all[:1], slices.DeleteFunc(all[1:], func(r remedy) bool { return r.most == 0 })...)
}

// andIfNeedBe returns a remedy of one dose, with higher ones that add those of another.
func (r remedy) andIfNeedBe(other remedy) remedy {
	alone := r.dose
	r.most *= 1 + other.most
	r.dose = func(n int) ([]string, string) {
		set, change := alone(1)
		if more, words := other.dose(n - 1); n > 1 && more != nil {
			return slices.Concat(set, more), change + " with " + words
		}
		return set, change
	}
	return r
}

func moreVMs(f weakSets) remedy {
	if slices.ContainsFunc(f.members, member.ScalesItself) {
		return f.sharing("more-vms", "a minimum of %s", f.floor)
	}
	return f.sharing("more-vms", "a fleet of %s", f.floor)
}

func higherMaximum(f weakSets) remedy {
	return f.only(member.ScalesItself).dependable().sharing("higher-maximum", "a maximum of %s", member.ceiling)
}

func higherQuota(f weakSets) remedy {
	const mostTimes = 4
	if f.Quota == engine.Unlimited {
		return remedy{}
	}
	return remedy{kind: "higher-quota", ofQuota: true, most: mostTimes * f.Quota, dose: func(n int) ([]string, string) {
		return []string{fmt.Sprint("quota_vcpus=", f.Quota+n)}, fmt.Sprintf("a quota of %d vCPUs", f.Quota+n)
	}}
}

func regularBase(f weakSets) remedy {
	return f.sharing("regular-base", "a regular base of %s", member.base)
}

func regularVMs(f weakSets) remedy {
	return f.sharing("regular-vms", "a regular minimum of %s", func(m member, vms int) []string { return append(f.floor(m, vms), m.base(vms)...) })
}

// base returns the overrides that keep the first so many VMs of a Spot set regular.
func (m member) base(vms int) []string {
	if vms <= m.Spot.RegularBase {
		return nil
	}
	return []string{m.key("spot.regular_base", vms)}
}

// reservation has slots in each zone of the sets that may have them.
func reservation(f weakSets) remedy {
	// A regional set may, if the design gives it zones.
	spread := !f.design.AnyConfig(func(c *scenarios.Config) bool { return c.Policy.Mode == engine.Regional })
	f = f.only(func(m member) bool {
		return m.Mix == nil && !m.Spot.Enabled && (m.Policy.Mode == engine.Fixed || m.Policy.Mode == engine.Regional && spread)
	})
	return f.sharing("reservation", "a total reservation of %s", func(m member, slots int) (set []string) {
		if slots <= m.Slots() {
			return nil
		}
		zones := f.zonesOf(m)
		if m.Policy.Mode == engine.Regional {
			zones = f.ZoneNames(m.Policy.Offered)
			set = []string{m.key("zones", listOf(zones)), m.key("instances", evenly(m.FirstFleet(), zones))}
		}
		return append(set, m.key("reserved", evenly(slots, zones)))
	})
}

func listOf(texts []string) string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, scenarios.Quote(text))
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// secondSize gives each set a twin of its size to fall back on: in a mix, or for a pool, in another pool.
func secondSize(f weakSets) remedy {
	const first, second = "first-size", "second-size"
	// Where zones list their sizes, nothing says how much of another they would hold.
	if f.Offering(second) != f.AllZones() {
		return remedy{}
	}
	r := remedy{kind: second, lesser: true}
	var set []string
	for _, m := range f.members {
		size := cmp.Or(m.Size, first)
		switch {
		case m.Mix != nil || m.Reserved != nil || m.Policy.Mode == engine.Automatic:
			return remedy{}
		case !m.Nodes.Enabled:
			set = append(set, m.key("size", "unset"), m.key("mix", fmt.Sprintf("[{size=%s},{size=%q}]", scenarios.Quote(size), second)))
		case m.Size == "":
			set = append(set, m.key("size", size))
		}
		if m.Nodes.Enabled && !m.Spot.Enabled {
			set = append(set, fmt.Sprintf("scale_set.%s-fallback={size=%q,%s}", m.Name, second, f.emptyTwin(m)))
		}
		r.shortSizes, r.most = append(r.shortSizes, size), 1
	}
	r.shortSizes = slices.Compact(slices.Sorted(slices.Values(r.shortSizes)))
	r.assumes = "the shortage spares another size with the same power and price"
	if !slices.Contains(r.shortSizes, first) {
		short := english.WordSeries(r.shortSizes, "and") + english.PluralWord(len(r.shortSizes), " runs", " run")
		r.assumes = "only " + short + " short, and another size with the same power and price does not"
	}
	r.dose = func(int) ([]string, string) {
		if f.HasPools() {
			return set, "a pool of a second size"
		}
		return set, "a second size"
	}
	return r
}

// emptyTwin returns the keys, but for the size, of a pool like m that has no nodes yet.
func (f weakSets) emptyTwin(m member) string {
	zones := listOf(f.zonesOf(m))
	if m.Policy.Mode == engine.Regional {
		zones = `"regional"`
	}
	keys := fmt.Sprintf("zones=%s,serves=%v,boot=%q,nodes={min=0,max=%d,priority=%d}", zones, m.Serves, scenarios.FormatTime(m.Boot.Median()), m.Nodes.Max, m.Nodes.Priority)
	if service := f.Services[m.Service].Name; service != scenarios.DefaultService {
		keys += ",service=" + scenarios.Quote(service)
	}
	if m.VCPUs > 0 {
		keys += fmt.Sprint(",vcpus=", m.VCPUs)
	}
	if m.Priced {
		keys += fmt.Sprint(",price_per_hour=", m.Price)
	}
	return keys
}

// upgradeInPlace does without the surge, which a shortage refuses.
var upgradeInPlace = remedy{kind: "upgrade-in-place", most: 1, dose: func(int) ([]string, string) {
	return []string{"upgrade_surge=0"}, "an upgrade in place"
}}

// headroom has the sets grow earlier and shrink later. A dose is the percent by which it raises their supply.
func headroom(f weakSets) remedy {
	const most = 150
	if slices.ContainsFunc(f.members, func(m member) bool { return m.Nodes.Enabled }) {
		return remedy{kind: "headroom", most: most, dose: func(n int) ([]string, string) {
			share := fmt.Sprint(math.Round(100*f.Cluster.Headroom)+float64(n), "%")
			return []string{"cluster_autoscaler.headroom=" + share}, share + " headroom"
		}}
	}
	r := remedy{kind: "headroom", dose: func(n int) (set []string, change string) {
		var lowered []string
		for _, m := range f.members {
			for i, p := range m.Autoscale {
				if i > 0 && slices.Equal(p.Rules, m.Autoscale[0].Rules) {
					continue // it has the rules of the base profile
				}
				for k, rule := range p.Rules {
					lower := int(rule.Threshold * 100 / float64(100+f.doseOf(m, n)))
					set = append(set, m.key(fmt.Sprintf("%s.rules.%d.threshold", profileTable(i), k+1), lower))
					if text := fmt.Sprint(lower, "%"); !slices.Contains(lowered, text) {
						lowered = append(lowered, text)
					}
				}
			}
		}
		if len(lowered) == 2 {
			return set, "scaling at " + strings.Join(lowered, " and ") + " CPU"
		}
		return set, fmt.Sprintf("CPU thresholds up to %.0f%% lower", 100*float64(n)/float64(100+n))
	}}
	watchesMore := func(m member) bool {
		return m.AnyRule(func(rule engine.Rule) bool { return rule.Metric != engine.CPU })
	}
	if set, _ := r.dose(1); set != nil && !slices.ContainsFunc(f.members, watchesMore) {
		r.most = most
	}
	return r
}
