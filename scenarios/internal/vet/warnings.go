package vet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// azureMaxInstances is the most VMs that a real scale set holds.
const azureMaxInstances = 1000

// warnOfTheUnmeant points out what is legal but can hardly be what was wanted.
func warnOfTheUnmeant(d *subject) {
	for i, e := range d.Events {
		warnIfLate(d, d.root.Get("event").List()[i], e.Trigger, "the event "+cmp.Or(e.Name, "at position "+e.Position))
	}
	for _, f := range d.Failures {
		warnIfLate(d, d.root.Near("failure", f.Name), f.Trigger, "the failure "+f.Name)
		warnOfStraySize(d, &f)
	}
	for _, s := range d.Services {
		if s.Demand.Placeholder {
			doubt(d, DemandOf(d.root, s.Name).Near("placeholder"), "import az monitor metrics list for Percentage CPU too, or give the demand a level or a trace of your own",
				strings.Replace("the demand of "+s.Name+" is a placeholder, so the figures are made up", " of default", "", 1))
		}
	}
	warnOfStrayZones(d)
	warnOfDividedDemand(d)
	warnOfIdleCapacities(d)
	for i, set := range d.Sets {
		warnOfSet(d, d.root.Near("scale_set", set.Name), &set)
		if peak := d.Peak(i, azureMaxInstances); peak > azureMaxInstances {
			d.Warn(d.root.Near("scale_set", set.Name), "split it into several sets to match what Azure allows",
				"the set %s can reach %d VMs, but an Azure scale set holds at most 1,000", set.Name, peak)
		}
	}
}

// warnOfStrayZones catches a misspelt zone in an override, which adds a zone instead of changing one.
func warnOfStrayZones(d *subject) {
	for z, zone := range d.Zones {
		n := d.root.Near("zone", zone.Name)
		overridden := n.At.Flag != "" || n.At.Path()[0] == "variant" || n.At.Path()[0] == "sweep"
		if overridden && !d.AnyConfig(func(c *model.Config) bool { return c.Policy.Eligible().Has(z) }) {
			d.Warn(n, "check its name; to change several zones, override each", "an override adds a zone %q, which no scale set can use", zone.Name)
		}
	}
}

// warnOfStraySize catches a stockout that strikes nothing, as its size is misspelt.
func warnOfStraySize(d *subject, f *model.Failure) {
	if f.Size == "" {
		return
	}
	known := map[string]bool{}
	for _, zone := range d.Zones {
		for _, pool := range zone.Pools {
			known[pool.Size] = true
		}
	}
	for _, set := range d.Sets {
		for _, c := range set.Configs {
			for _, size := range c.Sizes() {
				known[size.Size] = true
			}
		}
	}
	if !known[f.Size] {
		message := fmt.Sprintf("the stockout %s strikes nothing: no set or zone has the size %.60q", f.Name, f.Size)
		at, names := d.root.Near("failure", f.Name, "size"), slices.Sorted(maps.Keys(known))
		bare := func(size string) string { return strings.TrimPrefix(spelling.Squash(size), "standard") }
		if i := slices.IndexFunc(names, func(name string) bool { return bare(name) == bare(f.Size) }); i >= 0 {
			d.Fail(at, fmt.Sprintf("did you mean %q?", names[i]), "%s", message)
		} else {
			d.Warn(at, "write it as the set's size is written", "%s", message)
		}
	}
}

// warnOfIdleCapacities catches a capacity that was meant for Spot VMs, which it does not limit.
func warnOfIdleCapacities(d *subject) {
	for z, zone := range d.Zones {
		usedBy := func(kind engine.Kind) bool {
			return d.AnyConfig(func(c *model.Config) bool { return c.Policy.Eligible().Has(z) && slices.Contains(c.Kinds(), kind) })
		}
		if n := d.root.Near("zone", zone.Name).Get("capacity"); n != nil && zone.SpotCapacity == nil && usedBy(engine.Spot) && !usedBy(engine.Regular) {
			d.Warn(n, "write spot_capacity instead", "the capacity of zone %s limits nothing: its VMs are all Spot, and go by spot_capacity", zone.Name)
		}
	}
}

