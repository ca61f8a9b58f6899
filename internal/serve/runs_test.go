package serve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/serve"
)

// csvOfRows is a file with a document in each row. Only the last of 60 states a fact.
func csvOfRows(n int) string {
	text := "id,text\n"
	for i := 1; i <= n; i++ {
		text += fmt.Sprintf("%d,Nothing on day %[1]d.\n", i)
	}
	return strings.Replace(text, "60,Nothing on day 60.", "60,Velm Yarns supplies Orlo Mills.", 1)
}

func (s *site) keepsNoUpload() {
	s.Helper()
	if left, err := filepath.Glob(filepath.Join(s.workspace.Dir(), "jobs", "upload-*")); err != nil || len(left) > 0 {
		s.Errorf("the uploads left %v, %v", left, err)
	}
}

func (s *site) documents() int { return fetch[relata.Status](s, "GET /status", nil).Documents }

func TestAFileThatLostMostOfItsRowsWaitsForOneAnswer(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{})
	s.await(s.start("", "rows.csv", csvOfRows(60)), nil)
	j := s.await(s.start("", "new.txt", "Words.", "rows.csv", csvOfRows(20)), nil)
	if j.State != "failed" || !strings.Contains(j.Error, "lacks 40 of its 60 rows") || s.documents() != 60 {
		t.Fatalf("the job is %+v, with %d documents", j, s.documents())
	}
	if j = s.await(fetch[job](s, "POST /jobs/2/continue?missing=keep", nil), nil); j.State != "done" || s.documents() != 61 {
		t.Errorf("the job is %+v, with %d documents", j, s.documents())
	}
	s.refused("POST /jobs/2/continue?missing=remove", nil, 409, "nothing left") // a second client's answer

	s.await(s.start("", "rows.csv", csvOfRows(20)), nil)
	fetch[job](s, "POST /jobs/4/discard", nil)
	s.keepsNoUpload()
	j = s.await(s.start("?missing=remove", "rows.csv", csvOfRows(20)), nil)
	changes := fetch[graph.Changes](s, fmt.Sprintf("GET /jobs/%d/changes", j.ID), nil)
	if j.Report.Removed != 40 || changes.LostCount != 1 || words(changes.Lost[0]) != "Velm Yarns supplies Orlo Mills" {
		t.Errorf("the job is %+v, and changed %+v", j, changes)
	}
	s.refused("DELETE /files?file=.", nil, 404, "not found")
}

func TestJobsOutlastTheirServerAndAnotherServerLeavesThemAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{})
	release := s.hold()
	j := s.await(s.start("", "dyes.txt", corpus["dyes.txt"]), func(j job) bool { return j.Step == "Reading dyes.txt" })
	second := func() *site {
		return newSite(t, setup{options: serve.Options{ReadOnly: true}, change: in(s.workspace.Dir())})
	}
	second().refused("GET /jobs/1", nil, 404, "not found")
	release()
	s.await(j, nil)
	if j = fetch[job](second(), "GET /jobs/1", nil); j.State != "done" || j.Report.Claims != 1 {
		t.Errorf("the job is %+v", j)
	}
}

func TestAnEstimateLeavesNoWorkspace(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{})
	j := s.await(s.start("?dry_run=true", "dyes.txt", corpus["dyes.txt"]), nil)
	if _, err := os.Stat(s.workspace.Dir()); j.State != "done" || err == nil {
		t.Errorf("the job is %+v, and the folder's fault %v", j, err)
	}
}
