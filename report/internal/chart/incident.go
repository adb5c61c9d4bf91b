package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/drills"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
	"gonum.org/v1/plot/vg"
)

const laneHeight vg.Length = 15

// A lane is one kind of trouble in some zones, and when it lasts.
type lane struct {
	label  string
	colour color.NRGBA
	spans  []sim.Span
	// shaded is set if it is marked over the panel too.
	shaded bool
}

// lanesOf names the outages and stockouts of a timeline, and then the zones that are full.
func lanesOf(t *sim.Timeline) (lanes []lane) {
	for i := 0; i < len(t.Troubles); {
		first, zones := t.Troubles[i], []string{}
		for ; i < len(t.Troubles) && t.Troubles[i].Name == first.Name && t.Troubles[i].Span == first.Span; i++ {
			zones = append(zones, t.Troubles[i].Zone)
		}
		l := lane{zonesWords(zones) + " sold out", caution, nil, true}
		if first.Outage {
			l.label, l.colour = "outage in "+zonesWords(zones), ink
		}
		if !strings.HasPrefix(first.Name, drills.FailurePrefix) && !strings.Contains(l.label, strings.ReplaceAll(first.Name, "-", " ")) {
			l.label += " (" + first.Name + ")"
		}
		at := slices.IndexFunc(lanes, func(other lane) bool { return other.label == l.label })
		if at < 0 {
			at, lanes = len(lanes), append(lanes, l)
		}
		lanes[at].spans = append(lanes[at].spans, first.Span)
	}
	for _, z := range t.Zones {
		full := spansWhere(combine(z.Instances, z.Capacity, func(vms, room float64) float64 { return max(0, vms+1-room) }), t.Window)
		if z.Capacity.At != nil && full != nil {
			lanes = append(lanes, lane{"zone " + z.Name + " full", zoneFull, full, false})
		}
	}
	const most = 3
	return lanes[:min(len(lanes), most)]
}

var zoneFull = rgb(0x999933)

func zonesWords(zones []string) string {
	return english.PluralWord(len(zones), "zone", "") + " " + strings.Join(zones, ", ")
}

// draw puts l above the panel, so many places up.
func (l *lane) draw(e *canvas, place int) {
	bottom := e.Max.Y + 3 + laneHeight*vg.Length(place)
	edge := func(at engine.Seconds) vg.Length { return min(max(e.toX(float64(at)), e.Min.X), e.Max.X) }
	for _, span := range l.spans {
		e.FillPolygon(tint(l.colour, 0.3), corners(edge(span[0]), bottom, max(edge(span[1]), edge(span[0])+1.5), bottom+laneHeight-2))
	}
	label := fitLine(bodyText, l.label, e.Max.X-e.Min.X-3)
	e.FillText(bodyText, vg.Point{X: min(edge(l.spans[0][0])+3, e.Max.X-bodyText.Width(label)), Y: bottom + laneHeight/2}, label)
	if l.shaded {
		e.shade(translucent(l.colour, 0.13), l.spans)
	}
}

// layersOf returns what the zones can serve, or without demand their VMs, each on top of those before.
func layersOf(t *sim.Timeline) (layers []sim.Series) {
	var below sim.Series
	for z := range t.Zones {
		own := t.Zones[z].Instances
		if t.Services != nil && t.Services[0].ByZone != nil {
			own = t.Services[0].ByZone[z]
		}
		below = combine(below, own, sum)
		layers = append(layers, below)
	}
	return layers
}

func shortfallOf(p *study.IncidentPanel) string {
	if p.Shortfall == nil {
		return ""
	}
	return phrase.Short(p.Shortfall.Depth, p.Shortfall.Overloaded.Hours())
}

// shownPanels returns those that a layout has room for: all, or that of the recommended design and the worst.
func shownPanels(s *scene) (shown []*study.IncidentPanel, worst, chosen *study.IncidentPanel) {
	size := func(p *study.IncidentPanel) float64 {
		if p.Shortfall == nil {
			return 0
		}
		return p.Shortfall.Depth * float64(p.Shortfall.Overloaded)
	}
	for i := range s.Incident.Panels {
		shown = append(shown, &s.Incident.Panels[i])
	}
	worst = slices.MaxFunc(shown, func(a, b *study.IncidentPanel) int { return cmp.Compare(size(a), size(b)) })
	chosen = shown[max(0, slices.IndexFunc(shown, func(p *study.IncidentPanel) bool { return slices.Contains(s.Reference().Variants, p.Variant) }))]
	if chosen == worst {
		chosen = slices.MinFunc(shown, func(a, b *study.IncidentPanel) int { return cmp.Compare(size(a), size(b)) })
	}
	if s.layout != Slide && len(shown) > 2 {
		shown = slices.DeleteFunc(shown, func(p *study.IncidentPanel) bool { return p != chosen && p != worst })
	}
	return shown, worst, chosen
}

