package stress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/drills"
	"github.com/zonesim/zonesim/sim/internal/trials"
	"github.com/zonesim/zonesim/sim/study"
)

// A course is one drill on a bench.
type course struct {
	*bench
	drills.Drill

	// stretch makes the run long enough, and zones gives for each design the one whose trouble hurts most.
	stretch string
	zones   map[string]string
	// atStandard holds the runs of each design at the standard severity.
	atStandard []*trials.Growing
}

// firstLook is the runs that settle a clear case.
const firstLook = 60

// calm returns a setup without the drill.
func (c *course) calm(t setup) setup { return setup{t.design, c.stretch, t.set} }

// at returns the setup of a design at a severity.
func (c *course) at(design string, severity float64) (setup, error) {
	written, err := c.written(design, c.stretch)
	if err != nil {
		return setup{}, err
	}
	return setup{design: design, fragment: c.stretch + c.Fragment(written, c.zones[design], severity)}, nil
}

// harmAt returns that of so many runs.
func (c *course) harmAt(design string, severity float64, runs int) (*harm, error) {
	t, err := c.at(design, severity)
	if err != nil {
		return nil, err
	}
	return c.harmIn(t, runs)
}

func (c *course) harmIn(t setup, runs int) (*harm, error) {
	drilled, err := c.play(t, runs)
	if err != nil {
		return nil, err
	}
	calm, err := c.play(c.calm(t), runs)
	if err != nil {
		return nil, err
	}
	return c.harmOf(drilled, calm, runs), nil
}

func (c *course) withstands(h *harm) bool { return engine.AtMost.Holds(h.bad(), c.Tolerance) }

// judge returns the harm at a severity, from at least so many runs, and as many as it takes to tell whether that is withstood.
func (c *course) judge(design string, severity float64, runs int) (*harm, error) {
	for all := c.designs.Runs; ; runs = runs * 5 / 2 {
		h, err := c.harmAt(design, severity, min(runs, all))
		if err != nil || runs >= all {
			return h, err
		}
		missed := h.Share(func(harm float64) bool { return engine.Above.Holds(harm, c.Tolerance) })
		if missed.Low > mayMiss || missed.High <= mayMiss {
			return h, nil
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
		} else if mean := meanOf(&h.Sample); mean > clearlyMore*most {
			worst, most = zone, mean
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
	limit := -1
	for _, v := range c.designs.Variants {
		studied, err := c.study(v.Name, keep)
		if err != nil {
			return nil, err
		}
		ladder := &ladder{course: c, design: v, harms: map[int]*harm{}}
		if limit, err = ladder.climb(limit); err != nil {
			return nil, err
		}
		drill.Limits[v.Name] = nil
		if limit >= 0 {
			drill.Limits[v.Name] = &c.Severities[limit]
		}
		drill.Variants, drill.Outcomes = append(drill.Variants, studied), append(drill.Outcomes, ladder.outcome(limit))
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
	c.atStandard = append(c.atStandard, g)
	return study.Summarize(c.ctx, keep, c.designs, g)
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
