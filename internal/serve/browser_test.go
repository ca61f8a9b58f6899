package serve_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience is for a slow, busy machine under the race detector. No test waits this long unless it fails.
const patience = 90 * time.Second

// browser is a headless Chromium with one tab. A script error, an alert or a breach of the policy fails the test.
type browser struct {
	*testing.T
	ctx context.Context
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(cmp.Or(os.Getenv("RELATA_TEST_CHROMIUM"), name)); err == nil {
			return path
		}
	}
	const missing = "there is no Chromium on PATH or at RELATA_TEST_CHROMIUM"
	if os.Getenv("RELATA_TEST_REQUIRE") == "1" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

func newBrowser(t *testing.T) browser {
	options := append(
		chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(
			findChromium(t),
		),
		chromedp.WindowSize(1400, 900),
		chromedp.StartTimeout(patience),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-networking", true),
		// Keeps the map's sandboxed frame in the tab's process, where the test can see it.
		chromedp.Flag("disable-features", "IsolateSandboxedIframes"),
	)
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)

	var mu sync.Mutex
	var faults []string
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
		case *page.EventJavascriptDialogOpening:
			faults = append(faults, "a dialog opened: "+e.Message)
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" {
				faults = append(faults, e.Entry.Text)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return browser{t, ctx}
}

func run[T any](b browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (b browser) do(action chromedp.Action[chromedp.Void]) {
	b.Helper()
	if _, err := run(b, action); err != nil {
		b.Fatal(err)
	}
}

func (b browser) open(address string) {
	b.Helper()
	b.do(chromedp.Navigate("about:blank"))
	b.do(chromedp.Navigate(address))
}

func (b browser) text(expression string) string {
	text, _ := run(b, chromedp.Evaluate[string](expression)) // a page that is still loading has no answer yet
	return text
}

// until waits for an expression to be true of a page that has nothing left to load.
func (b browser) until(format string, args ...any) {
	b.Helper()
	expression := fmt.Sprintf(format, args...)
	for start := time.Now(); b.text(`String(!document.querySelector("[aria-busy]") && !!(`+expression+"))") != "true"; {
		if time.Since(start) > patience {
			b.Fatalf("never true: %s\nThe page reads:\n%s", expression, b.text("document.body.innerText"))
		}
		time.Sleep(40 * time.Millisecond)
	}
}

// element is an expression for the first visible match of a selector that holds a text.
func element(selector, text string) string {
	return fmt.Sprintf(
		"[...document.querySelectorAll(%q)].find((e) => e.checkVisibility() && e.textContent.includes(%q))",
		selector,
		text,
	)
}

func (b browser) see(selector, text string) {
	b.Helper()
	b.until("%s", element(selector, text))
}

func (b browser) miss(selector, text string) {
	b.Helper()
	b.until("!%s", element(selector, text))
}

// click finds and clicks in one step, so that no redraw comes between.
func (b browser) click(selector, text string) {
	b.Helper()
	b.until("((e) => e && !e.disabled && (e.focus(), e.click(), true))(%s)", element(selector, text))
}

func (b browser) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// fill replaces what a field holds.
func (b browser) fill(selector, text string) {
	b.Helper()
	b.until("((e) => e && (e.focus(), e.select(), true))(%s)", element(selector, ""))
	b.press(text)
}

// drawn is an expression for the drawing's node or edge with a label. A canvas has no elements to ask.
func drawn(label string) string {
	return fmt.Sprintf(
		`document.querySelector(".surface")?._cyreg.cy.elements().filter((e) => e.data("label") === %q)[0]`,
		label,
	)
}

// tap clicks, with the mouse, on a node or an edge of the drawing, once that has come to rest.
func (b browser) tap(label string) {
	b.Helper()
	b.until("%s", drawn(label))
	at, err := run(b, chromedp.Evaluate[[2]float64](strings.Replace(`(async () => {
		for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
		const e = DRAWN, box = e.cy().container().getBoundingClientRect();
		const p = e.isNode() ? e.renderedPosition() : e.renderedMidpoint();
		return [box.x + p.x, box.y + p.y];
	})()`, "DRAWN", drawn(label), 1), chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatal(err)
	}
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}