func incidentChart(s *scene) *Figure {
	if s.Incident == nil {
		return nil
	}
	shown, worst, other := shownPanels(s)
	start, _ := time.Parse(time.RFC3339, s.Incident.Start) // a date that cannot be read shifts only the labels
	columns, height := len(shown), vg.Length(230)
	if s.layout == Phone {
		columns, height = 1, 110
	} else if columns > 3 {
		columns, height = 2, 130
	}
	f := &Figure{Name: "incident", Title: incidentFinding(s, worst, other), Place: Main, subtitle: incidentSubtitle(s, start), rowHeight: height}
	highest, measure := 1.0, "VMs"
	for _, p := range shown {
		for _, layer := range layersOf(&p.Timeline) {
			highest = max(highest, peak(layer))
		}
		for _, service := range p.Timeline.Services {
			highest, measure = max(highest, peak(service.Demand)), "Demand"
		}
		f.headroom = max(f.headroom, laneHeight*vg.Length(len(lanesOf(&p.Timeline))))
	}
	var panels []*panel
	for i, p := range shown {
		x, y := clockAxis(p.Timeline.Window, start, engine.Seconds(s.layout.inner()/vg.Length(55*columns))), scale(metric.Number, 6, 0, highest).titled(measure)
		if i%columns > 0 {
			y = y.unlabelled()
		}
		panels = append(panels, &panel{title: incidentTitle(s, p), x: x, y: y, paint: func(e *canvas) { paintIncident(e, s, &p.Timeline) }})
	}
	f.panels = grid(columns, panels)
	for _, z := range worst.Timeline.Zones {
		f.legend = append(f.legend, legendEntry{label: "zone " + z.Name, area: tint(zoneColour(s, z.Name), zoneTint)})
	}
	if worst.Timeline.Services != nil {
		f.legend = append(f.legend, legendEntry{label: "demand", line: ink})
		f.Reading = "Each zone's layer is what its ready VMs can serve. What lies under both the layers and the line is served."
	}
	f.addLegend(worst.Shortfall != nil, legendEntry{label: "unserved", area: alarm})
	return f
}

const zoneTint = 0.4

func paintIncident(e *canvas, s *scene, t *sim.Timeline) {
	end := t.Window[1]
	for i, l := range lanesOf(t) {
		l.draw(e, i)
	}
	for _, service := range t.Services {
		e.band(alarm, steps(combine(service.Demand, service.Serves, math.Min), end), steps(service.Demand, end))
	}
	for z, layer := range slices.Backward(layersOf(t)) {
		e.area(tint(zoneColour(s, t.Zones[z].Name), zoneTint), steps(layer, end))
	}
	for _, service := range t.Services {
		e.line(pen(ink, 1, false), steps(service.Demand, end)...)
	}
}

func panelName(s *scene, p *study.IncidentPanel) string {
	if v := s.Variant(p.Variant); v != nil {
		return s.name(v)
	}
	return p.Variant
}

func incidentTitle(s *scene, p *study.IncidentPanel) string {
	if p.Timeline.Services == nil {
		return panelName(s, p)
	}
	return panelName(s, p) + ": " + cmp.Or(shortfallOf(p), "all served")
}

func incidentFinding(s *scene, worst, other *study.IncidentPanel) string {
	lead := "In the worst run, "
	if s.Exact() && s.Stress == nil {
		lead = ""
	}
	switch {
	case worst.Timeline.Services == nil:
		return "Where the VMs stand through the longest trouble"
	case worst.Shortfall == nil:
		return "All demand is served through the longest trouble"
	case other == worst:
		return phrase.Leading(fmt.Sprintf("%s%s falls %s", lead, panelName(s, worst), shortfallOf(worst)))
	case other.Shortfall == nil:
		return phrase.Leading(fmt.Sprintf("%s%s falls %s, while %s serves all", lead, panelName(s, worst), shortfallOf(worst), panelName(s, other)))
	}
	return phrase.Leading(fmt.Sprintf("%s%s falls %s, and %s %s", lead, panelName(s, worst), shortfallOf(worst), panelName(s, other), shortfallOf(other)))
}

func incidentSubtitle(s *scene, start time.Time) string {
	text := fmt.Sprintf("Run %d, from %s.", s.Incident.Run, start.Format("Monday 2 January, 15:04 MST"))
	if slices.ContainsFunc(s.Incident.Panels, func(p study.IncidentPanel) bool {
		return p.Shortfall != nil && p.Shortfall.Span[1] > p.Timeline.Window[1]
	}) {
		text += " Only the start of the shortfall is drawn."
	}
	if len(s.ServiceNames()) > 1 {
		text += " This is " + phrase.Service(s.Incident.Service) + "."
	}
	if d := s.Drill(s.Incident.Drill); d != nil {
		return phrase.Capital(phrase.Trouble(d, d.Standard)) + ". " + text
	}
	return s.Name + ". " + text
}
