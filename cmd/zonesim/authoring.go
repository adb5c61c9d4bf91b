package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/report"
	"github.com/zonesim/zonesim/scenarios"
)

// The commands in this file help to write a scenario.

func checkCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "check SCENARIO...",
		Short:   "Validate scenarios without running them, and say what was understood",
		Example: "  zonesim check my.toml\n  zonesim check scenarios/ --set balance=strict",
		Args:    cobra.MinimumNArgs(1),
	}
	load, format := newScenarioFlags(c), formatFlag(c, "text", "json")
	c.RunE = func(c *cobra.Command, names []string) error {
		all, err := load.load(names)
		if err != nil {
			return err
		}
		if format.value == "json" {
			return report.CheckJSON(c.OutOrStdout(), all)
		}
		return report.CheckText(c.OutOrStdout(), all, colour())
	}
	return c
}

func examplesCommand() *cobra.Command {
	c := &cobra.Command{
		Use:       "examples [NAME]",
		Short:     "List the built-in scenarios, or print one to start from",
		Example:   "  zonesim examples\n  zonesim examples zone-loss > my.toml",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: exampleCompletions(""),
	}
	format := formatFlag(c, "text", "json")
	c.RunE = func(c *cobra.Command, names []string) error {
		if len(names) == 1 {
			text, err := scenarios.ExampleText(names[0])
			if err == nil {
				_, err = c.OutOrStdout().Write(text)
			}
			return err
		}
		examples, err := scenarios.Examples()
		if err != nil {
			return err
		}
		if format.value == "json" {
			return report.ExamplesJSON(c.OutOrStdout(), examples)
		}
		return report.ExamplesText(c.OutOrStdout(), examples)
	}
	return c
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a scenario, for editors",
		Long: `Schema prints a JSON Schema that gives completion and hover help in editors with TOML
support. Start a scenario with this line to use it:

  #:schema ./zonesim.schema.json`,
		Example: "  zonesim schema > zonesim.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			schema, err := scenarios.Schema()
			if err == nil {
				_, err = fmt.Fprintf(c.OutOrStdout(), "%s\n", schema)
			}
			return err
		},
	}
}
