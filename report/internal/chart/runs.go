package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// The charts in this file show single runs from end to end.

// A shownRun is one run that a chart shows.
type shownRun struct {
	// name is short, and figures are the run's own.
	name, figures string
	*sim.Timeline
}

// outcomeOf words how one run of a variant went.
func outcomeOf(v *study.Variant, run int) string {
	value := func(id metric.ID) float64 {
		if run < 1 || run > len(v.Values[id]) {
			return math.NaN()
		}
		return v.Values[id][run-1]
	}
	switch hours := value(metric.LongestOverload); {
	case hours > 0:
		return phrase.Short(1-value(metric.DemandServedMin), hours)
	case hours == 0:
		return "all demand served"
	case value(metric.Failed) >= 0:
		return phrase.Count(int(value(metric.Failed)), "VM") + " refused"
	}
	return ""
}

// shownRuns returns a variant's typical and worst run, or its only one.
func shownRuns(s *scene, v *study.Variant) []shownRun {
	t := v.Timelines
	if s.Exact() || s.Runs == 1 {
		return []shownRun{{"", outcomeOf(v, v.WorstRun), &t.Worst}}
	}
	return []shownRun{
		{fmt.Sprintf(", typical run (%d)", t.TypicalRun), outcomeOf(v, t.TypicalRun), &t.Typical},
		{fmt.Sprintf(", worst run (%d)", v.WorstRun), outcomeOf(v, v.WorstRun), &t.Worst},
	}
}

var (
	outageShade   = translucent(alarm, 0.3)
	stockoutShade = translucent(caution, 0.22)
	capacityFill  = translucent(rule, 0.25)
)

func zoneCharts(s *scene) (figures []*Figure) {
	highest, limit := 0.0, 0.0
	for _, v := range s.timed {
		for _, z := range slices.Concat(v.Timelines.Typical.Zones, v.Timelines.Worst.Zones) {
			highest, limit = max(highest, peak(z.Instances)), max(limit, peak(z.Capacity))
		}
	}
	// Capacity far above the fleet would flatten the lines that matter.
	y := counts(max(highest, min(limit, 1.5*highest))).titled("VMs")
	for i, v := range s.timed {
		if highest > 0 && (s.Sweep == nil || v.Combination == s.timed[0].Combination || s.IsCheapest(v)) {
			figures = append(figures, zonesOf(s, v, Slug(fmt.Sprint("zones ", i+1, " ", v.Name)), y))
		}
	}
	return figures
}

func zonesOf(s *scene, v *study.Variant, name string, y axis) *Figure {
	runs := shownRuns(s, v)
	var panels []*panel
	var limited, outages, stockouts bool
	for z := range runs[0].Zones {
		for _, run := range runs {
			zone, colour := run.Zones[z], zoneColour(s, run.Zones[z].Name)
			limited, outages, stockouts = limited || zone.Capacity.At != nil, outages || zone.Outages != nil, stockouts || zone.Stockouts != nil
			panels = append(panels, &panel{title: "Zone " + zone.Name + run.name, x: runAxis(s, len(runs)), y: y, paint: func(e *canvas) {
				e.fill(capacityFill, zone.Capacity, s.Duration)
				e.shade(stockoutShade, zone.Stockouts)
				e.shade(outageShade, zone.Outages)
				e.trace(colour, zone.Instances, s.Duration)
			}})
		}
	}
	if panels == nil {
		return nil
	}
	f := &Figure{
		Name: name, Title: zonesFinding(s, v, &runs[len(runs)-1]), rowHeight: timelineHeight(len(runs[0].Zones)), panels: grid(s.layout.columns(len(runs)), panels),
		subtitle: s.subtitle("") + " VMs in each zone." + ownFigures(runs) + longRunNote(s.Duration),
		legend:   []legendEntry{{label: "VMs of all sets", line: muted}},
	}
	if limited {
		f.Reading = "Where the line meets the top of the grey, the zone is full. Falling capacity evicts nothing, so the line can stand above it."
	}
	if outages {
		f.Reading += " VMs that an outage knocked out still count."
	}
	f.addLegend(limited, legendEntry{label: "capacity, where limited", area: capacityFill})
	f.addLegend(outages, legendEntry{label: "outage", area: outageShade})
	f.addLegend(stockouts, legendEntry{label: "stockout", area: stockoutShade})
	return f
}

func zonesFinding(s *scene, v *study.Variant, run *shownRun) string {
	fullest := slices.MaxFunc(run.Zones, func(a, b sim.ZoneTimeline) int { return cmp.Compare(peak(a.Instances), peak(b.Instances)) })
	return phrase.Leading(fmt.Sprintf("%s has up to %s in one zone, zone %s", s.name(v), phrase.Count(int(peak(fullest.Instances)), "VM"), fullest.Name))
}

// ownFigures says how each of some runs went.
func ownFigures(runs []shownRun) (text string) {
	for _, run := range runs {
		if run.figures != "" {
			text += " " + phrase.Capital(strings.TrimPrefix(cmp.Or(run.name, "the run"), ", ")) + ": " + run.figures + "."
		}
	}
	return text
}

