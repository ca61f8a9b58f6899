package main

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/relata/relata"
)

// progress shows a bar on a terminal, and a line now and then in a log. Stop clears it.
func (a *app) progress() (update func(relata.Progress), stop func()) {
	a.showing.Store(true)
	if file, ok := a.log.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return a.progressLines(), func() { a.showing.Store(false) }
	}
	var latest atomic.Pointer[relata.Progress]
	latest.Store(&relata.Progress{})
	var started atomic.Pointer[time.Time]
	started.Store(new(time.Now()))
	display := mpb.New(mpb.WithOutput(a.log), mpb.WithWidth(30))
	bar := display.AddBar(0,
		mpb.PrependDecorators(decor.Percentage(decor.WC{W: 5})),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			return " " + a.progressWords(*latest.Load(), *started.Load()) // long words leave no room for the bar
		})))
	update = func(p relata.Progress) {
		if p.Notice != latest.Load().Notice {
			_, _ = fmt.Fprintln(display, p.Notice)
		}
		if p.Done < latest.Load().Done { // another stage, with a pace of its own
			started.Store(new(time.Now()))
		}
		if old := latest.Swap(&p); old.Total != p.Total || old.Done != p.Done {
			bar.SetTotal(p.Total, false)
			bar.SetCurrent(p.Done)
		}
	}
	return update, func() {
		bar.Abort(true)
		display.Wait()
		a.showing.Store(false)
	}
}

func (a *app) progressLines() func(relata.Progress) {
	const every = 10 * time.Second
	started, last := time.Now(), time.Now()
	notice, done := "", int64(0)
	return func(p relata.Progress) {
		if p.Done < done {
			started = time.Now()
		}
		done = p.Done
		if p.Notice != notice {
			notice = p.Notice
			a.say("%s", notice)
		}
		if time.Since(last) >= every {
			last = time.Now()
			a.say("%3d%% %s", 100*p.Done/max(1, p.Total), a.progressWords(p, started))
		}
	}
}

// explainWaits says, less and less often, why the model is not answering. It serves every command, until stop.
func (a *app) explainWaits() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for delay, quiet := time.Second, 10*time.Second; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(delay):
			}
			delay = time.Second
			if waiting := a.waiting(); waiting != "" && !a.showing.Load() {
				a.say("Waiting %s.", waiting)
				delay, quiet = quiet, min(2*quiet, 10*time.Minute)
			}
		}
	})
	return func() {
		cancel()
		watcher.Wait()
	}
}

func (a *app) progressWords(p relata.Progress, started time.Time) string {
	if waiting := a.waiting(); waiting != "" {
		return count(p.Chunks, "chunk") + ", waiting " + waiting
	}
	words := count(p.Chunks, "chunk") + ", " + count(p.Claims, "triple") + costWords(p.Usage)
	if p.Failures > 0 {
		words += fmt.Sprintf(", %s failed", number(p.Failures))
	}
	if p.Chunks > 0 && p.Done > 0 && p.Done < p.Total {
		left := time.Since(started).Seconds() * float64(p.Total-p.Done) / float64(p.Done)
		words += fmt.Sprintf(", about %s left", time.Duration(left+1)*time.Second)
	}
	return words
}
