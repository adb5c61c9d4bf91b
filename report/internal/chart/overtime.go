package chart

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// runAxis returns the x axis for panels in so many columns.
func runAxis(s *scene, columns int) axis {
	return timeAxis(s.Duration, engine.Seconds(6+6/columns-1))
}

// timelineHeight returns the height of each of so many rows of panels.
func timelineHeight(rows int) vg.Length { return max(78, 170/vg.Length(rows)) }

func imbalanceChart(s *scene) *Figure {
	highest, columns := 0, 1
	if len(s.timed) > 4 {
		columns = 2
	}
	for _, v := range s.timed {
		highest = max(highest, slices.Max(v.Timelines.Skew.P95))
	}
	if highest == 0 {
		return nil
	}
	var panels []*panel
	for _, v := range s.timed {
		skew, colour := v.Timelines.Skew, s.mark(v).colour
		panels = append(panels, &panel{title: phrase.Label(s.Scenario, v), x: runAxis(s, columns), y: counts(float64(highest)).titled("Skew (VMs)"), paint: func(e *canvas) {
			e.band(translucent(colour, 0.22), periods(s, skew.P5), periods(s, skew.P95))
			e.level(1)
			e.line(pen(colour, 1.6, false), periods(s, skew.P50)...)
		}})
	}
	f := &Figure{
		Name: "imbalance", Title: "Imbalance over time: VMs in the fullest zone less the emptiest", panels: grid(columns, panels),
		rowHeight: timelineHeight(len(panels)),
		subtitle:  s.subtitle("The band is spread over runs, not confidence.") + " Each step is its period's peak." + s.some(s.timed),
		Reading:   "Lower is more even. Skew measures a set against its own zones only, so judge concentration by the largest zone's share.",
		legend:    []legendEntry{{label: "skew", line: muted}, {label: "limit of \"balanced\" (1)", line: ink, dashed: true}},
	}
	if !s.Exact() {
		f.legend[0].label = "median run"
		f.legend = slices.Insert(f.legend, 1, legendEntry{label: "5% to 95% of runs", area: tint(muted, 0.25)})
	}
	return f
}

// periods returns the corners of values that each hold for an equal share of the run.
func periods(s *scene, values []int) []xy {
	var series sim.Series
	for i, value := range values {
		if i == 0 || value != values[i-1] {
			series.At = append(series.At, s.Duration*engine.Seconds(i)/engine.Seconds(len(values)))
			series.Values = append(series.Values, float32(value))
		}
	}
	return steps(series, s.Duration)
}

// A shownRun is one run that a chart shows.
type shownRun struct {
	name string
	*sim.Timeline
}

// shownRuns returns a variant's typical and worst run, or its only one.
func shownRuns(s *scene, v *study.Variant) []shownRun {
	t := v.Timelines
	if s.Exact() || s.Runs == 1 {
		return []shownRun{{"", &t.Worst}}
	}
	return []shownRun{{fmt.Sprintf(": typical run (%d)", t.TypicalRun), &t.Typical}, {fmt.Sprintf(": worst run (%d)", v.WorstRun), &t.Worst}}
}

func peak(s sim.Series) float64 { return float64(slices.Max(append([]float32{0}, s.Values...))) }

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
				if capacity := steps(zone.Capacity, s.Duration); capacity != nil {
					e.area(capacityFill, capacity)
				}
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
		Name: name, Title: "Instances in each zone", rowHeight: timelineHeight(len(runs[0].Zones)), panels: grid(len(runs), panels), subtitle: s.subtitle(howRunsRank(s)),
		Reading: "Where the line meets the top of the grey, the zone is full. Falling capacity evicts nothing, so the line can stand above it. VMs that an outage knocked out still count.",
		legend:  []legendEntry{{label: "VMs of all sets", line: muted}},
	}
	if len(s.Variants) > 1 {
		f.Title += ": " + v.Name
	}
	f.addLegend(limited, legendEntry{label: "capacity, where limited", area: capacityFill})
	f.addLegend(outages, legendEntry{label: "outage", area: outageShade})
	f.addLegend(stockouts, legendEntry{label: "stockout", area: stockoutShade})
	return f
}

// zoneColour goes by name, since variants need not have the same zones.
func zoneColour(s *scene, name string) color.NRGBA {
	if !slices.Contains(s.zoneNames, name) {
		s.zoneNames = append(s.zoneNames, name)
	}
	return zoneColours[slices.Index(s.zoneNames, name)%len(zoneColours)]
}

func howRunsRank(s *scene) string {
	if len(measuring(s.Variants, metric.DemandServed)) > 0 {
		return "Runs are ranked by demand served, then by failed instances."
	}
	return "Runs are ranked by failed instances, then by skew."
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
			f.Name, f.Title = Slug(fmt.Sprint("demand ", i+1, " ", name)), f.Title+": "+name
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
	highest, overloads := 0.0, false
	for _, v := range variants {
		for _, run := range shownRuns(s, v) {
			own := serviceIn(run.Timeline, service)
			highest, overloads = max(highest, peak(own.Demand), peak(own.Serves)), overloads || own.Overloads != nil
		}
	}
	columns := len(shownRuns(s, variants[0]))
	var panels []*panel
	for _, v := range variants {
		for _, run := range shownRuns(s, v) {
			own := serviceIn(run.Timeline, service)
			panels = append(panels, &panel{title: phrase.Label(s.Scenario, v) + run.name, x: runAxis(s, columns), y: scale(metric.Number, 4, 0, highest), paint: func(e *canvas) {
				e.area(translucent(rule, 0.55), steps(own.Demand, s.Duration))
				e.shade(outageShade, own.Overloads)
				e.trace(s.mark(v).colour, own.Serves, s.Duration)
			}})
		}
	}
	f := &Figure{
		Name: "demand", Title: "Demand against what ready VMs can serve", panels: grid(columns, panels),
		rowHeight: timelineHeight(len(variants)), subtitle: s.subtitle(howRunsRank(s)) + s.some(s.timed),
		Reading: "Where the grey rises above the line, demand goes unserved. The gap below the line is headroom.",
		legend:  []legendEntry{{label: "what ready VMs can serve", line: muted}, {label: "demand", area: translucent(rule, 0.55)}},
	}
	f.addLegend(overloads, legendEntry{label: "overloaded", area: outageShade})
	return f
}

// observedChart draws the real count of the first few sets over that of the baseline's typical run.
func observedChart(s *scene) *Figure {
	const most = 4
	if len(s.timed) == 0 || s.timed[0].Timelines.Typical.Observed == nil {
		return nil
	}
	v, sets := s.timed[0], s.timed[0].Timelines.Typical.Observed
	var panels []*panel
	for _, set := range sets[:min(len(sets), most)] {
		panels = append(panels, &panel{title: set.Name, x: runAxis(s, 1), y: counts(max(peak(set.Real), peak(set.Simulated))).titled("VMs"), paint: func(e *canvas) {
			e.area(translucent(s.mark(v).colour, 0.35), steps(set.Simulated, s.Duration))
			e.trace(ink, set.Real, s.Duration)
		}})
	}
	return &Figure{
		Name: "observed", Title: "The simulated count is " + phrase.Percent(summary(v, metric.ObservedError).Mean) + " off the real one",
		panels: grid(1, panels), rowHeight: timelineHeight(len(panels)), subtitle: s.subtitle("A typical run."),
		Reading: "The closer the line follows the edge of the area, the better the scenario describes your set.",
		legend:  []legendEntry{{label: "real", line: ink}, {label: "simulated", area: translucent(s.mark(v).colour, 0.35)}},
	}
}
