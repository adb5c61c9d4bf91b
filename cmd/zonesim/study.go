package main

import (
	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/report"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const scenarioHelp = "A scenario is a TOML file, a folder of them, Azure's JSON files, or example:NAME.\nWith none, it is example:" + scenarios.DefaultExample + "."

func compareCommand() *cobra.Command {
	return studyCommand(true, &cobra.Command{
		Use:   "compare [SCENARIO...]",
		Short: "Compare best-effort, strict and automatic zone balance",
		Long: `Compare runs a scenario with its variants replaced by three: best-effort, strict, and
rebalance (best-effort with the balancer), and recommends one. Unless there is a sweep, it also
checks the assumptions. It shows expectations, but exits 0 whatever they say.

` + scenarioHelp,
		Example: "  zonesim compare --out out\n  zonesim compare my.toml --set instances=60 --check-assumptions",
	})
}

func runCommand() *cobra.Command {
	return studyCommand(false, &cobra.Command{
		Use:   "run [SCENARIO...]",
		Short: "Run every variant of a scenario, and hold it to its expectations",
		Long: `Run plays every variant many times against the same luck. It exits 1 unless every variant
passes [expect]. In a sweep, one value of your own choices must pass at every value of the
other keys.

` + scenarioHelp,
		Example: `  zonesim run example:zone-loss --out out
  zonesim run my.toml --sweep autoscale.min=60,80,100 --set 'expect.demand_served=>= 99.5%'`,
	})
}

func studyCommand(compare bool, c *cobra.Command) *cobra.Command {
	var options study.Options
	var part string
	load := newScenarioFlags(c)
	load.options.Compare = compare
	c.Flags().BoolVar(&options.CheckAssumptions, "check-assumptions", false, "repeat with each assumption flipped, and say which verdicts change")
	out := newOutput(c)
	jobsFlag(c, &options.Jobs)
	c.Flags().StringVar(&part, "shard", "", "do only part `I/N` of the runs and save it in --out, for merge")

	c.RunE = func(c *cobra.Command, names []string) error {
		all, err := load.load(names)
		if err != nil {
			return err
		}
		options.QuickCheck = compare && !c.Flags().Changed("check-assumptions")
		if c.Flags().Changed("shard") {
			return runShard(c, part, out.dir, options, all)
		}
		if err := out.open(&options); err != nil {
			return err
		}
		done, err := showProgress(c, &options, 1, all)
		if err != nil {
			return err
		}
		results, err := study.Run(c.Context(), options, all...)
		done()
		if err != nil {
			return err
		}
		return out.gate(results)
	}
	return c
}

func runShard(c *cobra.Command, written, dir string, options study.Options, all []*scenarios.Scenario) error {
	part, err := study.ParsePart(written)
	if err != nil {
		return usageError("--shard: " + err.Error())
	}
	if dir == "" {
		return usageError("--shard needs --out, the folder for its file")
	}
	shard, err := study.NewShard(part, options, all...)
	if err != nil {
		return err
	}
	file, err := report.OpenShardFile(dir, shard)
	if err != nil {
		return err
	}
	if file.Finished {
		c.PrintErrf("Shard %v is finished already: %s\n", part, file.Path)
		return nil
	}
	done, err := showProgress(c, &options, part.Count, all)
	if err != nil {
		return err
	}
	err = shard.Run(c.Context(), options, all...)
	done()
	if err != nil {
		return err
	}
	if err := file.Write(c.Context(), shard); err != nil {
		return err
	}
	c.PrintErrf("Wrote shard %v: %s\n", part, file.Path)
	return nil
}