// zoneColour goes by name, since variants need not have the same zones.
func zoneColour(s *scene, name string) color.NRGBA {
	if !slices.Contains(s.zoneNames, name) {
		s.zoneNames = append(s.zoneNames, name)
	}
	return zoneColours[slices.Index(s.zoneNames, name)%len(zoneColours)]
}

// demandCharts has one for each of the first few services.
func demandCharts(s *scene) (figures []*Figure) {
	const most = 8
	var names []string
	for _, v := range s.timed {
		for _, service := range v.Timelines.Worst.Services {
			if !slices.Contains(names, service.Name) && len(names) < most {
				names = append(names, service.Name)
			}
		}
	}
	for i, name := range names {
		f := demandChart(s, name)
		if len(names) > 1 {
			f.Name, f.Title = Slug(fmt.Sprint("demand ", i+1, " ", name)), name+": "+f.Title
		}
		figures = append(figures, f)
	}
	return figures
}

func serviceIn(run *sim.Timeline, name string) (found sim.ServiceTimeline) {
	for _, service := range run.Services {
		if service.Name == name {
			found = service
		}
	}
	return found
}

func demandChart(s *scene, service string) *Figure {
	variants := slices.DeleteFunc(slices.Clone(s.timed), func(v *study.Variant) bool { return serviceIn(&v.Timelines.Worst, service).Name != service })
	const most = 4
	variants = variants[:min(len(variants), most)]
	highest, overloads := 0.0, false
	for _, v := range variants {
		for _, run := range shownRuns(s, v) {
			own := serviceIn(run.Timeline, service)
			highest, overloads = max(highest, peak(own.Demand), peak(own.Serves)), overloads || own.Overloads != nil
		}
	}
	columns := s.layout.columns(len(shownRuns(s, variants[0])))
	var panels []*panel
	for _, v := range variants {
		for _, run := range shownRuns(s, v) {
			own := serviceIn(run.Timeline, service)
			title := s.name(v) + run.name
			if run.figures != "" && len(run.Services) == 1 { // or else they may be those of another service
				title += ": " + run.figures
			}
			panels = append(panels, &panel{title: title, x: runAxis(s, columns), y: scale(metric.Number, 4, 0, highest), paint: func(e *canvas) {
				e.fill(translucent(rule, 0.55), own.Demand, s.Duration)
				e.shade(outageShade, own.Overloads)
				e.trace(s.mark(v).colour, own.Serves, s.Duration)
			}})
		}
	}
	f := &Figure{
		Name: "demand", Title: demandFinding(s, variants, service), panels: grid(columns, panels),
		rowHeight: timelineHeight(len(variants)), subtitle: s.subtitle("") + longRunNote(s.Duration) + s.some(variants),
		legend: []legendEntry{{label: "what ready VMs can serve", line: muted}, {label: "demand", area: translucent(rule, 0.55)}},
	}
	f.addLegend(overloads, legendEntry{label: "overloaded", area: outageShade})
	return f
}

func demandFinding(s *scene, variants []*study.Variant, service string) string {
	var overloaded []string
	for _, v := range variants {
		if serviceIn(&v.Timelines.Worst, service).Overloads != nil {
			overloaded = append(overloaded, s.name(v))
		}
	}
	if overloaded == nil {
		return "Demand stays within what ready VMs can serve"
	}
	return "Demand outruns what ready VMs can serve in " + phrase.List(overloaded)
}

// observedChart draws the real count of the first few sets over that of a typical run of today's design, or the baseline.
func observedChart(s *scene) *Figure {
	const most = 4
	if len(s.timed) == 0 || s.Search != nil {
		return nil // a search shows another design than the one that was observed
	}
	v := s.timed[max(0, slices.IndexFunc(s.timed, func(v *study.Variant) bool { return v.Today }))]
	sets := v.Timelines.Typical.Observed
	if sets == nil {
		return nil
	}
	var panels []*panel
	for _, set := range sets[:min(len(sets), most)] {
		panels = append(panels, &panel{title: set.Name, x: runAxis(s, 1), y: counts(max(peak(set.Real), peak(set.Simulated))).titled("VMs"), paint: func(e *canvas) {
			e.fill(translucent(s.mark(v).colour, 0.35), set.Simulated, s.Duration)
			e.trace(ink, set.Real, s.Duration)
		}})
	}
	return &Figure{
		Name: "observed", Title: "The simulated count is " + phrase.Percent(summary(v, metric.ObservedError).Mean) + " off the real one",
		panels: grid(1, panels), rowHeight: timelineHeight(len(panels)), subtitle: s.subtitle("A typical run.") + longRunNote(s.Duration), Place: Main,
		Reading: "The closer the line follows the edge of the area, the better the scenario describes your set.",
		legend:  []legendEntry{{label: "real", line: ink}, {label: "simulated", area: translucent(s.mark(v).colour, 0.35)}},
	}
}
