package store

import (
	"maps"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// lacksDesigns reports whether s has none, or one that names a variant that s lacks.
func lacksDesigns(s *study.Scenario) bool {
	known := map[string]bool{}
	for _, v := range s.Variants {
		known[v.Name] = true
	}
	unknown := func(names []string) bool {
		return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !known[name] })
	}
	return len(s.Designs) == 0 || slices.ContainsFunc(s.Designs, func(d *study.Design) bool {
		return d == nil || unknown(d.Variants) || slices.ContainsFunc(d.Contrasts, func(c study.Contrast) bool { return unknown(c.In) })
	})
}

// whole reports whether s has all that a report relies on.
func whole(s *study.Scenario) bool {
	if s == nil || s.Source == nil || s.Runs < 1 || s.Duration < 1 || len(s.Variants) == 0 || slices.ContainsFunc(s.Sweep, func(a scenarios.Axis) bool {
		return len(a.Labels) == 0 || a.Positions != nil && len(a.Positions) != len(a.Labels)
	}) {
		return false
	}
	if s.Stress != nil && !wholeDrills(s) || s.Search != nil && !wholeSearch(s) || s.Incident != nil && !wholeIncident(s.Incident) {
		return false
	}
	for _, v := range s.AllVariants {
		if v == nil || v.Combination < 0 || slices.Contains(slices.Collect(maps.Values(v.Services)), nil) || v.Timelines != nil && !wholeTimelines(v.Timelines) {
			return false
		}
	}
	return true
}

func wholeDrills(s *study.Scenario) bool {
	return len(s.Drills) > 0 && len(s.Designs) == len(s.Variants) && !slices.ContainsFunc(s.Drills, func(d *study.Drill) bool {
		return d == nil || len(d.Variants) != len(s.Variants) || len(d.Outcomes) != len(s.Variants) ||
			slices.ContainsFunc(d.Outcomes, func(o study.Outcome) bool { return len(o.Curve) == 0 })
	})
}

func wholeSearch(s *study.Scenario) bool {
	return len(s.Search.Keys) > 0 && (s.Search.Range != nil && s.Sweep != nil || s.Search.Range == nil && (s.Search.Best != nil || s.Search.Closest != nil))
}

func wholeIncident(incident *study.Incident) bool {
	return len(incident.Panels) > 0 && !slices.ContainsFunc(incident.Panels, func(p study.IncidentPanel) bool {
		return p.Timeline.Window[0] >= p.Timeline.Window[1] || !wholeTimeline(&p.Timeline)
	})
}

func wholeTimelines(t *study.Timelines) bool {
	return len(t.Skew.P50) > 0 && len(t.Skew.P5) == len(t.Skew.P50) && len(t.Skew.P95) == len(t.Skew.P50) &&
		len(t.Typical.Zones) == len(t.Worst.Zones) && len(t.Typical.Services) == len(t.Worst.Services) && wholeTimeline(&t.Typical) && wholeTimeline(&t.Worst)
}

func wholeTimeline(t *sim.Timeline) bool {
	var series []sim.Series
	for _, s := range t.Services {
		if s.ByZone != nil && len(s.ByZone) != len(t.Zones) {
			return false
		}
		series = append(append(series, s.Demand, s.Serves), s.ByZone...)
	}
	for _, o := range t.Observed {
		series = append(series, o.Simulated, o.Real)
	}
	for _, z := range t.Zones {
		series = append(series, z.Instances, z.Capacity, z.FreeSlots)
	}
	for _, p := range t.Products {
		series = append(series, p.VMs)
	}
	for _, p := range t.Pools {
		series = append(series, p.Nodes)
	}
	return !slices.ContainsFunc(series, func(s sim.Series) bool { return len(s.At) != len(s.Values) })
}
