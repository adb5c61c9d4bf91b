// Package stress puts each design of a scenario through the same drills, finds how harsh a
// drill each withstands, and recommends one. It needs no capacity and no rate of outages.
package stress

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// Options say how designs are judged.
type Options struct {
	study.Options
	// Tolerance is the most harm that counts as withstood, as a share of an average hour's demand.
	Tolerance float64
}

const (
	// Of usualRuns, all but a share of mayMiss must stay within the tolerance.
	usualRuns = 400
	mayMiss   = 0.05
	// longestRun is as much of a longer scenario as is played, if nothing in it depends on the rest.
	longestRun = 2 * engine.Week
)

// Run stresses each scenario. If one cannot be stressed, the error is a [scenarios.Problems].
func Run(ctx context.Context, options Options, all ...*scenarios.Scenario) (*study.Results, error) {
	return study.Each(all, func(s *scenarios.Scenario) (*study.Scenario, error) {
		b, err := newBench(ctx, options, s)
		if err != nil {
			return nil, err
		}
		return conclude(b)
	})
}

func conclude(b *bench) (*study.Scenario, error) {
	keep := study.Options{Jobs: b.Jobs, Progress: b.Progress, KeepRuns: true, Timelines: b.Timelines}
	result, err := study.RunOne(b.ctx, keep, b.designs)
	if err != nil {
		return nil, err
	}
	result.Stress = &study.Stress{Tolerance: b.Tolerance, Remedies: []study.Remedy{}}
	for _, c := range b.courses {
		drill, err := c.run(keep)
		if err != nil {
			return nil, err
		}
		result.Drills = append(result.Drills, drill)
	}
	chosen := recommend(b, result)
	if result.Assumptions, err = checkAssumptions(b, result, chosen); err != nil {
		return nil, err
	}
	if result.Remedies, err = findRemedies(b, result, chosen); err != nil {
		return nil, err
	}
	if b.Timelines {
		if result.Incident, err = decidingIncident(b, result); err != nil {
			return nil, err
		}
	}
	for _, v := range result.AllVariants {
		v.KeepRuns(b.KeepRuns)
	}
	result.Source, result.Changes, result.Warnings = study.SourceOf(b.original), slices.Concat(b.changes, result.Changes), b.original.Warnings.Briefs()
	result.Source.QuickCheck = b.QuickCheck
	if result.Runs < usualRuns/4 {
		result.Warnings = append(result.Warnings, "fewer than 100 runs meet few of the bad times of day, so limits and remedies may be too kind")
	}
	return result, nil
}

// decidingIncident zooms in on the worst run of the design that suffers most in the most telling drill.
func decidingIncident(b *bench, result *study.Scenario) (*study.Incident, error) {
	drill, design := slices.Index(result.Drills, result.TellingDrill()), 0
	for i, o := range result.Drills[drill].Outcomes {
		if o.Harm > result.Drills[drill].Outcomes[design].Harm {
			design = i
		}
	}
	all := variantsOf(b.courses[drill].atStandard)
	shown := all[:min(len(all), study.MostPanels)]
	if !slices.Contains(shown, all[design]) {
		shown = append(slices.Clip(shown[:study.MostPanels-1]), all[design])
	}
	incident, err := study.IncidentOf(b.ctx, b.designs.Seed, shown, all[design], result.Drills[drill].Variants[design].WorstRun)
	if incident != nil {
		incident.Drill = result.Drills[drill].Name
	}
	return incident, err
}

// Print returns a drill at its standard severity, as a scenario of its own.
func Print(ctx context.Context, options Options, s *scenarios.Scenario, name string) (string, error) {
	b, err := newBench(ctx, options, s)
	if err != nil {
		return "", err
	}
	var names []string
	for _, c := range b.courses {
		names = append(names, c.Name)
		if c.Name == name {
			return c.print()
		}
	}
	return "", scenarios.Problems{{File: s.Source.Path, Flag: "--print " + name, Message: fmt.Sprintf("there is no drill %q for this scenario", name), Help: "choose from " + strings.Join(names, ", ")}}
}
