// Package browser tests the report's page in Chromium. It is a module of its own,
// so that those who import zonesim do not inherit a browser driver.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// folder holds the command, and the reports that the tests look at.
var folder string

// reports gives the command that writes each, in a folder that has the files of the tutorial.
var reports = map[string]string{
	"compare": "zonesim compare --runs 30",
	"stress":  "zonesim stress vmss.json autoscale.json cpu.json count.json --runs 20 --tolerate 1%",
	"search":  "zonesim search example:smallest-fleet --vary autoscale.min=100..130 --runs 200",
	"several": "zonesim run example:smallest-fleet hostile.toml --runs 10 --set 'description=It is $5 & up'",
}

func TestMain(m *testing.M) {
	var err error
	if folder, err = os.MkdirTemp("", "zonesim-pages"); err == nil {
		err = writeReports()
	}
	if err == nil {
		m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(folder)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func writeReports() error {
	if out, err := exec.Command("go", "build", "-C", "../..", "-pgo=off", "-o", folder, "./cmd/zonesim").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	err := errors.Join(os.CopyFS(folder, os.DirFS("../../docs/tutorial")), os.CopyFS(folder, os.DirFS("../testdata")))
	for name, command := range reports {
		err = errors.Join(err, shell(command+" --out "+name))
	}
	return err
}

// shell runs a command in the folder. A gate that fails is no error, since it writes its report too.
func shell(command string) error {
	sh := exec.Command("sh", "-c", `PATH="$PWD:$PATH"; `+command+"; [ $? -le 1 ]")
	sh.Dir = folder
	if out, err := sh.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", command, err, out)
	}
	return nil
}

func browser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs chromium on PATH")
	} else if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root otherwise
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() { closeTab(); stop() })
	return ctx
}

func address(report string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(folder, report, "index.html"))}).String()
}

func do(ctx context.Context, t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func ask[T any](ctx context.Context, t *testing.T, script string) T {
	t.Helper()
	answer, err := chromedp.Run(ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func emulate(ctx context.Context, t *testing.T, medium, theme string) {
	t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}
	if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium, Features: features}); err != nil {
		t.Fatal(err)
	}
}
