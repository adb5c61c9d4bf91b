package scenarios

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// azureMaxInstances is the most VMs that a real scale set holds.
const azureMaxInstances = 1000

// warnOfTheUnmeant points out what is legal but can hardly be what was wanted.
func (r *reader) warnOfTheUnmeant() {
	d := r.doc
	for i, e := range d.Events {
		r.warnIfLate(d.root.get("event").list()[i], e.At, "event")
	}
	for _, f := range d.Failures {
		r.warnIfLate(d.root.near("failure", f.Name), f.At, "failure")
	}
	for _, s := range d.traced {
		if s.Trace.MeanPercent && s.Scale == 1 {
			r.warn(s.at, "if the fleet was constant, set scale to its number of VMs and serves = 100; otherwise use a total, such as requests",
				"this trace is a mean percentage over VMs, which is not demand")
		}
	}
	r.warnOfStrayZones()
	for i, set := range d.Sets {
		r.warnOfSet(d.root.near("scale_set", set.Name), set.Configs[0])
		if peak := d.peak(i, azureMaxInstances); peak > azureMaxInstances {
			r.warn(d.root.near("scale_set", set.Name), "split it into several sets to match what Azure allows",
				"this set can reach %d VMs, but an Azure scale set holds at most 1,000", peak)
		}
	}
}

// warnOfStrayZones catches a misspelt zone in an override, which adds a zone instead of changing one.
func (r *reader) warnOfStrayZones() {
	d := r.doc
	for z, zone := range d.Zones {
		n := d.root.near("zone", zone.Name)
		overridden := n.at.flag != "" || n.at.path()[0] != "zone"
		if overridden && !d.AnyConfig(func(c *Config) bool { return c.Policy.Eligible().Has(z) }) {
			r.warn(n, "check its name; to change several zones, override each", "this adds a zone %q, which no scale set can use", zone.Name)
		}
	}
}

func (r *reader) warnIfLate(n *node, at RandomTime, what string) {
	if earliest, _ := at.span(); earliest >= r.doc.Duration {
		r.warn(n.near("at"), "move it earlier, or lengthen duration", "this %s never happens: the run ends at %s", what, FormatTime(r.doc.Duration))
	}
}

func (r *reader) warnOfSet(n *node, c *Config) {
	d := r.doc
	if c.Size == "" && c.Policy.Offered != d.AllZones() {
		r.warn(n, "give the set a size", "this set has no size, so it cannot use the zones that list sizes")
	}
	if !c.Priced && d.AnyConfig(func(other *Config) bool { return other.Priced }) {
		r.warn(n, "add price_per_hour", "this set has no price, so cost leaves it out")
	}
	if len(c.Autoscale) < 2 {
		return
	}
	shifts := engine.Schedule(c.Autoscale, d.Start, d.Duration)
	applies := func(profile int) bool {
		return slices.ContainsFunc(shifts, func(s engine.Shift) bool { return s.Profile == profile })
	}
	for i, profile := range n.near("autoscale", "profiles").list() {
		if !applies(i + 1) {
			r.warn(profile, "set start and duration so that the run covers it, and check that no other profile hides it",
				"this profile never applies in a run that starts on %s", d.Start.Format("Monday 2006-01-02"))
		}
	}
	if !applies(0) && len(c.Autoscale[0].Rules) > 0 && slices.ContainsFunc(c.Autoscale, func(p engine.Profile) bool { return len(p.Days) > 0 && !p.Ends }) {
		r.warn(n.get("autoscale"), `give a profile until = "18:00" to return to the base profile`,
			"the base profile never applies: a recurring profile lasts until another starts")
	}
}
