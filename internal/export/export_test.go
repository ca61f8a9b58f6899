package export_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/export"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/storetest"
	"github.com/relata/relata/internal/text/value"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	must   = storetest.Must
)

var hostile = []string{
	"<img src=x onerror=alert(1)>", "=1+1", "a`}) DETACH DELETE n //", "'=2+2", "@SUM(A1)", "-3+3", "+4", "＝5+5",
	"two\nlines\tand a tab", "bell\a and escape\x1b[0m", `it's "quoted", twice; really`, "]]> & &amp;", "青岚茶厂 🍵",
	`back\u0027slash\`, `\\u005C' + $secret + '`, "line\u2028separator", "100% %09 %250A",
}

// hostileClaims use each name as a name, a type, a predicate, a value and a qualifier.
func hostileClaims() (claims []graph.Claim) {
	for _, name := range hostile {
		c := storetest.Claim(name, name, "Orlo Mills")
		c.SubjectType = name
		c.Qualifiers = []graph.Qualifier{{Name: "note", Value: value.Parse(graph.Text, name)}}
		claims = append(claims, c, storetest.ValueClaim("Orlo Mills", "motto", value.Parse(graph.Text, name)))
	}
	return claims
}

func mills() []ledger.Batch {
	runs := storetest.Claim("Ilse Roth", "runs", "Orlo Mills")
	runs.SubjectType = "Person"
	runs.Qualifiers = []graph.Qualifier{
		{Name: graph.From, Value: value.Parse(graph.Date, "1999-03")},
		{Name: graph.Until, Value: value.Parse(graph.Date, "2004")},
		{Name: "role", Value: value.Parse(graph.Text, "chair")},
	}
	paged := storetest.Says("history.pdf", runs,
		storetest.ValueClaim("Orlo Mills", "founded on", value.Parse(graph.Date, "14 March 1952")),
		storetest.ValueClaim("Orlo Mills", "raised", value.Parse(graph.Money, "€4.5 million")),
		storetest.ValueClaim("Orlo Mills", "margin", value.Parse(graph.Number, "-2")))
	paged.Documents[0].Pages = []int{0}
	return []ledger.Batch{paged, storetest.Says("notes.txt", runs, storetest.Claim("Orlo Mills Ltd", "供应商", hostile[0]),
		storetest.Rated(storetest.Claim(hostile[1], "R&D / lab", hostile[2]), 0.87))}
}

func graphOf(t testing.TB, batches ...ledger.Batch) store.Reader {
	t.Helper()
	l := storetest.Ledger(t)
	storetest.Commit(t, l, batches...)
	return l.Graph()
}

func hostileGraph(t *testing.T) store.Reader {
	return graphOf(t, append(mills(), storetest.Says("=cmd.txt", hostileClaims()...))...)
}

func written(t testing.TB, r store.Reader, name string) string {
	t.Helper()
	var b strings.Builder
	format := export.Formats[slices.IndexFunc(export.Formats, func(f export.Format) bool { return f.Name == name })]
	must(t, format.Write(t.Context(), &b, r))
	return b.String()
}

func TestEqualGraphsGiveTheGoldenBytes(t *testing.T) {
	backward := mills()
	slices.Reverse(backward)
	graphs := []store.Reader{graphOf(t, mills()...), graphOf(t, backward...)}
	for _, format := range export.Formats {
		path := filepath.Join("testdata", "mills."+format.Name)
		if *update {
			must(t, os.WriteFile(path, []byte(written(t, graphs[0], format.Name)), 0o666))
		}
		want, err := os.ReadFile(path)
		must(t, err)
		for _, r := range graphs {
			if got := written(t, r, format.Name); got != string(want) {
				t.Errorf("%s differs; -update rewrites it:\n%s", path, got)
			}
		}
	}
}

func csvRows(t *testing.T, r store.Reader) (rows []map[string]string) {
	t.Helper()
	cells, err := csv.NewReader(strings.NewReader(written(t, r, "csv"))).ReadAll()
	must(t, err)
	for _, line := range cells[1:] {
		row := map[string]string{}
		for i, cell := range line {
			row[cells[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVHoldsNoFormula(t *testing.T) {
	r := hostileGraph(t)
	rows := csvRows(t, r)
	for i, f := range storetest.Facts(t, r) {
		for column, cell := range rows[i] {
			if cell != "-2" && strings.IndexAny(strings.TrimSpace(cell), "=+-@＝") == 0 {
				t.Errorf("%s is the formula %q", column, cell)
			}
		}
		if got := export.Unguard(rows[i]["subject"]); got != f.Subject {
			t.Errorf("subject %q, want %q", got, f.Subject)
		}
	}
}

func TestCSVKeepsEvidenceWithinACell(t *testing.T) {
	var batches []ledger.Batch
	for i := range 500 {
		id := graph.DocumentID(fmt.Sprint(i, ".txt"))
		batches = append(batches, storetest.Says(id, storetest.Claim("Ilse", "runs", "Orlo")))
	}
	row := csvRows(t, graphOf(t, batches...))[0]
	var evidence []graph.Evidence
	must(t, json.Unmarshal([]byte(row["evidence"]), &evidence))
	if len(row["evidence"]) > 32767 || len(evidence) < 400 || row["quotes"] != "500" {
		t.Errorf("%d bytes hold %d of %s quotes", len(row["evidence"]), len(evidence), row["quotes"])
	}
}

type element struct {
	ID     string `xml:"id,attr"`
	Source string `xml:"source,attr"`
	Target string `xml:"target,attr"`
	Data   []struct {
		Key  string `xml:"key,attr"`
		Text string `xml:",chardata"`
	} `xml:"data"`
}

func (e element) get(key string) string {
	for _, d := range e.Data {
		if d.Key == key {
			return d.Text
		}
	}
	return ""
}

// unlisted hides the first list of entities, as if they had all been written just after it.
type unlisted struct {
	store.Reader
	asked bool
}

func (u *unlisted) List(ctx context.Context, kind string, after graph.EntityID, limit int) ([]graph.Entity, error) {
	if !u.asked {
		u.asked = true
		return nil, nil
	}
	return u.Reader.List(ctx, kind, after, limit)
}

func TestGraphMLKeepsNamesAsTextAndDeclaresEveryNode(t *testing.T) {
	r := hostileGraph(t)
	inXML := strings.NewReplacer("\a", "\uFFFD", "\x1b", "\uFFFD").Replace
	for _, source := range []store.Reader{r, &unlisted{Reader: r}} {
		var file struct {
			Nodes []element `xml:"graph>node"`
			Edges []element `xml:"graph>edge"`
		}
		must(t, xml.Unmarshal([]byte(written(t, source, "graphml")), &file))
		names := map[string]string{}
		for _, node := range file.Nodes {
			names[node.ID] = node.get("name")
		}
		if len(names) != len(file.Nodes) {
			t.Errorf("%d nodes have %d ids", len(file.Nodes), len(names))
		}
		for i, f := range storetest.Facts(t, r) {
			edge := file.Edges[i]
			got := []string{names[edge.Source], edge.get("predicate"), names[edge.Target]}
			var evidence []graph.Evidence
			must(t, json.Unmarshal([]byte(edge.get("evidence")), &evidence))
			if !slices.Equal(got, []string{inXML(f.Subject), inXML(f.Predicate), inXML(f.Object)}) ||
				!slices.Equal(evidence, f.Evidence) {
				t.Errorf("got %q with %v, want %+v", got, evidence, f)
			}
		}
	}
}

func TestTurtleKeepsNamesAsText(t *testing.T) {
	r := hostileGraph(t)
	labels := map[string]bool{}
	for line := range strings.Lines(written(t, r, "turtle")) {
		if literal, ok := strings.CutPrefix(line, "    rdfs:label "); ok {
			var label string // the escapes in use are JSON's too
			must(t, json.Unmarshal([]byte(strings.TrimRight(literal, " ;.\n")), &label))
			labels[label] = true
		} else if iri, ok := strings.CutPrefix(line, "<"); ok {
			iri, rest, _ := strings.Cut(iri, "> ")
			if strings.ContainsAny(iri, " <>\"{}|^`\\\t\a") || !strings.HasPrefix(rest, "a rdf") {
				t.Errorf("a bad IRI: %s", line)
			}
		}
	}
	for _, f := range storetest.Facts(t, r) {
		if !labels[f.Subject] || !labels[f.SubjectType] || !labels[f.Predicate] {
			t.Errorf("%q, %q or %q is no label", f.Subject, f.SubjectType, f.Predicate)
		}
	}
}

