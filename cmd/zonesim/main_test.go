package main

import (
	"flag"
	"strconv"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "rewrite the transcripts and the generated parts of the docs")

// TestMain puts zonesim on the PATH of all that the tests start.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"zonesim": main})
}

func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "fits": fits},
	})
}

// exits STATUS COMMAND... runs a command that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if failed, ok := ts.Exec(args[1], args[2:]...).(interface{ ExitCode() int }); ok {
		status = failed.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// fits checks that the last output is at most 100 columns wide.
func fits(ts *testscript.TestScript, _ bool, _ []string) {
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		if (&runewidth.Condition{}).StringWidth(line) > 100 {
			ts.Fatalf("too wide: %s", line)
		}
	}
}

func TestEveryHelpHasAnExample(t *testing.T) {
	for pending := []*cobra.Command{newRoot()}; len(pending) > 0; pending = append(pending[1:], pending[0].Commands()...) {
		if pending[0].Example == "" {
			t.Errorf("%s has no example", pending[0].CommandPath())
		}
	}
}