// warnOfDividedDemand points out sets that each take all of their service's demand for their own.
func warnOfDividedDemand(d *subject) {
	divides := func(c *model.Config) bool {
		return c.AnyRule(func(rule engine.Rule) bool { return rule.Metric == engine.DemandPerInstance })
	}
	dividers := map[int][]string{}
	for _, set := range d.Sets {
		if !slices.ContainsFunc(set.Configs, divides) {
			continue
		}
		dividers[set.Service] = append(dividers[set.Service], set.Name)
		if names := dividers[set.Service]; len(names) == 2 {
			d.Warn(d.root.Near("scale_set", set.Name, "autoscale", "rules"), "for AKS pools write nodes instead of autoscale; otherwise give each set a service of its own, or watch cpu",
				"demand_per_instance has %s and %s each divide the whole demand by its own VMs, so both grow as if alone", names[0], names[1])
		}
	}
}

// doubt warns, and keeps the expectations on some metrics, or with none named on all, from being decided.
func doubt(d *subject, n *tree.Node, help, message string, metrics ...metric.ID) {
	d.Warn(n, help, "%s", message)
	for i, e := range d.Expect {
		if metrics == nil || slices.Contains(metrics, e.Metric) {
			d.Expect[i].Doubt = cmp.Or(e.Doubt, message)
		}
	}
}

func warnIfLate(d *subject, n *tree.Node, t model.Trigger, what string) {
	const help = "move it earlier, or lengthen duration"
	var causeStarts engine.Seconds
	for cause := t.After; cause != model.NoFailure; cause = d.Failures[cause].After {
		delay, _ := d.Failures[cause].At.Span()
		causeStarts += delay
	}
	switch earliest, latest := t.At.Span(); {
	case causeStarts >= d.Duration: // the warning is the cause's
	case causeStarts+earliest >= d.Duration:
		doubt(d, n.Near("at"), help, fmt.Sprintf("%s never happens: the run ends at %s", what, units.FormatTime(d.Duration)))
	case causeStarts+t.At.Median() > d.Duration:
		doubt(d, n.Near("at"), help, fmt.Sprintf("%s does not happen in most runs: it is due after the run ends at %s", what, units.FormatTime(d.Duration)))
	case t.At.Law == model.Uniform && causeStarts+latest > d.Duration:
		d.Warn(n.Near("at"), help, "%s does not happen in every run: it may be due after the run ends at %s", what, units.FormatTime(d.Duration))
	}
}

func warnOfSet(d *subject, n *tree.Node, set *model.Set) {
	c := set.Configs[0]
	if c.Spot.Placeholder {
		doubt(d, n.Near("spot", "placeholder"), `give spot.evictions the rate that Azure's portal shows for the size and region, such as "5%"`,
			fmt.Sprintf("the eviction rate of %s is a placeholder, so the figures are made up", set.Name))
	}
	lacks := func(missing func(model.VMSize) bool) bool {
		return slices.ContainsFunc(set.Configs, func(c *model.Config) bool { return c.AnySize(missing) })
	}
	if c.Size == "" && c.Mix == nil && c.Policy.Offered != d.AllZones() {
		d.Warn(n, "give the set a size", "the set %s has no size, so it cannot use the zones that list sizes", set.Name)
	}
	if d.CanMeasure(metric.Cost) && lacks(func(s model.VMSize) bool { return !s.Priced }) {
		doubt(d, n, "add price_per_hour", fmt.Sprintf("the set %s has no price, so cost leaves it out", set.Name), metric.Cost)
	}
	if d.CanMeasure(metric.VCPUsPeak) && lacks(func(s model.VMSize) bool { return s.VCPUs == 0 }) {
		doubt(d, n, "add vcpus", fmt.Sprintf("the set %s has no vcpus, so vcpus_peak leaves it out", set.Name), metric.VCPUsPeak)
	}
	if len(c.Autoscale) < 2 {
		return
	}
	shifts := engine.Schedule(c.Autoscale, d.Start, d.Duration)
	applies := func(profile int) bool {
		return slices.ContainsFunc(shifts, func(s engine.Shift) bool { return s.Profile == profile })
	}
	for i, profile := range n.Near("autoscale", "profiles").List() {
		if !applies(i + 1) {
			d.Warn(profile, "set start and duration so that the run covers it, and check that no other profile hides it",
				"profile %s of %s never applies in a run that starts on %s", cmp.Or(c.Autoscale[i+1].Name, fmt.Sprint(i+1)), set.Name, d.Start.Format("Monday 2006-01-02"))
		}
	}
	if !applies(0) && len(c.Autoscale[0].Rules) > 0 && slices.ContainsFunc(c.Autoscale, func(p engine.Profile) bool { return len(p.Days) > 0 && !p.Ends }) {
		d.Warn(n.Get("autoscale"), `give a profile until = "18:00" to return to the base profile`,
			"the base profile of %s never applies: a recurring profile lasts until another starts", set.Name)
	}
}
