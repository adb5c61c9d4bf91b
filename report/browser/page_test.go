// Package browser tests the report's page in Chromium. It is a module of its own,
// so that those who import zonesim do not inherit a browser driver.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/zonesim/zonesim/report"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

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

// inspection counts the charts that are drawn with all their text inside them.
const inspection = `({
	Overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
	Drawn: [...document.querySelectorAll("figure svg")].filter(svg => {
		const box = svg.getBoundingClientRect()
		const inside = text => { const b = text.getBoundingClientRect(); return b.left >= box.left && b.right <= box.right && b.bottom <= box.bottom }
		return box.width > 300 && box.height > 50 && svg.querySelectorAll("path").length > 3 && [...svg.querySelectorAll("text")].every(inside)
	}).length,
})`

func TestThePageWorksOnADesktopAndAPhone(t *testing.T) {
	ctx := browser(t)
	dir := written(t, "example:shortage", "example:smallest-fleet", "../testdata/hostile.toml")
	charts, _ := filepath.Glob(filepath.Join(dir, "charts", "*.svg"))
	page := (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "index.html"))}).String()

	var mutex sync.Mutex
	var unwanted []string
	if err := chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != page {
				unwanted = append(unwanted, "a request for "+e.Request.URL)
			}
		case *log.EventEntryAdded, *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
			unwanted = append(unwanted, fmt.Sprintf("%+v", e))
		}
	}); err != nil {
		t.Fatal(err)
	}
	for _, width := range []int64{1280, 360} {
		if err := chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate(page)); err != nil {
			t.Fatal(err)
		}
		got, err := chromedp.Run(ctx, chromedp.Evaluate[struct{ Overflow, Drawn int }](inspection))
		if err != nil || got.Overflow > 0 || got.Drawn != len(charts) || len(charts) == 0 {
			t.Errorf("at %d pixels: %+v of %d charts, %v", width, got, len(charts), err)
		}
	}
	mutex.Lock()
	defer mutex.Unlock()
	if unwanted != nil {
		t.Error(unwanted)
	}
}

func written(t *testing.T, names ...string) (dir string) {
	t.Helper()
	all, err := scenarios.LoadAll(names, scenarios.Options{Runs: 30})
	if err != nil {
		t.Fatal(err)
	}
	results, err := study.Run(t.Context(), study.Options{KeepRuns: true, Timelines: true}, all...)
	if err != nil {
		t.Fatal(err)
	}
	dir = t.TempDir()
	folder, err := report.OpenFolder(dir)
	if err == nil {
		err = folder.Write(t.Context(), results)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
