package main

import (
	"errors"
	"path/filepath"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/report"
	"github.com/zonesim/zonesim/sim/study"
)

// An output is where results go: --format and --out.
type output struct {
	command *cobra.Command
	format  *choice
	details bool
	dir     string
	folder  *report.Folder
}

func newOutput(c *cobra.Command) *output {
	o := &output{command: c, format: formatFlag(c, "text", "markdown", "json", "csv")}
	c.Flags().BoolVar(&o.details, "details", false, "print every table and finding, and not only the answer")
	c.Flags().StringVar(&o.dir, "out", "", "also write a page, charts, a summary and the data to `DIR`")
	cobra.CheckErr(c.MarkFlagDirname("out"))
	return o
}

// open checks the folder before any work is done, and has the study keep what the output needs.
func (o *output) open(options *study.Options) (err error) {
	options.KeepRuns, options.Timelines = o.dir != "" || o.format.value == "csv", o.dir != ""
	if o.dir != "" {
		o.folder, err = report.OpenFolder(o.dir)
	}
	return err
}

// colour reports whether standard output is a terminal and NO_COLOR is unset.
func colour() bool { return !color.NoColor }

// write fills the folder first, so that a closed pipe cannot cost the report.
func (o *output) write(results *study.Results) error {
	var folderErr error
	if o.folder != nil {
		folderErr = o.folder.Write(o.command.Context(), results)
	}
	if err := o.command.Context().Err(); err != nil {
		return err
	}
	if err := o.print(results); err != nil || folderErr != nil {
		return errors.Join(folderErr, err)
	}
	if o.folder != nil && o.folder.Kept != "" {
		o.command.PrintErrf("summary.md may have been edited, and is kept as %s\n", o.folder.Kept)
	}
	if o.folder != nil {
		o.command.PrintErrf("The report is in %s\n", filepath.Join(o.dir, "index.html"))
	}
	return nil
}

func (o *output) print(results *study.Results) error {
	w := o.command.OutOrStdout()
	switch o.format.value {
	case "markdown":
		return report.Markdown(w, results)
	case "json":
		return report.JSON(w, results)
	case "csv":
		return report.CSV(w, results)
	}
	return report.Text(w, results, report.Display{Colour: colour(), Details: o.details})
}

// gate writes results, and fails if their expectations are not met.
func (o *output) gate(results *study.Results) error {
	if err := o.write(results); err != nil {
		return err
	}
	if !results.Passed() {
		return errUnmet
	}
	return nil
}
