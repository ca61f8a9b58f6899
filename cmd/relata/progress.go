package main

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/relata/relata"
)

// progress shows a bar on a terminal, and a line now and then in a log. Stop clears it.
func (a *app) progress() (update func(relata.Progress), stop func()) {
	if file, ok := a.log.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return a.progressLines(), func() {}
	}
	var latest atomic.Pointer[relata.Progress]
	latest.Store(&relata.Progress{})
	started := time.Now()
	display := mpb.New(mpb.WithOutput(a.log), mpb.WithWidth(30))
	bar := display.AddBar(0,
		mpb.PrependDecorators(decor.Percentage(decor.WC{W: 5})),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return progressWords(*latest.Load(), started) })))
	update = func(p relata.Progress) {
		if old := latest.Swap(&p); old.Total != p.Total || old.Done != p.Done {
			bar.SetTotal(p.Total, false)
			bar.SetCurrent(p.Done)
		}
	}
	return update, func() {
		bar.Abort(true)
		display.Wait()
	}
}

func (a *app) progressLines() func(relata.Progress) {
	const every = 10 * time.Second
	started, last := time.Now(), time.Now()
	return func(p relata.Progress) {
		if time.Since(last) >= every {
			last = time.Now()
			a.say("%3d%% %s", 100*p.Done/max(1, p.Total), progressWords(p, started))
		}
	}
}

func progressWords(p relata.Progress, started time.Time) string {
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
