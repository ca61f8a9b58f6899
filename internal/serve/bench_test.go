package serve_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

const readers = 50

type reading struct {
	mu       sync.Mutex
	times    []time.Duration
	failures []string
}

// readDuringIngest has 50 clients read without pause while an upload of new documents adds to the hub that they read.
func readDuringIngest(t testing.TB, documents int) (r *reading, ingest time.Duration) {
	var samples []graph.Sample
	var rows strings.Builder
	for i := range documents {
		firm := fmt.Sprintf("Plant %d", i)
		samples = append(samples, says(firm+" supplies Orlo Mills.", firm, "supplies", "Orlo Mills"))
		fmt.Fprintf(&rows, "{\"text\":%q}\n", samples[i].Text)
	}
	s := newSite(t, setup{gold: samples, files: corpus})
	hub := s.entity("Orlo Mills", "")
	gets := []string{
		"entities/" + string(
			hub.ID,
		),
		"facts/" + string(hub.Facts[0].ID),
		"search?q=orlo+supplies",
		"complete?q=pla",
		"overview",
		"excerpt?document=report.txt",
		"review?limit=10",
		"paths?from=Velm+Yarns&to=Lyon",
		"status",
		"documents",
		"jobs",
		"run",
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: readers}}
	defer client.CloseIdleConnections()

	// The model waits until every reader has had an answer, so that all of them meet the writes.
	release := s.hold()
	j := s.start("", "plants.jsonl", rows.String())
	r = new(reading)
	var done atomic.Bool
	var begun, ended sync.WaitGroup
	begun.Add(readers)
	for reader := range readers {
		ended.Go(func() {
			for i := reader; !done.Load(); i++ {
				if r.request(client, s.url+"/api/v1/"+gets[i%len(gets)]); i == reader {
					begun.Done()
				}
			}
		})
	}
	defer ended.Wait()
	defer done.Store(true)
	begun.Wait()
	release()
	started := time.Now()
	if j = s.await(j, nil); j.State != "done" || j.Report.Claims != documents {
		t.Errorf("the job is %+v", j)
	}
	return r, time.Since(started)
}

func (r *reading) request(client *http.Client, address string) {
	started := time.Now()
	var response *http.Response
	var err error
	if strings.HasSuffix(address, "/run") {
		response, err = client.Post(
			address,
			"application/json",
			strings.NewReader(fmt.Sprintf("{\"program\":%q}", suppliers)),
		)
	} else {
		response, err = client.Get(address)
	}
	if err == nil {
		body, readErr := io.ReadAll(response.Body)
		if err = cmp.Or(readErr, response.Body.Close()); response.StatusCode != http.StatusOK {
			err = fmt.Errorf("%s: %s", response.Status, body)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.times = append(r.times, time.Since(started)); err != nil {
		r.failures = append(r.failures, address+": "+err.Error())
	}
}

func (r *reading) check(t testing.TB) {
	if len(r.failures) > 0 {
		t.Fatalf("%d of %d reads failed, first %s", len(r.failures), len(r.times), r.failures[0])
	}
}

func TestReadersSeeNoErrorDuringAnIngest(t *testing.T) {
	r, _ := readDuringIngest(t, 10)
	r.check(t)
}

func BenchmarkReadersDuringIngest(b *testing.B) {
	for b.Loop() {
		r, ingest := readDuringIngest(b, 2000)
		r.check(b)
		slices.Sort(r.times)
		b.ReportMetric(float64(len(r.times)), "reads")
		b.ReportMetric(r.times[len(r.times)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(r.times[len(r.times)*99/100].Seconds()*1000, "p99-ms")
		b.ReportMetric(ingest.Seconds(), "ingest-s")
	}
}

// BenchmarkLargeGraph times what the page asks for, on 100,000 entities with a hub of 5,000 facts.
func BenchmarkLargeGraph(b *testing.B) {
	const entities, spokes = 100_000, 5000
	s := newSite(b, setup{change: func(_ *site, c *config.Config) { c.Schema = "" }})
	var rows strings.Builder
	rows.WriteString("subject,subject_type,predicate,object,object_type\n")
	for i := range entities {
		fmt.Fprintf(&rows, "Part %d,Product,fits,Part %d,Product\n", i, (i*7+1)%entities)
		if i < spokes {
			fmt.Fprintf(&rows, "Part %d,Product,made by,Orlo Mills,Company\n", i)
		}
	}
	_, err := s.workspace.Import(b.Context(), s.file("parts.csv", rows.String()))
	s.ok(err)
	hub := s.entity("Orlo Mills", "")
	for _, c := range [][2]string{
		{"overview", "overview"}, {"complete", "complete?q=part+99"}, {"search", "search?q=orlo+mills"},
		{"hub", "entities/" + string(hub.ID) + "?offset=4000&limit=25"}, {"review", "review"},
		{"hub search", "entities/" + string(hub.ID) + "?q=part+4&sort=name&limit=25"}, {"revision", "revision"},
		{"section", "section?document=" + url.QueryEscape(string(hub.Facts[0].Evidence[0].Document))},
		{"excerpt", "excerpt?length=1000&document=" + url.QueryEscape(string(hub.Facts[0].Evidence[0].Document))},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				if status, reply := s.call("GET /"+c[1], nil); status != http.StatusOK {
					b.Fatal(reply)
				}
			}
		})
	}
}
