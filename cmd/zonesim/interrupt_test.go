//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"testing"
)

func TestAnInterruptExits130AndLeavesNoFile(t *testing.T) {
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
		err = study.Process.Signal(os.Interrupt)
	}
	if err != nil {
		t.Fatal(err)
	}
	err = study.Wait()
	if left, _ := os.ReadDir(dir); study.ProcessState.ExitCode() != statusInterrupted || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
