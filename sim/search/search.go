// Package search finds the cheapest design that passes a scenario's expectations, or the
// values of one key of the world at which each variant does.
//
// Candidates race on luck of their own, and the clearly beaten drop out after a few runs.
// Since that peeks, only a study on the scenario's own seed gives a verdict.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/study"
)

// Run searches each scenario over the keys that it varies. If a scenario cannot be
// searched, the error is a [scenarios.Problems].
func Run(ctx context.Context, options study.Options, all ...*scenarios.Scenario) (*study.Results, error) {
	return study.Each(all, func(s *scenarios.Scenario) (*study.Scenario, error) {
		sp, err := newSpace(ctx, options, s)
		if err != nil {
			return nil, err
		}
		find := findCheapest
		if !sp.isChoice(&sp.axes[0]) {
			find = findRanges
		}
		result, err := find(sp)
		if err != nil {
			return nil, err
		}
		result.Search, result.Source = &sp.found, study.SourceOf(s)
		result.Source.CheckAssumptions = options.CheckAssumptions
		return result, nil
	})
}

// A space is what a search may vary, and what it has found so far.
type space struct {
	ctx      context.Context
	options  study.Options
	scenario *scenarios.Scenario
	grid
	found study.Search
	// invalid is the first error that some values gave.
	invalid error
}

func newSpace(ctx context.Context, options study.Options, s *scenarios.Scenario) (*space, error) {
	refuse := func(message, help string) (*space, error) {
		return nil, scenarios.Problems{{File: s.Source.Path, Message: message, Help: help}}
	}
	sp := &space{ctx: ctx, options: options, scenario: s, grid: grid{slices.Clone(s.Vary), random.RunKey(s.Seed, 0).Stream()}}
	var choices, world []string
	for _, r := range sp.axes {
		if sp.isChoice(&r) {
			choices = append(choices, r.Key)
		} else {
			world = append(world, r.Key)
		}
	}
	switch {
	case len(sp.axes) == 0:
		return refuse("there is nothing to vary", "add a range, as in --vary autoscale.min=40..160")
	case !hasExpectations(s):
		return refuse("a search needs [expect], to tell what passes", "add a bound, as in --set 'expect.demand_served=>= 99.9%'")
	case choices != nil && world != nil:
		return refuse(fmt.Sprintf("%s is your choice, but %s describes the world, and a search varies one kind", choices[0], world[0]),
			fmt.Sprintf("to find a design that passes in several worlds, use --sweep %s=A,B,C", world[0]))
	case len(world) > 1:
		return refuse("a search varies only one key of the world, and this has "+strings.Join(world, " and "), "give the others to --sweep, or search them in turn")
	}
	// The choices of a sweep are varied too.
	for a := range s.Sweep {
		switch r := s.SweptRange(a); {
		case !sp.isChoice(&r) || slices.Contains(choices, r.Key):
		case choices == nil:
			return refuse(fmt.Sprintf("%s describes the world, which is searched for each variant, but the sweep has your choice %s", world[0], r.Key),
				fmt.Sprintf("make its values variants, or keep one with --sweep %s", r.Set(0)))
		default:
			sp.axes = append(sp.axes, r)
		}
	}
	for _, r := range sp.axes {
		sp.found.Keys = append(sp.found.Keys, r.Key)
	}
	return sp, sp.checkTypes()
}

func hasExpectations(s *scenarios.Scenario) bool {
	return slices.ContainsFunc(s.Variants, func(v *scenarios.Variant) bool { return v.Expect != nil })
}

func (sp *space) isChoice(r *scenarios.Range) bool { return scenarios.IsChoice(r.Key, r.Value(0)) }

// checkTypes refuses a range of which neither end is of a kind that its key takes.
func (sp *space) checkTypes() error {
	for _, r := range sp.axes {
		var refusals scenarios.Problems
		for _, end := range []int{0, r.Len - 1} {
			_, err := sp.scenario.With("", sp.scenario.Options.Only(sp.scenario.Variants[0].Base, r.Set(end)))
			if problems, _ := errors.AsType[scenarios.Problems](err); problems != nil && strings.HasPrefix(problems[0].Message, "expected") {
				refusals = append(refusals, problems[0])
			}
		}
		if len(refusals) == 2 {
			return asVaried(refusals[:1])
		}
	}
	return nil
}

// asVaried blames --vary for the overrides that stand for its values.
func asVaried(err error) error {
	problems, _ := errors.AsType[scenarios.Problems](err)
	for i := range problems {
		problems[i].Flag = strings.Replace(problems[i].Flag, "--set", "--vary", 1)
	}
	return err
}

// instantiate returns one variant with some values, in every world, or nil if they make it invalid.
func (sp *space) instantiate(base string, set ...string) *scenarios.Scenario {
	s, err := sp.scenario.With("", sp.scenario.Options.Only(base, set...))
	if problems, invalid := errors.AsType[scenarios.Problems](err); invalid {
		sp.skip(problems)
		return nil
	}
	return s
}

func (sp *space) skip(problems scenarios.Problems) {
	sp.found.Skipped++
	sp.invalid, sp.found.SkippedFor = cmp.Or(sp.invalid, asVaried(problems)), cmp.Or(sp.found.SkippedFor, problems[0].Message)
}

// study plays a scenario in earnest.
func (sp *space) study(s *scenarios.Scenario, options study.Options) (*study.Scenario, error) {
	runs, _ := study.Size(options, s) // what is too large is refused next
	sp.found.RunsPlayed += runs
	return study.RunOne(sp.ctx, options, s)
}

// runsFor returns how many it takes to judge the variants of s.
func runsFor(s *scenarios.Scenario) int {
	if s.EnoughRuns() == 1 {
		return 1
	}
	return s.Runs
}
