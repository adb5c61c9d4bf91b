package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// A sketch is the corners of each shape that a panel paints, in the units of its axes.
type sketch [][]xy

func sketchOf(p *panel) (shapes sketch) {
	const size = 1e6 // so that what is added in points hardly counts
	along := func(a axis) func(float64) vg.Length {
		return func(v float64) vg.Length { return vg.Length(size * (v - a.min) / (a.max - a.min)) }
	}
	back := func(a axis, at vg.Length) float64 { return a.min + float64(at)/size*(a.max-a.min) }
	var record recorder.Canvas
	p.paint(&canvas{Canvas: draw.NewCanvas(&record, size, size), panel: p, toX: along(p.x), toY: along(p.y)})
	for _, action := range record.Actions {
		var path vg.Path
		switch action := action.(type) {
		case *recorder.Fill:
			path = action.Path
		case *recorder.Stroke:
			path = action.Path
		}
		var shape []xy
		for _, step := range path {
			if step.Type != vg.CloseComp {
				shape = append(shape, xy{back(p.x, step.Pos.X), back(p.y, step.Pos.Y)})
			}
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

// checkDrawn wants one shape of a panel to pass through all the points.
func checkDrawn(t *testing.T, p *panel, what string, points ...xy) {
	t.Helper()
	passesThrough := func(shape []xy, want xy) bool {
		return slices.ContainsFunc(shape, func(at xy) bool {
			return math.Abs(at.x-want.x) < 1e-4*(p.x.max-p.x.min) && math.Abs(at.y-want.y) < 1e-4*(p.y.max-p.y.min)
		})
	}
	if !slices.ContainsFunc(sketchOf(p), func(shape []xy) bool {
		return !slices.ContainsFunc(points, func(want xy) bool { return !passesThrough(shape, want) })
	}) {
		t.Errorf("%s is not drawn through %v", what, points)
	}
}

func estimate(mean, low, high float64) study.Summary {
	return study.Summary{Interval: study.Interval{Mean: mean, Low: study.Bound(low), High: study.Bound(high)},
		Min: low / 2, P5: low / 1.5, P25: low, P50: mean, P75: high, P95: high, Max: high}
}

func steady(value float32) sim.Series {
	return sim.Series{At: []engine.Seconds{0}, Values: []float32{value}}
}

func runAt(vms float32) sim.Timeline {
	return sim.Timeline{Zones: []sim.ZoneTimeline{{Name: "1", Instances: steady(vms)}}, Services: []sim.ServiceTimeline{{Name: "web", Demand: steady(50), Serves: steady(10 * vms)}}}
}

// figuresOf charts a flawed variant and a flawless one, over a run of 100 seconds.
func figuresOf(edit func(*study.Scenario)) map[string]*Figure {
	s := &study.Scenario{Runs: 100, Duration: 100, Variants: []*study.Variant{
		{Name: "flawed", Base: "flawed", WorstRun: 7, FailedByReason: map[string]float64{"no_capacity": 2, "quota": 3},
			Metrics:   map[string]study.Summary{"allocation_success": estimate(0.8, 0.7, 0.85), "largest_zone_share": estimate(0.4, 0.38, 0.45), "instance_hours": estimate(5, 4, 7)},
			Timelines: &study.Timelines{TypicalRun: 3, Typical: runAt(6), Worst: runAt(4), Skew: study.Band{P5: []int{0, 2}, P50: []int{1, 3}, P95: []int{2, 8}}}},
		{Name: "flawless", Base: "flawless",
			Metrics: map[string]study.Summary{"allocation_success": estimate(1, 0.5, 1), "largest_zone_share": estimate(0.5, 0.5, 0.5), "instance_hours": estimate(9, 8, 10)}},
	}}
	s.Designs = []*study.Design{{Name: "flawed", Variants: []string{"flawed"}}}
	edit(s)
	byName := map[string]*Figure{}
	for _, f := range All(s, Slide) {
		byName[f.Name] = f
	}
	return byName
}

func TestIntervalsAreDrawnFromEndToEnd(t *testing.T) {
	figures := figuresOf(func(*study.Scenario) {})
	success, tradeOff := figures["allocation-success"].panels[0][0], figures["trade-off"].panels[0][0]
	checkDrawn(t, success, "the bar", xy{0.7, 0}, xy{0.85, 0})
	checkDrawn(t, tradeOff, "the line across", xy{0.38, 0.8}, xy{0.45, 0.8})
	checkDrawn(t, tradeOff, "the line up", xy{0.4, 0.7}, xy{0.4, 0.85})
	if success.x.min <= 0.5 || tradeOff.y.min <= 0.5 {
		t.Error("the flawless variant looks the riskier")
	}
}

func TestASweepDrawsItsIntervalsAtEachValue(t *testing.T) {
	sweep := figuresOf(func(s *study.Scenario) {
		s.Sweep = []scenarios.Axis{{Key: "demand", Labels: []string{"10", "30"}, Positions: []float64{10, 30}}}
		s.Variants[1].Base, s.Variants[1].Combination = "flawed", 1
	})["sweep"]
	checkDrawn(t, sweep.panels[2][0], "the band", xy{10, 4}, xy{10, 7}, xy{30, 8}, xy{30, 10})
	checkDrawn(t, sweep.panels[2][0], "the mean", xy{10, 5}, xy{30, 9})
}

func TestEachRunIsDrawnUnderItsOwnTitle(t *testing.T) {
	figures := figuresOf(func(*study.Scenario) {})
	for name, perVM := range map[string]float64{"zones-1-flawed": 1, "demand": 10} {
		for _, p := range figures[name].panels[0] {
			vms := map[string]float64{"typical run (3)": 6, "worst run (7)": 4}[p.title[strings.Index(p.title, ", ")+2:]]
			checkDrawn(t, p, p.title, xy{0, vms * perVM}, xy{100, vms * perVM})
		}
	}
}

func TestSpreadAndReasonsAreDrawnToScale(t *testing.T) {
	figures := figuresOf(func(*study.Scenario) {})
	checkDrawn(t, figures["imbalance"].panels[0][0], "the band", xy{0, 0}, xy{0, 2}, xy{100, 2}, xy{100, 8})
	checkDrawn(t, figures["imbalance"].panels[0][0], "the median", xy{50, 1}, xy{50, 3})
	checkDrawn(t, figures["failures"].panels[0][0], "the second reason", xy{2, 0}, xy{5, 0})
	checkDrawn(t, figures["spread"].panels[0][0], "all runs", xy{0.35, 0}, xy{0.85, 0})
}

func TestAnIncidentStacksTheZonesAndFillsWhatIsUnserved(t *testing.T) {
	dip := sim.Series{At: []engine.Seconds{3600, 7200}, Values: []float32{30, 0}}
	whole := func(value float32) sim.Series {
		return sim.Series{At: []engine.Seconds{3600}, Values: []float32{value}}
	}
	f := figuresOf(func(s *study.Scenario) {
		s.Incident = &study.Incident{Start: "2024-01-01T01:00:00+01:00", Panels: []study.IncidentPanel{{
			Variant: "flawed", Shortfall: &sim.Shortfall{Depth: 0.6, Overloaded: 3600},
			Timeline: sim.Timeline{
				Window: sim.Span{3600, 10800}, Zones: []sim.ZoneTimeline{{Name: "1"}, {Name: "2"}},
				Troubles: []sim.Trouble{{Name: "cut", Zone: "2", Outage: true, Span: sim.Span{7200, 10800}}},
				Services: []sim.ServiceTimeline{{Demand: whole(50), Serves: combine(whole(20), dip, sum), ByZone: []sim.Series{whole(20), dip}}},
			},
		}}}
	})["incident"]
	p := f.panels[0][0]
	checkDrawn(t, p, "the upper zone", xy{3600, 50}, xy{7200, 50}, xy{7200, 20}, xy{3600, 0})
	checkDrawn(t, p, "what is unserved", xy{7200, 20}, xy{10800, 20}, xy{10800, 50})
	if p.title != "flawed: 60% short for 1 h" || p.x.ticks[0].Label != "Mon 01:00" || p.x.ticks[0].Value != 3600 {
		t.Errorf("got %q, from %+v", p.title, p.x.ticks[0])
	}
}

func TestTroublesAreNamedOnceForAllTheirZones(t *testing.T) {
	span := sim.Span{10, 20}
	var labels []string
	for _, l := range lanesOf(&sim.Timeline{
		Window: sim.Span{0, 100}, Troubles: []sim.Trouble{{Name: "cut", Zone: "1", Outage: true, Span: span}, {Name: "rush", Zone: "2", Span: span}, {Name: "rush", Zone: "3", Span: span}},
		Zones: []sim.ZoneTimeline{{Name: "1", Instances: steady(4), Capacity: steady(5)}, {Name: "2", Instances: steady(5), Capacity: steady(5)}},
	}) {
		labels = append(labels, l.label)
	}
	if want := []string{"outage in zone 1 (cut)", "zones 2, 3 sold out (rush)", "zone 2 full"}; !slices.Equal(labels, want) {
		t.Errorf("got %q", labels)
	}
}

func TestAYearIsDrawnWeekByWeek(t *testing.T) {
	var daily sim.Series
	for half := range engine.Seconds(728) {
		daily.At, daily.Values = append(daily.At, half*engine.Day/2), append(daily.Values, float32(10+half%2*20))
	}
	low, high := envelope(daily, 364*engine.Day)
	if len(high) != 2*52 || slices.ContainsFunc(high, func(p xy) bool { return p.y != 30 }) || slices.ContainsFunc(low, func(p xy) bool { return p.y != 10 }) {
		t.Errorf("got %v to %v", low, high)
	}
}

func TestADrillDrawsHarmAgainstSeverity(t *testing.T) {
	f := figuresOf(func(s *study.Scenario) {
		s.Stress = &study.Stress{Tolerance: 0.01, Drills: []*study.Drill{{
			Name: "zone-sold-out", Unit: "hours", Mildest: 1, Harshest: 100, Limits: map[string]*float64{"flawed": new(10.0), "flawless": new(100.0)},
			Outcomes: []study.Outcome{{Curve: [][2]float64{{1, 0}, {10, 0.001}, {100, 10}}}, {Curve: [][2]float64{{1, 0}, {100, 0}}}},
		}}}
	})["drill-zone-sold-out"]
	checkDrawn(t, f.panels[0][0], "the curve", xy{1, -3}, xy{2, 1})
	if f.Title != "A zone is sold out: flawless withstands all 100 h, flawed up to 10 h" {
		t.Error(f.Title)
	}
}
