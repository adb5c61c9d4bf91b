package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// commandLine writes one that loads some scenarios as they were loaded. One command gave them all the same options.
func commandLine(verb string, all []*study.Scenario, flags ...string) string {
	words, options := []string{"zonesim", verb}, all[0].Source.Options
	for _, s := range all {
		for _, path := range s.Source.Given() {
			if strings.HasPrefix(path, "-") {
				path = "./" + path
			}
			words = append(words, path)
		}
	}
	words = slices.Concat(words, repeated("--include", options.Include), repeated("--set", options.Set), repeated("--sweep", options.Sweep))
	if options.Seed != nil {
		words = append(words, "--seed", strconv.FormatInt(*options.Seed, 10))
	}
	return shellescape.QuoteCommand(append(words, flags...))
}

func repeated(flag string, values []string) (words []string) {
	for _, value := range values {
		words = append(words, flag, value)
	}
	return words
}

// studyCommand returns the one that studies some scenarios as they were studied, with more flags. If those pick a variant, none other is kept.
func studyCommand(all []*study.Scenario, more ...string) string {
	s, verb := all[0], "run"
	flags := repeated("--vary", s.Source.Options.Vary)
	if !slices.Contains(more, "--variant") {
		flags = append(flags, repeated("--variant", s.Source.Options.Variants)...)
	}
	if runs := s.Source.Options.Runs; runs > 0 {
		flags = append(flags, "--runs", strconv.Itoa(runs))
	}
	switch {
	case s.Stress != nil:
		verb = "stress"
		if s.Tolerance != study.DefaultTolerance {
			flags = append(flags, "--tolerate", strconv.FormatFloat(100*s.Tolerance, 'g', 12, 64)+"%")
		}
	case s.Search != nil:
		verb = "search"
	case s.Compare:
		verb = "compare"
	}
	if s.Source.CheckAssumptions {
		flags = append(flags, "--check-assumptions")
	} else if (verb == "stress" || verb == "compare") && !s.Source.QuickCheck {
		flags = append(flags, "--check-assumptions=false")
	}
	return commandLine(verb, all, append(flags, more...)...)
}

// commandFor returns the one that writes the same report again, and the files that it needs.
func commandFor(all []*study.Scenario) (command string, needs []string) {
	for _, s := range all {
		for _, file := range slices.Concat(s.Source.Given(), s.Source.Files) {
			if !strings.HasPrefix(file, scenarios.ExamplePrefix) && !slices.Contains(needs, file) {
				needs = append(needs, file)
			}
		}
	}
	return studyCommand(all, "--out", "report"), needs
}

// explainCommand returns the one that tells the worst run of a variant.
func explainCommand(v *view, x *study.Variant) string {
	var flags []string
	if v.Compare {
		flags = append(flags, "--compare")
	}
	if v.Search != nil {
		if c := cmp.Or(v.Search.Best, v.Search.Closest); c != nil {
			flags = repeated("--set", c.Set)
		} else {
			key := v.Sweep[len(v.Sweep)-1]
			flags = []string{"--sweep", key.Key + "=" + key.Labels[v.Coordinates(x)[len(v.Sweep)-1]]}
		}
	}
	if len(v.Variants) > 1 || v.Source.Options.Variants != nil || v.Search != nil {
		flags = append(flags, "--variant", x.Name)
	}
	if !x.Exact {
		flags = append(flags, "--run", strconv.Itoa(x.WorstRun))
	}
	return commandLine("explain", []*study.Scenario{v.Scenario}, flags...)
}
