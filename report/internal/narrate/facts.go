package narrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios"
)

// An Description is what check says of a scenario.
type Description struct {
	Name     string   `json:"name"`
	Runs     int      `json:"runs"`
	Variants []string `json:"variants"`
	// Facts describes the first variant, and then how each other one differs.
	Facts    []fact   `json:"understood"`
	Warnings []string `json:"warnings"`
}

type fact struct {
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

// Describe says what was understood of a scenario.
func Describe(s *scenarios.Scenario) Description {
	const mostVariants = 40
	u := Description{Name: s.Name, Runs: s.Runs, Warnings: s.Warnings.Briefs()}
	u.Facts = append(u.Facts, fact{"study", fmt.Sprintf("%s of %s, seed %d", phrase.Count(s.Runs, "run"), phrase.Count(len(s.Variants), "variant"), s.Seed)})
	first := factsOf(s.Variants[0])
	u.Facts = append(u.Facts, first...)
	for i, v := range s.Variants {
		u.Variants = append(u.Variants, v.Name)
		if len(s.Variants) == 1 || v.Combination != s.Variants[0].Combination || i >= mostVariants {
			continue
		}
		text := "the baseline, as above"
		if i > 0 {
			text = differences(first, factsOf(v))
		}
		u.Facts = append(u.Facts, fact{"variant " + v.Base, text})
	}
	for _, caveat := range s.Caveats {
		u.Facts = append(u.Facts, fact{"import", caveat})
	}
	for _, axis := range s.Sweep {
		u.Facts = append(u.Facts, fact{"sweep", axis.Key + " over " + phrase.List(axis.Labels)})
	}
	return u
}

func differences(baseline, facts []fact) string {
	var parts []string
	for _, f := range facts {
		if !slices.Contains(baseline, f) {
			parts = append(parts, f.Subject+": "+f.Text)
		}
	}
	for _, old := range baseline {
		if !slices.ContainsFunc(facts, func(f fact) bool { return f.Subject == old.Subject }) {
			parts = append(parts, "no "+old.Subject)
		}
	}
	return cmp.Or(strings.Join(parts, ". "), "no different in what is shown here")
}

func factsOf(v *scenarios.Variant) (facts []fact) {
	add := func(subject, format string, args ...any) {
		facts = append(facts, fact{subject, fmt.Sprintf(format, args...)})
	}
	add("clock", "%s in ticks of %s, from %s (%s)", scenarios.FormatTime(v.Duration), scenarios.FormatTime(v.Tick), v.Start.Format("Monday 2006-01-02 15:04"), v.Start.Location())
	if v.Quota != engine.Unlimited {
		add("quota", "%s", phrase.Count(v.Quota, "vCPU"))
	}
	for _, z := range v.Zones {
		var pools []string
		for _, p := range z.Pools {
			pools = append(pools, strings.TrimSpace(p.Size+" capacity "+signalText(p.Capacity)))
		}
		if z.SpotCapacity != nil {
			pools = append(pools, "Spot capacity "+signalText(z.SpotCapacity))
		}
		add("zone "+z.Name, "%s", strings.Join(pools, "; "))
	}
	for _, s := range v.Services {
		add(strings.TrimSuffix("demand of "+s.Name, " of "+scenarios.DefaultService), "%s", signalText(s.Demand))
	}
	for _, set := range v.Sets {
		c := set.Configs[0]
		add("scale set "+set.Name, "%s; boots in %s", setText(v, &set), timeText(c.Boot))
		if c.Mix != nil {
			add("mix of "+set.Name, "%s", mixText(c))
		}
		if c.Spot.Enabled {
			add("Spot of "+set.Name, "%s", spotText(&c.Spot))
		}
		if c.Nodes.Enabled {
			add("nodes of "+set.Name, "%d to %d, with priority %d", c.Nodes.Min, c.Nodes.Max, c.Nodes.Priority)
		}
		if set.Observed != nil {
			add("real count of "+set.Name, "%s", signalText(set.Observed))
		}
		add("policy of "+set.Name, "%s", policyText(v, c))
		for i := range c.Autoscale {
			add("autoscale of "+set.Name, "%s", profileText(&c.Autoscale[i]))
		}
	}
	if v.HasPools() {
		add("cluster autoscaler", "%s", clusterText(&v.Cluster))
	}
	for i := range v.Events {
		add("event "+cmp.Or(v.Events[i].Name, fmt.Sprint(i+1)), "%s", eventText(v, &v.Events[i]))
	}
	for i := range v.Failures {
		add("failure "+v.Failures[i].Name, "%s", failureText(v, &v.Failures[i]))
	}
	for _, s := range scenarios.Switches {
		if s.Reaches(v) {
			add("assume", "%s = %s", s.Key, s.Value(v.Assume))
		}
	}
	for _, e := range v.Expect {
		add("expect", "%s %s", e.Metric.In(e.Service), e.Bound)
	}
	return facts
}
