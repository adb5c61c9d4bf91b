package narrate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios"
)

// The functions in this file put the parts of a scenario into words.

// clauses collects the parts of a description.
type clauses []string

func (c *clauses) when(condition bool, format string, args ...any) {
	if condition {
		*c = append(*c, fmt.Sprintf(format, args...))
	}
}

func (c clauses) String() string { return strings.Join(c, ", ") }

func timeOfDayText(t engine.Seconds) string {
	return fmt.Sprintf("%02d:%02d", t/engine.Hour, t%engine.Hour/engine.Minute)
}

func signalText(s *scenarios.Signal) string {
	if s == nil {
		return "unlimited"
	}
	var values []float64
	for _, p := range s.Points {
		values = append(values, p.Value)
	}
	var c clauses
	switch t := s.Trace; {
	case t != nil:
		c.when(true, "from %s to %s in a trace of %s, usually %s apart, starting %s", phrase.Number(slices.Min(t.Values)*s.Scale),
			phrase.Number(slices.Max(t.Values)*s.Scale), phrase.Count(len(t.Unix), "point"), scenarios.FormatTime(engine.Seconds(t.Interval)),
			time.Unix(t.Unix[0], 0).UTC().Format("2006-01-02 15:04 MST"))
		c.when(t.PerMinute, "with its totals taken per minute")
		c.when(s.Repeat, "repeating")
	case len(values) == 1:
		c.when(true, "%s", phrase.Number(values[0]))
	default:
		c.when(true, "between %s and %s", phrase.Number(slices.Min(values)), phrase.Number(slices.Max(values)))
		c.when(s.Ramp, "on a ramp of %d points", len(values))
		c.when(!s.Ramp, "in %d steps", len(values))
	}
	c.when(s.DailySwing > 0, "±%s over the day with its peak at %s", phrase.Percent(s.DailySwing), timeOfDayText(s.PeakAt))
	c.when(s.Weekend != 1, "%s of that at weekends", phrase.Percent(s.Weekend))
	c.when(s.Noise > 0, "%s noise that lasts %s", phrase.Percent(s.Noise), scenarios.FormatTime(s.NoiseLasts))
	c.when(s.Placeholder, "a placeholder")
	return c.String()
}

func timeText(t scenarios.RandomTime) string {
	a, b := scenarios.FormatTime(t.A), scenarios.FormatTime(t.B)
	switch t.Law {
	case scenarios.Uniform:
		return a + " to " + b
	case scenarios.Exponential:
		return a + " on average"
	case scenarios.LogNormal:
		return a + " (median; p95 " + b + ")"
	default:
		return a
	}
}

func setText(v *scenarios.Variant, set *scenarios.Set) string {
	var c clauses
	if set.Existing != nil {
		c.when(true, "starts as %s", FleetText(set.Existing))
	} else {
		c.when(true, "asks for %s at time 0", phrase.Count(set.Request, "VM"))
	}
	first := set.Configs[0]
	if first.Mix == nil {
		c.addSize(first.VMSize)
	}
	if set.Service != scenarios.NoService && len(v.Services) > 1 {
		c.when(first.Sizes()[0].Serves > 0, "for the service %s", v.Services[set.Service].Name)
	}
	if first.Reserved != nil {
		c.when(true, "with %s reserved", countsText(first.Reserved))
	}
	return c.String()
}

func (c *clauses) addSize(s scenarios.VMSize) {
	c.when(s.Size != "", "size %s", s.Size)
	c.when(s.VCPUs > 0, "%s each", phrase.Count(s.VCPUs, "vCPU"))
	c.when(s.Serves > 0, "each serving %s", phrase.Number(s.Serves))
	c.when(s.Priced, "at %g an hour", s.Price)
}

func mixText(config *scenarios.Config) string {
	parts := []string{engine.MixStrategies[config.MixStrategy]}
	for _, size := range config.Mix {
		var c clauses
		c.addSize(size)
		parts = append(parts, c.String())
	}
	return strings.Join(parts, "; ")
}

func spotText(s *scenarios.Spot) string {
	var c clauses
	c.when(true, "%s evicted an hour", phrase.Percent(s.Evictions))
	c.when(s.Placeholder, "a placeholder")
	c.when(s.Deletes, "and then deleted")
	c.when(!s.Deletes, "and then deallocated")
	c.when(s.Discount > 0, "%s off the price", phrase.Percent(s.Discount))
	c.when(s.HasRegular(), "the first %d and %s of the rest regular", s.RegularBase, phrase.Percent(s.RegularShare))
	return c.String()
}

