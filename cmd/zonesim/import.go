package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/scenarios"
)

func importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE...",
		Short: "Print a scenario made from Azure's own JSON",
		Long: `Import reads scale sets, AKS clusters, autoscale settings, metrics, instances, reservations, sizes
and quota, from the az CLI, REST, ARM templates or terraform show -json. It knows each file by
its content. With no file, or with -, it reads standard input.`,
		Example: `  az vmss show -g shop -n web | zonesim import > web.toml
  zonesim import vmss.json autoscale.json cpu.json count.json > web.toml
  az aks show -g shop -n apps | zonesim import > apps.toml`,
		RunE: func(c *cobra.Command, names []string) error {
			if len(names) == 0 && isTerminal(os.Stdin) {
				return usageError("import needs files, or JSON on standard input")
			} else if len(names) == 0 {
				names = []string{"-"}
			}
			var files []scenarios.Export
			for _, name := range names {
				f, err := readImport(c, name)
				if err != nil {
					return scenarios.Problems{{File: f.Name, Message: err.Error(), Help: "give JSON files that the az CLI or Terraform wrote"}}
				}
				files = append(files, f)
			}
			text, err := scenarios.Import(files...)
			if err == nil {
				_, err = c.OutOrStdout().Write(text)
			}
			return err
		},
	}
}

func readImport(c *cobra.Command, name string) (f scenarios.Export, err error) {
	f.Name = name
	if name == "-" {
		f.Name = "standard input"
		f.Data, err = io.ReadAll(io.LimitReader(c.InOrStdin(), scenarios.MaxExportBytes+1))
	} else {
		f.Data, err = scenarios.ReadAtMost(name, scenarios.MaxExportBytes)
	}
	return f, err
}
