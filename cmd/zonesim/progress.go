package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/zonesim/zonesim/report"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// showProgress announces sweeps, and on a terminal sets up a bar for one of so
// many parts of the study. Calling done clears it.
func showProgress(c *cobra.Command, options *study.Options, parts int, all []*scenarios.Scenario) (done func(), err error) {
	total := 0
	for _, s := range all {
		runs, err := study.Size(*options, s)
		if err != nil {
			return nil, err
		}
		total += runs
		if s.Sweep != nil {
			c.PrintErrln(report.Announcement(s, runs))
		}
	}
	return progressBar(options, total/parts+len(all)), nil
}

// progressBar shows one on a terminal, for so many runs or with -1 for an unknown number.
func progressBar(options *study.Options, runs int) (done func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	bar := progressbar.NewOptions(runs, progressbar.OptionShowCount(),
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("Simulating"),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop.
	options.Progress = func(runs int) { _ = bar.Add(runs) }
	return func() { _ = bar.Finish() }
}
