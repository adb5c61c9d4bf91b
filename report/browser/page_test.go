package browser

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// chartFaults opens all details, and lists what is wrong with the page's width and its charts.
const chartFaults = `(() => {
	const faults = [], root = document.documentElement
	document.querySelectorAll("details").forEach(d => d.open = true)
	if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways")
	for (const figure of document.querySelectorAll("figure")) {
		const shown = [...figure.querySelectorAll("svg")].filter(svg => svg.checkVisibility())
		if (shown.length != 1) { faults.push(figure.id + " is drawn " + shown.length + " times"); continue }
		const box = shown[0].getBoundingClientRect(), zoom = box.width / shown[0].viewBox.baseVal.width
		for (const text of shown[0].querySelectorAll("text")) {
			const b = text.getBoundingClientRect()
			if (b.left < box.left - 1 || b.right > box.right + 1 || b.bottom > box.bottom + 1) faults.push(figure.id + " cuts off " + text.textContent)
			if (zoom * parseFloat(getComputedStyle(text).fontSize) < 10.99) { faults.push(figure.id + " has text under 11 px"); break }
		}
	}
	return faults
})()`

func TestThePageIsWholeAtEveryWidthAndAsksForNothing(t *testing.T) {
	ctx := browser(t)
	var mutex sync.Mutex
	var unwanted []string
	if err := chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasSuffix(e.Request.URL, "/index.html") {
				unwanted = append(unwanted, "a request for "+e.Request.URL)
			}
		case *log.EventEntryAdded, *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
			unwanted = append(unwanted, fmt.Sprintf("%+v", e))
		}
	}); err != nil {
		t.Fatal(err)
	}
	for report := range reports {
		do(ctx, t, chromedp.Navigate(address(report)))
		charts, _ := filepath.Glob(filepath.Join(folder, report, "charts", "*.svg"))
		if n := ask[int](ctx, t, `document.querySelectorAll("figure").length`); n != len(charts) || n == 0 {
			t.Errorf("%s shows %d of %d charts", report, n, len(charts))
		}
		for _, width := range []int64{1280, 1000, 700, 390, 320} {
			do(ctx, t, chromedp.EmulateViewport(width, 800))
			if faults := ask[[]string](ctx, t, chartFaults); len(faults) > 0 {
				t.Errorf("%s at %d pixels: %q", report, width, faults)
			}
		}
	}
	mutex.Lock()
	defer mutex.Unlock()
	if unwanted != nil {
		t.Error(unwanted)
	}
}

func TestTheFirstScreenHoldsTheDecision(t *testing.T) {
	ctx := browser(t)
	for _, report := range []string{"compare", "stress", "search"} {
		do(ctx, t, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(address(report)))
		text := ask[string](ctx, t, `[...document.querySelectorAll(".choice, dt, .first .wide svg")]
			.filter(e => e.getBoundingClientRect().bottom <= innerHeight).map(e => e.tagName == "svg" ? "a chart" : e.textContent).join()`)
		for _, want := range []string{"Choose ", "Cost", "Bad case", "Assumptions", "Rests on", "a chart"} {
			if !strings.Contains(text, want) {
				t.Errorf("the first screen of %s lacks %q", report, want)
			}
		}
	}
}

// lighting returns the page's luminance, and the least contrast of any text with what is behind it, as WCAG measures them.
const lighting = `(() => {
	const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(v => ((v / 255 + .055) / 1.055) ** 2.4).reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], 0)
	const behind = e => getComputedStyle(e).backgroundColor.startsWith("rgb(") ? getComputedStyle(e).backgroundColor : behind(e.parentElement)
	const contrast = e => { const [a, b] = [getComputedStyle(e).color, behind(e)].map(c => luminance(c) + .05); return Math.max(a / b, b / a) }
	return { Page: luminance(behind(document.body)), Contrast: Math.min(...[...document.querySelectorAll("p, a, td, dd, span, pre")].map(contrast)),
		Inverted: getComputedStyle(document.querySelector("svg")).filter.includes("invert") }
})()`

