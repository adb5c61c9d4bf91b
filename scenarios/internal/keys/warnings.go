package keys

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// azureMaxInstances is the most VMs that a real scale set holds.
const azureMaxInstances = 1000

// warnOfTheUnmeant points out what is legal but can hardly be what was wanted.
func warnOfTheUnmeant(r *form.Reader) {
	d := docOf(r)
	for i, e := range d.Events {
		warnIfLate(r, d.root.Get("event").List()[i], e.Trigger, "the event "+cmp.Or(e.Name, "at position "+e.Position))
	}
	for _, f := range d.Failures {
		warnIfLate(r, d.root.Near("failure", f.Name), f.Trigger, "the failure "+f.Name)
	}
	for _, s := range d.traced {
		if s.Trace.MeanPercent && s.Scale == 1 {
			r.Warn(s.at, "if the fleet was constant, set scale to its number of VMs and serves = 100; otherwise use a total, such as requests",
				"the trace %s is a mean percentage over VMs, which is not demand", s.path)
		}
	}
	warnOfStrayZones(r)
	for i, set := range d.Sets {
		warnOfSet(r, d.root.Near("scale_set", set.Name), &set)
		if peak := d.Peak(i, azureMaxInstances); peak > azureMaxInstances {
			r.Warn(d.root.Near("scale_set", set.Name), "split it into several sets to match what Azure allows",
				"the set %s can reach %d VMs, but an Azure scale set holds at most 1,000", set.Name, peak)
		}
	}
}

// warnOfStrayZones catches a misspelt zone in an override, which adds a zone instead of changing one.
func warnOfStrayZones(r *form.Reader) {
	d := docOf(r)
	for z, zone := range d.Zones {
		n := d.root.Near("zone", zone.Name)
		overridden := n.At.Flag != "" || n.At.Path()[0] != "zone"
		if overridden && !d.AnyConfig(func(c *model.Config) bool { return c.Policy.Eligible().Has(z) }) {
			r.Warn(n, "check its name; to change several zones, override each", "an override adds a zone %q, which no scale set can use", zone.Name)
		}
	}
}

// doubt warns, and keeps the expectations on some metrics, or with none named on all, from being decided.
func doubt(r *form.Reader, n *tree.Node, help, message string, metrics ...metric.ID) {
	r.Warn(n, help, "%s", message)
	for i, e := range docOf(r).Expect {
		if metrics == nil || slices.Contains(metrics, e.Metric) {
			docOf(r).Expect[i].Doubt = cmp.Or(e.Doubt, message)
		}
	}
}

func warnIfLate(r *form.Reader, n *tree.Node, t model.Trigger, what string) {
	const help = "move it earlier, or lengthen duration"
	d := docOf(r)
	var causeStarts engine.Seconds
	for cause := t.After; cause != model.NoFailure; cause = d.Failures[cause].After {
		delay, _ := d.Failures[cause].At.Span()
		causeStarts += delay
	}
	switch earliest, latest := t.At.Span(); {
	case causeStarts >= d.Duration: // the warning is the cause's
	case causeStarts+earliest >= d.Duration:
		doubt(r, n.Near("at"), help, fmt.Sprintf("%s never happens: the run ends at %s", what, units.FormatTime(d.Duration)))
	case causeStarts+t.At.Median() > d.Duration:
		doubt(r, n.Near("at"), help, fmt.Sprintf("%s does not happen in most runs: it is due after the run ends at %s", what, units.FormatTime(d.Duration)))
	case t.At.Law == model.Uniform && causeStarts+latest > d.Duration:
		r.Warn(n.Near("at"), help, "%s does not happen in every run: it may be due after the run ends at %s", what, units.FormatTime(d.Duration))
	}
}

func warnOfSet(r *form.Reader, n *tree.Node, set *model.Set) {
	d, c := docOf(r), set.Configs[0]
	if c.Size == "" && c.Policy.Offered != d.AllZones() {
		r.Warn(n, "give the set a size", "the set %s has no size, so it cannot use the zones that list sizes", set.Name)
	}
	if d.CanMeasure(metric.Cost) && slices.ContainsFunc(set.Configs, func(c *model.Config) bool { return !c.Priced }) {
		doubt(r, n, "add price_per_hour", fmt.Sprintf("the set %s has no price, so cost leaves it out", set.Name), metric.Cost)
	}
	if d.CanMeasure(metric.VCPUsPeak) && slices.ContainsFunc(set.Configs, func(c *model.Config) bool { return c.VCPUs == 0 }) {
		doubt(r, n, "add vcpus", fmt.Sprintf("the set %s has no vcpus, so vcpus_peak leaves it out", set.Name), metric.VCPUsPeak)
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
			r.Warn(profile, "set start and duration so that the run covers it, and check that no other profile hides it",
				"profile %s of %s never applies in a run that starts on %s", cmp.Or(c.Autoscale[i+1].Name, fmt.Sprint(i+1)), set.Name, d.Start.Format("Monday 2006-01-02"))
		}
	}
	if !applies(0) && len(c.Autoscale[0].Rules) > 0 && slices.ContainsFunc(c.Autoscale, func(p engine.Profile) bool { return len(p.Days) > 0 && !p.Ends }) {
		r.Warn(n.Get("autoscale"), `give a profile until = "18:00" to return to the base profile`,
			"the base profile of %s never applies: a recurring profile lasts until another starts", set.Name)
	}
}
