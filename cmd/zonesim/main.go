// Command zonesim simulates Azure Virtual Machine Scale Sets across
// availability zones. It holds flags, progress and exit status, and no logic.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// Exit statuses.
const (
	statusUnmet       = 1
	statusBadInput    = 2
	statusFailed      = 3
	statusInterrupted = 130
)

// errUnmet ends a command whose report has already said which expectation did not pass.
var errUnmet = errors.New("an expectation did not pass")

// A usageError is a mistake in the command line that cobra cannot see.
type usageError string

func (e usageError) Error() string { return string(e) }

// collectGarbageAbove keeps the garbage of the largest studies from doubling their memory.
const collectGarbageAbove = 1200 << 20

func main() { os.Exit(run()) }

func run() int {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(collectGarbageAbove)
	}
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	status := make(chan int, 1)
	go func() { status <- execute(ctx) }()
	select {
	case s := <-status:
		return s
	case <-ctx.Done():
	}
	// Whatever writes files stops at once and tidies up. Work that cannot be
	// stopped, such as parsing or sorting, has nothing to tidy and is left behind.
	select {
	case <-status:
	case <-time.After(400 * time.Millisecond):
	}
	fmt.Fprintln(os.Stderr, "zonesim: interrupted")
	return statusInterrupted
}

func execute(ctx context.Context) int {
	root, understood := newRoot(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }
	command, err := root.ExecuteContextC(ctx)
	_, badInput := errors.AsType[scenarios.Problems](err)
	_, badUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return statusInterrupted
	case errors.Is(err, errUnmet):
		return statusUnmet
	case badInput:
		fmt.Fprintln(os.Stderr, err)
		return statusBadInput
	case badUsage || !understood:
		fmt.Fprintf(os.Stderr, "zonesim: %v\n  help: see %s --help\n", err, command.CommandPath())
		return statusBadInput
	}
	fmt.Fprintln(os.Stderr, "zonesim:", err)
	return statusFailed
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "zonesim",
		Short: "Simulate Azure Virtual Machine Scale Sets across availability zones",
		Long: `zonesim simulates how an Azure Virtual Machine Scale Set places, scales and balances VMs
across zones that run short or fail, thousands of times over.

Exit status: 0 done; 1 an expectation did not pass; 2 bad input or usage; 3 any other
failure; 130 interrupted.`,
		Example: `  zonesim stress *.json --out review    what breaks your scale set, and what to choose
  zonesim compare --out out             strict against best-effort, with charts
  zonesim examples shortage > my.toml   a scenario to start from
  zonesim run my.toml`,
		Version:       study.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(stressCommand(), compareCommand(), runCommand(), searchCommand(), explainCommand(), checkCommand(), examplesCommand(),
		importCommand(), reportCommand(), mergeCommand(), schemaCommand())
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	addExamples(root)
	return root
}

// addExamples gives one to the commands that cobra supplies.
func addExamples(root *cobra.Command) {
	for _, c := range root.Commands() {
		switch c.Name() {
		case "help":
			c.Example = "  zonesim help compare"
		case "completion":
			c.Example = "  source <(zonesim completion bash)"
			for _, shell := range c.Commands() {
				shell.Example = "  zonesim completion " + shell.Name() + " > zonesim." + shell.Name()
			}
		}
	}
}
