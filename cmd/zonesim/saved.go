package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/report"
	"github.com/zonesim/zonesim/sim/study"
)

func reportCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "report RESULTS.json",
		Short:   "Render saved results again, without simulating",
		Example: "  zonesim report out/results.json --format markdown\n  zonesim report out/results.json --out copy",
		Args:    cobra.ExactArgs(1),
	}
	out := newOutput(c)
	c.RunE = func(_ *cobra.Command, args []string) error {
		path := args[0]
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, "results.json")
		}
		f, err := os.Open(path)
		if err != nil {
			return usageError(err.Error())
		}
		results, err := report.Open(f, path)
		_ = f.Close()
		if err != nil {
			return err
		}
		if err := out.open(&study.Options{}); err != nil {
			return err
		}
		return out.write(results)
	}
	return c
}

func mergeCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Join the shards of a study that was split with --shard",
		Long:  "Merge gives the output and exit status that one machine would have given.",
		Example: `  zonesim run my.toml --shard 1/2 --out shards
  zonesim run my.toml --shard 2/2 --out shards
  zonesim merge shards --out out`,
		Args: cobra.MinimumNArgs(1),
	}
	out := newOutput(c)
	c.RunE = func(c *cobra.Command, places []string) error {
		shards, err := report.ReadShards(places)
		if err != nil {
			return err
		}
		var options study.Options
		if err := out.open(&options); err != nil {
			return err
		}
		results, err := study.Merge(c.Context(), options, shards...)
		if err != nil {
			return err
		}
		return out.gate(results)
	}
	return c
}
