//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
)

func TestAnInterruptExits130AndLeavesNoFile(t *testing.T) {
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) { // or the command would inherit that
			t.Run(ending.String(), func(t *testing.T) { checkInterrupt(t, ending) })
		}
	}
}

func checkInterrupt(t *testing.T, ending os.Signal) {
	dir := t.TempDir()
	study := exec.CommandContext(t.Context(), "zonesim", "run", "example:smallest-fleet", "--runs", "200000", "--out", dir)
	messages, err := study.StderrPipe()
	if err == nil {
		err = study.Start()
	}
	if err == nil {
		// The sweep is announced just before it starts.
		_, err = bufio.NewReader(messages).ReadString('\n')
	}
	if err == nil {
		err = study.Process.Signal(ending)
	}
	if err != nil {
		t.Fatal(err)
	}
	err = study.Wait()
	if left, _ := os.ReadDir(dir); study.ProcessState.ExitCode() != statusInterrupted || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
