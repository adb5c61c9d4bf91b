package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/report"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

func explainCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "explain SCENARIO",
		Short: "Show one run, decision by decision",
		Long: `Explain prints one run of one variant, with the reasons and the arithmetic. Given the same
seed and overrides, it is the very run that run or compare counted under that number.`,
		Example: "  zonesim explain example:placement\n  zonesim explain example:shortage --variant strict --run worst --from 3d --to 3d12h",
	}
	var options study.Options
	written := c.Flags().String("run", "1", "which run: a number `N` from 1, or worst")
	c.Flags().String("from", "", "show every line from this `TIME` on: 3d12h, \"3d 12:00\" or a date")
	c.Flags().String("to", "", "show every line up to this `TIME`")
	load := newScenarioFlags(c)
	c.Flags().Lookup("variant").Usage = "the variant `NAME` (default: the first)"
	c.Flags().BoolVar(&load.options.Compare, "compare", false, "use the variants of compare")
	format := formatFlag(c, "text", "json")
	jobsFlag(c, &options.Jobs)

	c.RunE = func(c *cobra.Command, names []string) error {
		run, err := strconv.Atoi(*written)
		if strings.EqualFold(*written, "worst") {
			run = study.WorstRun
		} else if err != nil || run < 1 {
			return usageError("--run takes a number from 1 up, or worst")
		}
		s, err := loadOne(load, names)
		if err != nil {
			return err
		}
		window, err := windowOf(c, s.Variants[0])
		if err != nil {
			return err
		}
		explanation, err := study.Explain(c.Context(), options, s, run)
		if err != nil {
			return err
		}
		if format.value == "json" {
			return report.ExplainJSON(c.OutOrStdout(), explanation, window)
		}
		return report.ExplainText(c.OutOrStdout(), explanation, window, colour(), isTerminal(os.Stdout))
	}
	return c
}

// loadOne loads the scenario to explain.
func loadOne(load *scenarioFlags, names []string) (*scenarios.Scenario, error) {
	if len(load.options.Variants) > 1 {
		return nil, usageError("explain shows one variant at a time")
	}
	all, err := load.loadOrCompare(names)
	if err != nil {
		return nil, err
	}
	if len(all) > 1 {
		return nil, usageError("explain shows one scenario at a time, and that folder has several")
	}
	return all[0], nil
}

// windowOf returns the part of a run that --from and --to ask for, or nil if neither is given.
func windowOf(c *cobra.Command, v *scenarios.Variant) (*sim.Span, error) {
	if !c.Flags().Changed("from") && !c.Flags().Changed("to") {
		return nil, nil
	}
	window := sim.Span{0, v.Duration}
	for i, name := range []string{"from", "to"} {
		if flag := c.Flags().Lookup(name); flag.Changed {
			at, understood := scenarios.TimeIn(v, flag.Value.String())
			if !understood {
				return nil, usageError("--" + name + ` takes a time since the start, such as 3d12h or "3d 12:00", or a date, such as 2024-01-04T12:00`)
			}
			window[i] = at
		}
	}
	switch {
	case window[0] > v.Duration || window[1] < 0:
		return nil, usageError(fmt.Sprintf("that is outside the run, which starts on %s and lasts %s", v.Start.Format("2006-01-02 15:04"), scenarios.FormatTime(v.Duration)))
	case window[0] > window[1]:
		return nil, usageError("--from comes after --to")
	}
	return &window, nil
}
