package relata_test

import (
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/storetest"
)

func TestQuestionsCountInTheUsageWhileARunHoldsTheWorkspace(t *testing.T) {
	server := httptest.NewServer(standin.New(nil))
	t.Cleanup(server.Close)
	dir := filepath.Join(t.TempDir(), "workspace")
	run, err := ledger.Open(dir, ledger.Write)
	storetest.Must(t, err)
	storetest.Commit(t, run, storetest.Says("a.txt", storetest.Claim("Orlo", "supplies", "Tarn")))
	w, err := relata.Open(config.Config{Workspace: dir, Model: config.Model{BaseURL: server.URL, Name: "standin"}})
	storetest.Must(t, err)
	t.Cleanup(func() { storetest.Must(t, w.Close()); storetest.Must(t, run.Close()) })

	var askers sync.WaitGroup
	for range 4 {
		askers.Go(func() {
			if _, err := w.Ask(t.Context(), "Who runs Orlo?", relata.AskOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
	askers.Wait()
	_, err = w.Verify(t.Context(), "Orlo is old.")
	storetest.Must(t, err)
	status, err := w.Status(t.Context())
	if storetest.Must(t, err); status.Usage.Calls != 5 || status.Usage.InputTokens == 0 {
		t.Errorf("the usage is %+v", status.Usage)
	}

	copied, err := relata.Open(config.Config{Workspace: filepath.Join(t.TempDir(), "copy")})
	storetest.Must(t, errors.Join(err, w.Backup(t.Context(), copied.Dir())))
	kept, err := copied.Status(t.Context())
	if storetest.Must(t, errors.Join(err, copied.Close())); kept.Usage != status.Usage {
		t.Errorf("the backup's usage is %+v", kept.Usage)
	}

	// A record that cannot be written costs no answer.
	storetest.Must(t, os.Remove(filepath.Join(dir, "questions.lock")))
	storetest.Must(t, os.Mkdir(filepath.Join(dir, "questions.lock"), 0o500))
	_, err = w.Ask(t.Context(), "Who runs Orlo?", relata.AskOptions{})
	storetest.Must(t, err)
}
