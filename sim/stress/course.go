package stress

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/drills"
	"github.com/zonesim/zonesim/sim/internal/trials"
	"github.com/zonesim/zonesim/sim/search"
	"github.com/zonesim/zonesim/sim/study"
)

// A course is one drill on a bench.
type course struct {
	*bench
	drills.Drill

	// stretch makes the run long enough, and zones gives for each design the one whose trouble hurts most.
	stretch string
	zones   map[string]string
	// standard holds the runs of each design at the standard severity.
	standard []*trials.Growing
}

// firstLook is the runs that settle a clear case.
const firstLook = 60

func (c *course) calm(design string, set ...string) trial { return trial{design, c.stretch, set} }

// at returns the trial of a design at a severity.
func (c *course) at(design string, severity float64, set ...string) (trial, error) {
	calm, err := c.prepare(c.calm(design, set...))
	if err != nil {
		return trial{}, err
	}
	return trial{design, c.stretch + c.Fragment(calm.Variant, c.zones[design], severity), set}, nil
}

// harmAt returns that of so many runs.
func (c *course) harmAt(design string, severity float64, runs int, set ...string) (*harm, error) {
	t, err := c.at(design, severity, set...)
	if err != nil {
		return nil, err
	}
	drilled, err := c.play(t, runs)
	if err != nil {
		return nil, err
	}
	calm, err := c.play(c.calm(design, set...), runs)
	if err != nil {
		return nil, err
	}
	return harmOf(drilled, calm, runs), nil
}

// judge returns the harm at a severity, from as many runs as it takes to tell whether that is withstood.
func (c *course) judge(design string, severity float64, set ...string) (h *harm, withstood bool, err error) {
	all := c.designs.Runs
	for runs := min(firstLook, all); ; runs = min(runs*5/2, all) {
		if h, err = c.harmAt(design, severity, runs, set...); err != nil {
			return nil, false, err
		}
		withstood = engine.AtMost.Holds(h.bad(), c.Tolerance)
		missed := h.Share(func(harm float64) bool { return engine.Above.Holds(harm, c.Tolerance) })
		if len(h.Values) < runs || runs == all || missed.Low > mayMiss || missed.High <= mayMiss && h.Distribution().Percentile(100) <= c.Tolerance/2 {
			return h, withstood, nil
		}
	}
}

// chooseZones fills in stretch and zones.
func (c *course) chooseZones() error {
	c.stretch, c.zones = c.designs.Stretched(c.Duration(c.designs.Variants[0].Duration)), map[string]string{}
	for _, v := range c.designs.Variants {
		// Where no zone's trouble hurts at the standard severity, the harshest may tell.
		for _, severity := range []float64{c.Standard, c.Severities[len(c.Severities)-1]} {
			if hurts, err := c.chooseZone(v, severity); err != nil {
				return err
			} else if hurts {
				break
			}
		}
	}
	return nil
}

func (c *course) chooseZone(v *scenarios.Variant, severity float64) (hurts bool, err error) {
	if !c.InOneZone {
		return true, nil
	}
	const clearlyMore = 1.02 // zones that are alike go by name
	worst, most := "", -1.0
	for _, zone := range v.ZoneNames(v.UsableZones()) {
		c.zones[v.Name] = zone
		h, err := c.harmAt(v.Name, severity, min(firstLook/2, c.designs.Runs))
		if err != nil {
			return false, err
		} else if h.mean() > clearlyMore*most {
			worst, most = zone, h.mean()
		}
	}
	c.zones[v.Name] = worst
	return most > 0, nil
}

