package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/search"
	"github.com/zonesim/zonesim/sim/stress"
	"github.com/zonesim/zonesim/sim/study"
)

// The commands in this file look for an answer, where run and compare play what they are given.

func stressCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "stress [SCENARIO...]",
		Short: "Find what breaks each design, and which to choose",
		Long: `Stress puts each design through the same drills, such as a zone that is sold out or lost, and
finds how harsh a drill each withstands. It needs no capacity or outage rate. The designs are the
scenario's variants if it has several, and otherwise those of compare.

` + scenarioHelp,
		Example: "  zonesim stress vmss.json autoscale.json cpu.json count.json --out review\n  zonesim stress my.toml --print zone-lost > drill.toml",
	}
	options := stress.Options{Tolerance: study.DefaultTolerance}
	load, out := newScenarioFlags(c), newOutput(c)
	cobra.CheckErr(c.Flags().MarkHidden("sweep"))
	c.Flags().Lookup("runs").Usage = "`N` runs of each design in each drill (default 400)"
	c.Flags().Var(&share{&options.Tolerance}, "tolerate", "the harm to accept, as a `SHARE` of an average hour's demand")
	c.Flags().BoolVar(&options.QuickCheck, "check-assumptions", true, "repeat with each assumption flipped, and say if the choice changes")
	drill := c.Flags().String("print", "", "print the `DRILL` as a scenario, and run nothing")
	jobsFlag(c, &options.Jobs)
	c.RunE = func(c *cobra.Command, names []string) error {
		if slices.ContainsFunc(load.options.Set, func(set string) bool { return strings.HasPrefix(strings.ReplaceAll(set, " ", ""), "design=") }) {
			return usageError("stress sets the design of each variant itself; keep one with --variant")
		}
		all, err := load.loadOrCompare(names)
		if err != nil {
			return err
		}
		if c.Flags().Changed("print") {
			return printDrill(c, options, all, *drill)
		}
		return out.search(&options.Options, func() (*study.Results, error) { return stress.Run(c.Context(), options, all...) })
	}
	return c
}

func printDrill(c *cobra.Command, options stress.Options, all []*scenarios.Scenario, drill string) error {
	if len(all) > 1 {
		return usageError("--print takes one scenario")
	}
	text, err := stress.Print(c.Context(), options, all[0], drill)
	if err == nil {
		_, err = io.WriteString(c.OutOrStdout(), text)
	}
	return err
}

func searchCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "search [SCENARIO...]",
		Short: "Find the cheapest design that passes, or how bad the world may get",
		Long: `Search varies your own choices, finds the cheapest design that passes [expect] in every world
of the sweep, and confirms it on fresh runs. Given one key of the world instead, it finds the
range over which each variant passes. It exits 1 if nothing does.

` + scenarioHelp,
		Example: "  zonesim search my.toml --vary autoscale.min=40..160 --vary autoscale.rules.1.threshold=55..95\n  zonesim search my.toml --vary zone.3.capacity=0..60",
	}
	var options study.Options
	load, out := newScenarioFlags(c), newOutput(c)
	c.Flags().StringArrayVar(&load.options.Vary, "vary", nil, "a key and its values, as `KEY=A..B` or KEY=A,B,C; may be repeated")
	c.Flags().BoolVar(&options.CheckAssumptions, "check-assumptions", false, "take each flipped assumption as one more world")
	jobsFlag(c, &options.Jobs)
	c.RunE = func(c *cobra.Command, names []string) error {
		all, err := load.load(names)
		if err != nil {
			return err
		}
		return out.search(&options, func() (*study.Results, error) { return search.Run(c.Context(), options, all...) })
	}
	return c
}

// search reports on work whose length is not known beforehand.
func (o *output) search(options *study.Options, work func() (*study.Results, error)) error {
	if err := o.open(options); err != nil {
		return err
	}
	done := progressBar(options, -1)
	results, err := work()
	done()
	if err != nil {
		return err
	}
	return o.gate(results)
}
