package outline

import (
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/zonesim/zonesim/sim/study"
)

// commands writes the command lines that repeat a study or a run of it.
type commands struct {
	*study.Scenario
	paths []string
}

func commandsFor(s *study.Scenario) commands {
	paths := slices.Clone(s.Source.Exports)
	if paths == nil {
		paths = []string{s.Source.Path}
	}
	for i, path := range paths {
		if strings.HasPrefix(path, "-") {
			paths[i] = "./" + path
		}
	}
	return commands{s, paths}
}

func (c commands) line(verb string, flags ...string) string {
	words := append([]string{"zonesim", verb}, c.paths...)
	for _, file := range c.Source.Options.Include {
		words = append(words, "--include", file)
	}
	for _, override := range c.Source.Options.Set {
		words = append(words, "--set", override)
	}
	for _, axis := range c.Source.Options.Sweep {
		words = append(words, "--sweep", axis)
	}
	return shellescape.QuoteCommand(append(words, flags...))
}

func (c commands) study() string {
	var flags []string
	for _, name := range c.Source.Options.Variants {
		flags = append(flags, "--variant", name)
	}
	flags = append(flags, "--runs", strconv.Itoa(c.Runs), "--seed", strconv.FormatInt(c.Seed, 10))
	if c.Source.CheckAssumptions {
		flags = append(flags, "--check-assumptions")
	} else if c.Compare && c.Sweep == nil && !c.Source.QuickCheck {
		flags = append(flags, "--check-assumptions=false")
	}
	if c.Compare {
		return c.line("compare", flags...)
	}
	return c.line("run", flags...)
}

func (c commands) explain(v *study.Variant) string {
	var flags []string
	if c.Compare {
		flags = append(flags, "--compare")
	}
	if len(c.Variants) > 1 || c.Source.Options.Variants != nil {
		flags = append(flags, "--variant", v.Name)
	}
	if !v.Exact {
		flags = append(flags, "--seed", strconv.FormatInt(c.Seed, 10), "--run", strconv.Itoa(v.WorstRun))
	}
	return c.line("explain", flags...)
}