// run studies each design at the standard severity, and finds its limit.
func (c *course) run(keep study.Options) (*study.Drill, error) {
	if err := c.chooseZones(); err != nil {
		return nil, err
	}
	drill := &study.Drill{
		Name: c.Name, Unit: string(c.Unit), Mildest: c.Severities[0], Standard: c.Standard, Harshest: c.Severities[len(c.Severities)-1],
		Limits: map[string]*float64{}, Duration: c.Duration(c.designs.Variants[0].Duration),
	}
	for _, v := range c.designs.Variants {
		studied, err := c.study(v.Name, keep)
		if err != nil {
			return nil, err
		}
		outcome := study.Outcome{Zone: c.zones[v.Name]}
		if drill.Limits[v.Name], err = c.findLimit(v, &outcome); err != nil {
			return nil, err
		}
		drill.Variants, drill.Outcomes = append(drill.Variants, studied), append(drill.Outcomes, outcome)
	}
	return drill, nil
}

// study plays all runs of a design at the standard severity.
func (c *course) study(design string, keep study.Options) (*study.Variant, error) {
	t, err := c.at(design, c.Standard)
	if err != nil {
		return nil, err
	}
	g, err := c.prepare(t)
	if err != nil {
		return nil, err
	}
	c.standard = append(c.standard, g)
	return study.Summarize(c.ctx, keep, c.designs, g)
}

// findLimit returns the harshest severity that a design withstands along with all milder ones that were tried.
func (c *course) findLimit(v *scenarios.Variant, outcome *study.Outcome) (*float64, error) {
	const lattice = 5
	harms, withstood := map[int]*harm{}, map[int]bool{}
	withstands := func(i int) (_ bool, err error) {
		if harms[i] == nil {
			harms[i], withstood[i], err = c.judge(v.Name, c.Severities[i])
		}
		return withstood[i], err
	}
	standard := slices.Index(c.Severities, c.Standard)
	atStandard, err := c.harmAt(v.Name, c.Standard, c.designs.Runs)
	if err != nil {
		return nil, err
	}
	outcome.Harm = atStandard.bad()
	outcome.Withstood = engine.AtMost.Holds(outcome.Harm, c.Tolerance)
	harms[standard], withstood[standard] = atStandard, outcome.Withstood
	good, bad := -1, len(c.Severities)
	for _, i := range slices.Sorted(slices.Values(append(search.Lattice(len(c.Severities), lattice), standard))) {
		if ok, err := withstands(i); err != nil {
			return nil, err
		} else if ok && i < bad {
			good = i
		} else if !ok {
			bad = min(bad, i)
		}
	}
	if good, err = search.Edge(good, bad, withstands); err != nil {
		return nil, err
	}
	for _, i := range slices.Sorted(maps.Keys(harms)) {
		outcome.Curve = append(outcome.Curve, [2]float64{c.Severities[i], harms[i].bad()})
	}
	if broken := harms[good+1]; broken != nil && len(v.Services) > 1 {
		outcome.BreaksFirst = v.Services[slices.Index(broken.byService, slices.Max(broken.byService))].Name
	}
	if good < 0 {
		return nil, nil
	}
	return &c.Severities[good], nil
}

var tableHeader = regexp.MustCompile(`(?m)^\[`)

// print returns the drill at its standard severity, as a scenario.
func (c *course) print() (string, error) {
	if err := c.chooseZones(); err != nil {
		return "", err
	}
	var fragments []string
	for _, v := range c.designs.Variants {
		t, err := c.at(v.Name, c.Standard)
		if err != nil {
			return "", err
		}
		fragments = append(fragments, strings.TrimPrefix(t.fragment, c.stretch))
	}
	text := fragments[0]
	if slices.ContainsFunc(fragments, func(other string) bool { return other != text }) {
		text = ""
		for i, v := range c.designs.Variants {
			text += tableHeader.ReplaceAllLiteralString(fragments[i], "[variant."+scenarios.Quote(v.Name)+".") + "\n"
		}
	}
	return c.original.Including(fmt.Sprintf("description = %q\nruns = %d\n%s%s\n%s", "The drill "+c.Name+".", c.designs.Runs, c.stretch, c.frame, text)), nil
}