func open(t *testing.T, dir string) *relata.Workspace {
	t.Helper()
	w, err := relata.Open(config.Config{Workspace: dir, Store: config.SQLite})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func TestImportReadsAnExportBack(t *testing.T) {
	r := hostileGraph(t)
	want := storetest.Facts(t, r)
	for _, format := range []string{"csv", "jsonl"} {
		path := filepath.Join(t.TempDir(), "graph."+format)
		must(t, os.WriteFile(path, []byte(written(t, r, format)), 0o666))
		w := open(t, t.TempDir())
		report, err := w.Import(t.Context(), path)
		if must(t, err); report.Facts != len(want) {
			t.Fatalf("%s: %d facts, want %d", format, report.Facts, len(want))
		}
		i := 0
		for got, err := range w.Facts(t.Context()) {
			must(t, err)
			got.Sources, got.Evidence, got.Confidence = want[i].Sources, want[i].Evidence, want[i].Confidence
			for o := range min(len(got.Occurrences), len(want[i].Occurrences)) {
				got.Occurrences[o].Evidence = want[i].Occurrences[o].Evidence
			}
			if !reflect.DeepEqual(got, want[i]) {
				t.Errorf("%s:\n got %+v\nwant %+v", format, got, want[i])
			}
			i++
		}
	}
}

func TestAFailedExportWritesNothing(t *testing.T) {
	w := open(t, filepath.Join(t.TempDir(), "absent"))
	for format, want := range map[string]error{"gexf": relata.ErrUsage, "CSV": relata.ErrNoWorkspace} {
		var out strings.Builder
		if err := w.Export(t.Context(), &out, format); !errors.Is(err, want) || out.Len() > 0 {
			t.Errorf("%q: error %v after %q, want %v", format, err, out.String(), want)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAWriteErrorIsReturned(t *testing.T) {
	for _, r := range []store.Reader{graphOf(t, mills()...), graphOf(t, storetest.Parts("parts.txt", 1000))} {
		for _, format := range export.Formats {
			if err := format.Write(t.Context(), fullDisk{}, r); !errors.Is(err, errFull) {
				t.Errorf("%s: error %v", format.Name, err)
			}
		}
	}
}
