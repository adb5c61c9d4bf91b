package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/scenarios"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "FORMAT" }

func (c *choice) Set(word string) error {
	c.value = strings.ToLower(word)
	if !slices.Contains(c.words, c.value) {
		return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
	}
	return nil
}

// formatFlag adds --format, whose default is the first of words.
func formatFlag(c *cobra.Command, words ...string) *choice {
	format := &choice{words[0], words}
	c.Flags().Var(format, "format", "what to print: "+strings.Join(words, ", "))
	cobra.CheckErr(c.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
	return format
}

// scenarioFlags are those that change a scenario as it is loaded.
type scenarioFlags struct {
	command *cobra.Command
	options scenarios.Options
	seed    int64
}

func newScenarioFlags(c *cobra.Command) *scenarioFlags {
	f, flags := &scenarioFlags{command: c}, c.Flags()
	flags.SortFlags = false
	flags.Var(&positive{&f.options.Runs}, "runs", "`N` runs of each variant (default: the scenario's, or 1000 and up)")
	flags.Int64Var(&f.seed, "seed", 0, "the seed `N` (default: the scenario's, or 1)")
	flags.StringArrayVar(&f.options.Include, "include", nil, "merge a `FILE` or preset:NAME on top; may be repeated")
	flags.StringArrayVar(&f.options.Set, "set", nil, "override a key, as `KEY=VALUE`; may be repeated")
	flags.StringArrayVar(&f.options.Sweep, "sweep", nil, "try each value of a key, as `KEY=A,B,C`; may be repeated")
	flags.StringArrayVar(&f.options.Variants, "variant", nil, "keep only the variant `NAME`; may be repeated")
	c.ValidArgsFunction = completeScenario
	return f
}

// load reads the scenarios, and prints their warnings.
func (f *scenarioFlags) load(names []string) ([]*scenarios.Scenario, error) {
	if f.command.Flags().Changed("seed") {
		f.options.Seed = &f.seed
	}
	all, err := scenarios.LoadAll(names, f.options)
	for _, s := range all {
		if len(s.Warnings) > 0 {
			f.command.PrintErrf("%v\n\n", s.Warnings)
		}
	}
	return all, err
}

// loadOrCompare also takes the variants of compare, if --variant names one that the scenario lacks.
func (f *scenarioFlags) loadOrCompare(names []string) ([]*scenarios.Scenario, error) {
	all, err := f.load(names)
	if err != nil && slices.ContainsFunc(f.options.Variants, func(name string) bool { return slices.Contains(scenarios.Designs, name) }) {
		f.options.Compare = true
		if compared, failed := f.load(names); failed == nil {
			return compared, nil
		}
	}
	return all, err
}

func jobsFlag(c *cobra.Command, jobs *int) {
	c.Flags().Var(&positive{jobs}, "jobs", "`N` runs at once (default: one for each core)")
}

// A positive is a flag that takes a whole number above 0.
type positive struct{ n *int }

func (p *positive) String() string { return "" }
func (p *positive) Type() string   { return "N" }

func (p *positive) Set(text string) (err error) {
	if *p.n, err = strconv.Atoi(text); err != nil || *p.n < 1 {
		return errors.New("write a whole number from 1 up")
	}
	return nil
}

// A share is a flag that takes "0.5%" or 0.005.
type share struct{ v *float64 }

func (s *share) String() string { return fmt.Sprintf("%g%%", 100**s.v) }
func (s *share) Type() string   { return "SHARE" }

func (s *share) Set(text string) error {
	var ok bool
	if *s.v, ok = scenarios.ParseShare(text); !ok || *s.v < 0 || *s.v > 1e6 {
		return errors.New("write a share, such as 2% or 0.02")
	}
	return nil
}

func completeScenario(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if strings.HasPrefix(typed, "ex") {
		return exampleCompletions(scenarios.ExamplePrefix), cobra.ShellCompDirectiveDefault
	}
	return []cobra.Completion{"toml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}

func exampleCompletions(prefix string) (names []cobra.Completion) {
	for _, name := range scenarios.ExampleNames() {
		names = append(names, prefix+name)
	}
	return names
}