func upgradeText(u *engine.UpgradePolicy) string {
	switch {
	case u.Surge.VMs > 0:
		return "with a surge of " + phrase.Count(u.Surge.VMs, "VM")
	case u.Surge.Share > 0:
		return "with a surge of " + phrase.Percent(u.Surge.Share)
	}
	return "in batches of " + phrase.Percent(u.BatchShare)
}

// strikesText names what a stockout is confined to, if anything.
func strikesText(f *scenarios.Failure) string {
	if f.OnlySpot {
		return phrase.Product(f.Size, true)
	}
	return f.Size
}

func policyText(v *scenarios.Variant, config *scenarios.Config) string {
	var c clauses
	p, zones := &config.Policy, strings.Join(v.ZoneNames(config.Policy.Eligible()), "/")
	c.when(p.Mode == engine.Regional, "regional")
	c.when(p.Mode == engine.Fixed, "fixed zones %s", zones)
	c.when(p.Mode == engine.Automatic, "automatic among zones %s", zones)
	c.when(p.Strict, "strict")
	c.when(!p.Strict && p.CanBalance(), "best-effort")
	c.when(p.MaxZoneCount > 0, "at most %s", phrase.Count(p.MaxZoneCount, "zone"))
	c.when(p.Mode == engine.Automatic && !p.Strict, "at most %g%% in one", p.CapPercent())
	c.when(p.Rebalance, "with the balancer")
	c.when(config.Repairs.Enabled, "repairs after %s", scenarios.FormatTime(config.Repairs.Grace))
	c.when(p.OldestFirst, "oldest VMs go first")
	c.when(config.Retry > 0, "retries every %s", scenarios.FormatTime(config.Retry))
	return c.String()
}

func profileText(p *engine.Profile) string {
	var c clauses
	var days []string
	for _, day := range p.Days {
		days = append(days, day.String()[:3])
	}
	c.when(p.Name != "", "%s", p.Name)
	c.when(days != nil, "from %s on %s (%s)", timeOfDayText(p.At), strings.Join(days, "/"), p.Location)
	c.when(p.Ends, "until %s", timeOfDayText(p.Until))
	c.when(!p.To.IsZero(), "from %s to %s", p.From.Format("2006-01-02 15:04"), p.To.Format("2006-01-02 15:04 MST"))
	c.when(true, "%d to %d VMs", p.Min, p.Max)
	for i := range p.Rules {
		condition, scale := scenarios.FormatRule(&p.Rules[i])
		c.when(true, "%s when %s (cooldown %s)", scale, condition, scenarios.FormatTime(p.Rules[i].Cooldown))
	}
	return c.String()
}

func triggerText(v *scenarios.Variant, t scenarios.Trigger) string {
	if t.After == scenarios.NoFailure {
		return "at " + timeText(t.At)
	}
	return timeText(t.At) + " after each start of " + v.Failures[t.After].Name
}

func eventText(v *scenarios.Variant, e *scenarios.Event) string {
	var c clauses
	switch e.Verb {
	case scenarios.Update, scenarios.DeleteSet:
		c.when(true, "%s", e.Verb)
	case scenarios.Upgrade:
		c.when(true, "upgrade over %s %s", scenarios.FormatTime(engine.Seconds(e.N)), upgradeText(&v.Sets[e.Set].Configs[0].Upgrade))
	default:
		c.when(true, "%s %d%s", e.Verb, e.N, narrator{v}.inZone(e.Zone))
	}
	c.when(e.AtRandom, "picked at random")
	c.when(len(v.Sets) > 1, "on %s", v.Sets[e.Set].Name)
	c.when(true, "%s", triggerText(v, e.Trigger))
	c.when(e.Every > 0, "then every %s", scenarios.FormatTime(e.Every))
	return c.String()
}

func failureText(v *scenarios.Variant, f *scenarios.Failure) string {
	if f.Kind == scenarios.VMFailure {
		return "each ready VM turns unhealthy once in " + scenarios.FormatTime(f.MTBF) + " on average"
	}
	c := clauses{string(f.Kind)}
	c.when(f.Pick == scenarios.AnyZone, "in any one zone")
	c.when(f.Pick == scenarios.FullestZone, "in the fullest zone")
	c.when(f.Pick == scenarios.EveryZone && f.Kind != scenarios.BadImage, "in zone %s", strings.Join(v.ZoneNames(f.Zones), "/"))
	c.when(strikesText(f) != "", "only of %s", strikesText(f))
	c.when(f.Share < 1, "for %s of VMs", phrase.Percent(f.Share))
	c.when(f.MTBF > 0, "every %s on average", scenarios.FormatTime(f.MTBF))
	c.when(f.MTBF == 0, "%s", triggerText(v, f.Trigger))
	c.when(f.Lasts.A == engine.Forever, "lasting to the end")
	c.when(f.Lasts.A != engine.Forever, "lasting %s", timeText(f.Lasts))
	return c.String()
}
