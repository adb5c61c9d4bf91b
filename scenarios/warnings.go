package scenarios

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// azureMaxInstances is the most VMs that a real scale set holds.
const azureMaxInstances = 1000

// warnOfTheUnmeant points out what is legal but can hardly be what was wanted.
func (r *reader) warnOfTheUnmeant() {
	d := r.doc
	for i, e := range d.Events {
		r.warnIfLate(d.root.get("event").list()[i], e.Trigger, "the event "+cmp.Or(e.Name, "at position "+e.Position))
	}
	for _, f := range d.Failures {
		r.warnIfLate(d.root.near("failure", f.Name), f.Trigger, "the failure "+f.Name)
	}
	for _, s := range d.traced {
		if s.Trace.MeanPercent && s.Scale == 1 {
			r.warn(s.at, "if the fleet was constant, set scale to its number of VMs and serves = 100; otherwise use a total, such as requests",
				"the trace %s is a mean percentage over VMs, which is not demand", s.path)
		}
	}
	r.warnOfStrayZones()
	for i, set := range d.Sets {
		r.warnOfSet(d.root.near("scale_set", set.Name), &set)
		if peak := d.peak(i, azureMaxInstances); peak > azureMaxInstances {
			r.warn(d.root.near("scale_set", set.Name), "split it into several sets to match what Azure allows",
				"the set %s can reach %d VMs, but an Azure scale set holds at most 1,000", set.Name, peak)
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
			r.warn(n, "check its name; to change several zones, override each", "an override adds a zone %q, which no scale set can use", zone.Name)
		}
	}
}

// doubt warns, and keeps the expectations on some metrics, or with none named on all, from being decided.
func (r *reader) doubt(n *node, help, message string, metrics ...metric.ID) {
	r.warn(n, help, "%s", message)
	for i, e := range r.doc.Expect {
		if metrics == nil || slices.Contains(metrics, e.Metric) {
			r.doc.Expect[i].Doubt = cmp.Or(e.Doubt, message)
		}
	}
}

func (r *reader) warnIfLate(n *node, t Trigger, what string) {
	const help = "move it earlier, or lengthen duration"
	d := r.doc
	var causeStarts engine.Seconds
	for cause := t.After; cause != NoFailure; cause = d.Failures[cause].After {
		delay, _ := d.Failures[cause].At.span()
		causeStarts += delay
	}
	switch earliest, latest := t.At.span(); {
	case causeStarts >= d.Duration: // the warning is the cause's
	case causeStarts+earliest >= d.Duration:
		r.doubt(n.near("at"), help, fmt.Sprintf("%s never happens: the run ends at %s", what, FormatTime(d.Duration)))
	case t.At.Law == Uniform && causeStarts+latest > d.Duration:
		r.warn(n.near("at"), help, "%s does not happen in every run: it may be due after the run ends at %s", what, FormatTime(d.Duration))
	}
}

func (r *reader) warnOfSet(n *node, set *Set) {
	d, c := r.doc, set.Configs[0]
	if c.Size == "" && c.Policy.Offered != d.AllZones() {
		r.warn(n, "give the set a size", "the set %s has no size, so it cannot use the zones that list sizes", set.Name)
	}
	if d.CanMeasure(metric.Cost) && slices.ContainsFunc(set.Configs, func(c *Config) bool { return !c.Priced }) {
		r.doubt(n, "add price_per_hour", fmt.Sprintf("the set %s has no price, so cost leaves it out", set.Name), metric.Cost)
	}
	if d.CanMeasure(metric.VCPUsPeak) && slices.ContainsFunc(set.Configs, func(c *Config) bool { return c.VCPUs == 0 }) {
		r.doubt(n, "add vcpus", fmt.Sprintf("the set %s has no vcpus, so vcpus_peak leaves it out", set.Name), metric.VCPUsPeak)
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
				"profile %s of %s never applies in a run that starts on %s", cmp.Or(c.Autoscale[i+1].Name, fmt.Sprint(i+1)), set.Name, d.Start.Format("Monday 2006-01-02"))
		}
	}
	if !applies(0) && len(c.Autoscale[0].Rules) > 0 && slices.ContainsFunc(c.Autoscale, func(p engine.Profile) bool { return len(p.Days) > 0 && !p.Ends }) {
		r.warn(n.get("autoscale"), `give a profile until = "18:00" to return to the base profile`,
			"the base profile of %s never applies: a recurring profile lasts until another starts", set.Name)
	}
}
