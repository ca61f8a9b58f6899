package serve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

func TestAnUploadIsEstimatedReadReplacedAndRemoved(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: map[string]string{"dyes.txt": corpus["dyes.txt"]}})
	files := []string{
		"a.md",
		"Velm Yarns supplies Orlo Mills.",
		"tool.exe",
		"MZ",
		"b.jsonl",
		`{"text":"Zoë Roth runs Orlo Mills."}`,
	}
	calls := s.model.Calls()
	if j := s.await(
		s.start("?dry_run=true", files...),
		nil,
	); j.Report.Chunks != 2 || !j.Report.DryRun ||
		s.model.Calls() != calls {
		t.Fatalf("the estimate is %+v, after %d calls", j, s.model.Calls()-calls)
	}

	j := s.await(s.start("", files...), nil)
	if r := j.Report; j.State != "partial" || r.Added != 2 || r.Calls != 2 || r.Facts != 3 || len(r.Failures) != 1 ||
		!strings.Contains(r.Failures[0].Cause, ".exe") {
		t.Fatalf("the job is %+v", j)
	}
	if status := fetch[relata.Status](s, "GET /status", nil); status.Documents != 3 || len(status.Failures) > 0 {
		t.Errorf("the status is %+v", status)
	}

	j = s.await(s.start("", "a.md", "Orlo Mills is based in Lyon."), nil)
	if j.State != "done" || j.Report.Changed != 1 || s.has("Velm Yarns supplies Orlo Mills") ||
		!s.has("Orlo Mills based in Lyon") {
		t.Errorf("the replacement is %+v", j)
	}
	if gone := fetch[change](
		s,
		"DELETE /documents?document=stdin:a.md",
		nil,
	); gone.Lost.Total != 1 ||
		s.has("Orlo Mills based in Lyon") {
		t.Errorf("the removal is %+v", gone)
	}
	if status, reply := s.upload(
		"",
		"a.md",
		"One.",
		"a.md",
		"Two.",
	); status != 422 ||
		!strings.Contains(reply, "rename one") {
		t.Errorf("two files of one name gave %d %s", status, reply)
	}
}

func TestAJobTakesDecisionsHoldsOffOtherRunsAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: map[string]string{"dyes.txt": corpus["dyes.txt"]}})
	release := s.hold()
	j := s.await(
		s.start("", "report.txt", corpus["report.txt"]),
		func(j job) bool { return j.Step == "Reading report.txt" },
	)
	if j.State != "running" || j.Progress.Total != 1 {
		t.Fatalf("the job is %+v", j)
	}
	accept := relata.Correction{Action: graph.Accept, Fact: s.entity("Tarn", "").Facts[0].ID}
	made := fetch[change](s, "POST /decisions", relata.Correction{Action: graph.Reject, Fact: accept.Fact})
	if undone := fetch[change](s, fmt.Sprintf("POST /decisions/%d/undo", made.Decision.ID), nil); made.Lost.Total != 1 ||
		len(s.entity("Tarn", "").Facts) == 0 {
		t.Errorf("during the job, a rejection gave %+v and its undoing %+v", made, undone)
	}
	s.refused("DELETE /documents?document=dyes.txt", nil, 409, "wait for it or cancel it")
	s.refused("POST /jobs/refresh", nil, 409, "wait for it or cancel it")

	fetch[job](s, fmt.Sprintf("POST /jobs/%d/cancel", j.ID), nil)
	if j = s.await(j, nil); j.State != "cancelled" {
		t.Fatalf("the job is %+v", j)
	}
	release()
	fetch[change](s, "POST /decisions", accept)
	if j = s.await(s.start("", "report.txt", corpus["report.txt"]), nil); j.State != "done" || j.Report.Claims != 4 {
		t.Errorf("the second try is %+v", j)
	}
	// Continuing the first could only put an older version back.
	s.refused("POST /jobs/1/continue", nil, 409, "nothing left")
	s.keepsNoUpload()
}

func TestACapOnTokensCoversAllFilesOfAJob(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{change: func(_ *site, c *config.Config) { c.Model.MaxReplyTokens = 300 }})
	var files []string
	for i := range 12 {
		files = append(files, fmt.Sprint(i, ".txt"), fmt.Sprintf("Note %d. Velm Yarns supplies Orlo Mills.", i))
	}
	j := s.await(s.start("?max_tokens=5500", files...), nil)
	if r := j.Report; j.State != "partial" || r.Added == 0 || r.Added == 12 || r.InputTokens+r.OutputTokens > 5500 {
		t.Errorf("the job is %+v", j)
	}
	capped := s.await(fetch[job](s, "POST /jobs/1/continue", nil), nil)
	rest := s.await(fetch[job](s, "POST /jobs/2/continue?max_tokens=100000", nil), nil)
	if capped.State != "partial" || rest.State != "done" || j.Report.Chunks+capped.Report.Chunks+rest.Report.Chunks != 12 {
		t.Errorf("it went on as %+v, and then as %+v", capped, rest)
	}
	s.keepsNoUpload()
}

func TestWithoutAModelTheCauseIsNamed(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{change: func(_ *site, c *config.Config) { c.Model = config.Model{} }})
	if j := s.await(
		s.start("", "a.txt", "Words."),
		nil,
	); j.State != "failed" ||
		!strings.Contains(j.Error, "RELATA_MODEL") {
		t.Errorf("the job is %+v", j)
	}
}

func TestStaleChunksAreReadAgainAsAJob(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	s.file("schema.yaml", schema+"  owns: {subject: Person, object: Company}\n")
	if j := s.await(
		fetch[job](s, "POST /jobs/refresh", nil),
		nil,
	); j.State != "done" ||
		j.Report.Chunks != len(corpus) {
		t.Errorf("the job is %+v", j)
	}
}
