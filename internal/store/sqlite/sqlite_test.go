package sqlite_test

import (
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, func(_ *testing.T, l *ledger.Ledger) (store.Reader, func()) { return l.Graph(), func() {} })
}

func TestQuotesComeFromOneVersionWhileAWriterWorks(t *testing.T) {
	l := storetest.Ledger(t)
	version := func(n int) ledger.Batch {
		return storetest.Document("a.txt", []graph.Claim{storetest.Claim(fmt.Sprint("Part ", 1<<n), "near", "Tarn")},
			[]graph.Claim{storetest.Claim("Ilse", "runs", "Orlo")})
	}
	storetest.Commit(t, l, version(0))
	fact := storetest.Facts(t, l.Graph())[:1]

	done := make(chan struct{})
	var writer errgroup.Group
	writer.Go(func() (err error) {
		defer close(done)
		for n := 0; n < 60 && err == nil; n++ {
			err = l.Commit(t.Context(), version(n%2*20))
		}
		return err
	})
	for writing := true; writing && !t.Failed(); {
		select {
		case <-done:
			writing = false
		default:
		}
		if err := l.Graph().Cite(t.Context(), fact, 0); err != nil || fact[0].Evidence[0].Quote != "Ilse runs Orlo." {
			t.Errorf("evidence %v, error %v", fact[0].Evidence, err)
		}
	}
	storetest.Must(t, writer.Wait())
}