func TestBothThemesCanBeRead(t *testing.T) {
	ctx := browser(t)
	do(ctx, t, chromedp.Navigate(address("several")))
	for _, c := range []struct {
		medium, theme string
		dark          bool
	}{{"screen", "light", false}, {"screen", "dark", true}, {"print", "dark", false}} {
		emulate(ctx, t, c.medium, c.theme)
		got := ask[struct {
			Page, Contrast float64
			Inverted       bool
		}](ctx, t, lighting)
		if got.Page < 0.1 != c.dark || got.Inverted != c.dark || got.Contrast < 4.5 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestTheKeyboardReachesEverythingWithoutScripts(t *testing.T) {
	ctx := browser(t)
	if _, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		t.Fatal(err)
	}
	do(ctx, t, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(address("compare")))
	if lost := ask[[]string](ctx, t, `[...document.querySelectorAll("a[href^='#']")].map(a => a.hash).filter(hash => !document.querySelector(hash))`); len(lost) > 0 {
		t.Errorf("these lead nowhere: %q", lost)
	}
	do(ctx, t, chromedp.KeyEvent(strings.Repeat(kb.Tab, 4)), chromedp.KeyEvent(kb.Enter))
	if at := ask[string](ctx, t, "location.hash"); at != "#appendix" {
		t.Errorf("the fourth link leads to %q", at)
	}
	do(ctx, t, chromedp.KeyEvent(kb.Tab+kb.Tab), chromedp.KeyEvent(kb.Enter))
	if !ask[bool](ctx, t, `document.querySelector("details").open && getComputedStyle(document.activeElement).outlineStyle == "solid"`) {
		t.Error("the first details do not open, or do not show their focus")
	}
	for _, file := range ask[[]string](ctx, t, `[...document.querySelectorAll("a[download]")].map(a => a.getAttribute("href"))`) {
		if _, err := os.Stat(filepath.Join(folder, "compare", file)); err != nil {
			t.Error(err)
		}
	}
}

func TestDownloadsAreMadeFromTheDrawnChart(t *testing.T) {
	ctx := browser(t)
	do(ctx, t, chromedp.Navigate(address("compare")))
	download := func(kind string) string {
		return ask[string](ctx, t, `new Promise(done => {
			HTMLAnchorElement.prototype.click = function () { done(this.href) }
			document.querySelector("a[download$='`+kind+`']").dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }))
		})`)
	}
	if svg, _ := url.PathUnescape(download("svg")); !strings.Contains(svg, `xmlns="http://www.w3.org/2000/svg"`) || !strings.Contains(svg, "In the worst run") {
		t.Errorf("the SVG is %.200s", svg)
	}
	encoded := strings.NewReader(strings.TrimPrefix(download("png"), "data:image/png;base64,"))
	if size, err := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, encoded)); err != nil || size.Width > 1920 || size.Height > 1080 || size.Height < 500 {
		t.Errorf("the PNG is %d by %d: %v", size.Width, size.Height, err)
	}
}

// printFaults lists the charts that a sheet could split or hide, and the words that break across lines.
const printFaults = `(() => {
	const faults = [], root = document.documentElement
	if (root.scrollWidth > root.clientWidth) faults.push("the page is wider than the sheet")
	for (const figure of document.querySelectorAll("figure")) {
		if (!figure.checkVisibility() || getComputedStyle(figure).breakInside != "avoid" || figure.offsetHeight > innerHeight) faults.push(figure.id)
	}
	const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = document.createRange()
	while (walker.nextNode()) {
		if (walker.currentNode.parentElement.closest("svg, script")) continue
		for (const word of walker.currentNode.data.matchAll(/\w+/g)) {
			range.setStart(walker.currentNode, word.index)
			range.setEnd(walker.currentNode, word.index + word[0].length)
			if (range.getClientRects().length > 1) faults.push(word[0])
		}
	}
	return faults
})()`

func TestPrintSplitsNoChartAndBreaksNoWord(t *testing.T) {
	ctx := browser(t)
	emulate(ctx, t, "print", "light")
	for report := range reports {
		do(ctx, t, chromedp.Navigate(address(report)))
		// These are A4 and Letter, either way up, in pixels and less their margins.
		for _, sheet := range [][2]int64{{718, 1047}, {1047, 718}, {740, 980}, {980, 740}} {
			do(ctx, t, chromedp.EmulateViewport(sheet[0], sheet[1]))
			if faults := ask[[]string](ctx, t, printFaults); len(faults) > 0 {
				t.Errorf("%s on %v: %q", report, sheet, faults)
			}
		}
	}
}

func TestThePagesOwnCommandMakesItAgain(t *testing.T) {
	ctx := browser(t)
	for report := range reports {
		do(ctx, t, chromedp.Navigate(address(report)))
		// It runs in an empty folder, with only the files that the page names.
		script := "mkdir again-" + report + " && cd again-" + report
		for _, file := range ask[[]string](ctx, t, `[...document.querySelectorAll("#again code")].map(e => e.textContent)`) {
			script += " && cp ../" + file + " ."
		}
		if err := shell(script + " && " + ask[string](ctx, t, `document.querySelector("#command").textContent`)); err != nil {
			t.Fatal(err)
		}
		first, _ := os.ReadFile(filepath.Join(folder, report, "index.html"))
		if again, err := os.ReadFile(filepath.Join(folder, "again-"+report, "report", "index.html")); err != nil || !bytes.Equal(first, again) {
			t.Errorf("the page of %s differs: %v", report, err)
		}
	}
}
