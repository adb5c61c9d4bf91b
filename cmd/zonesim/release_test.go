package main

import (
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// firstRelease holds scenarios, results and a Go program as users of 0.1.0 have them.
const firstRelease = "./testdata/0.1.0"

func TestTheFirstReleasesFilesOpen(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: firstRelease, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits}})
}

func TestTheFirstReleasesGoExampleRuns(t *testing.T) {
	t.Parallel()
	if output, err := exec.CommandContext(t.Context(), "go", "test", "-count=1", "-vet=off", firstRelease).CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
}
