package encoder_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/encoder"
	"github.com/relata/relata/internal/extract/encoder/encodertest"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/reader"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/load"
)

func open(t testing.TB, dir string, notice func(string), relations ...string) *encoder.Reader {
	var schema graph.Schema
	for _, name := range relations {
		schema.Relations = append(schema.Relations, graph.Relation{Name: name})
	}
	r := encoder.New(dir, ground.NewVocabulary(schema), notice)
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	return r
}

func propose(ctx context.Context, r *encoder.Reader, text string) (reader.Result, error) {
	return r.Propose(ctx, ground.NewPassage(graph.Chunk{Text: text}))
}

func spell(result reader.Result) (all []string) {
	for _, p := range result.Proposals {
		all = append(all, fmt.Sprintf("%s %s %s %v %.2f", p.Subject, p.Predicate, p.Object, p.Cited, p.Confidence))
	}
	return all
}

func TestNamesAreTheTextsOwnWordsAndPairsCrossSentences(t *testing.T) {
	r := open(t, encodertest.Folder(t), nil)
	const filler = "It rained on and on. " // six tokens, so that two sentences fill a window
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"accents, after emoji": {"👩🏽‍🔬 ZOË \r\n\t owns Café.", []string{"ZOË owns Café [1] 0.78"}},
		"Chinese":              {"今天下雨。甲供乙。", []string{"甲 supplies 乙 [2] 0.85"}},
		"in neighbours":        {"Orlo grew. It supplies Tarn.", []string{"Orlo supplies Tarn [1 2] 0.85"}},
		"where a window ends": {filler + "Orlo grew and it grew. It now supplies Tarn too. " + filler,
			[]string{"Orlo supplies Tarn [2 3] 0.85"}},
		"too far apart":         {"Orlo grew. " + filler + filler + "It supplies Tarn.", nil},
		"the likeliest mention": {"Orlo serves Tarn. " + filler + filler + "ORLO supplies Tarn.", []string{"ORLO supplies Tarn [4] 0.85"}},
		"longer than a window":  {"Ilse, " + strings.Repeat("so ", 100) + "owns Orlo.", []string{"Ilse owns Orlo [1] 0.78"}},
		"no tokens":             {"\u00ad\u200b", nil},
		"itself":                {"Orlo owns Orlo.", nil},
	} {
		if result, err := propose(t.Context(), r, c.text); err != nil || !slices.Equal(spell(result), c.want) {
			t.Errorf("%s: got %q and %v, want %q", name, spell(result), err, c.want)
		}
	}
}

func TestEveryPartOfALongPassageIsRead(t *testing.T) {
	r := open(t, encodertest.Folder(t), nil)
	var sentences, runOn strings.Builder
	for i := range 200 {
		fmt.Fprintf(&sentences, "Orlo supplies t%d%s. ", i, strings.Repeat(" daily", i%9))
	}
	for i := range 25 { // one sentence, with more tokens than an encoder has positions
		fmt.Fprintf(&runOn, "Orlo supplies t%d%s", i, strings.Repeat(",", 20+i%3))
	}
	for text, facts := range map[string]int{sentences.String(): 200, runOn.String(): 25} {
		result, err := propose(t.Context(), r, text)
		if err != nil || len(result.Proposals) != facts {
			t.Fatalf("%d proposals of %d, error %v", len(result.Proposals), facts, err)
		}
		for i, p := range result.Proposals {
			if facts == 200 && (p.Object != fmt.Sprint("t", i) || !slices.Equal(p.Cited, []int{i + 1})) {
				t.Fatalf("proposal %d is %+v", i, p)
			}
		}
	}
}

func TestDoubtCountsWhatIsProposedAndWhatIsLeftOut(t *testing.T) {
	var notices []string
	r := open(t, encodertest.Folder(t), func(m string) { notices = append(notices, m) }, "Supplies", "hires")
	result, err := propose(t.Context(), r, "Orlo supplies Tarn. Ilse visits Zoë. Ilse owns Orlo.")
	if want := 1 - 0.852 + 0.321; err != nil || len(result.Proposals) != 1 || math.Abs(result.Doubt-want) > 0.001 {
		t.Errorf("got %q with doubt %v and %v, want doubt %v", spell(result), result.Doubt, err, want)
	}
	if all := strings.Join(notices, "\n"); !strings.Contains(all, "not trained on hires,") {
		t.Errorf("notices: %s", all)
	}
}

func TestTheFingerprintFollowsTheReaderAndNotItsPlace(t *testing.T) {
	first := open(t, encodertest.Folder(t), nil).Fingerprint()
	for _, c := range []struct {
		old, changed string
		same         bool
	}{{"{", "\uFEFF{\r\n", true}, {`"id": "rule"`, `"id": "other"`, false}, {`"threshold": 0.5`, `"threshold": 0.7`, false}} {
		dir := encodertest.Folder(t)
		encodertest.Edit(t, dir, "reader.json", c.old, c.changed)
		if r := open(t, dir, nil); r.Ready() != nil || (r.Fingerprint() == first) != c.same {
			t.Errorf("with %q: error %v, same fingerprint %v", c.changed, r.Ready(), !c.same)
		}
	}
}

func TestABrokenFolderStopsARunAndSaysWhy(t *testing.T) {
	for _, c := range []struct{ file, old, changed, want string }{
		{"reader.json", "", "", "has not finished"},
		{"model.onnx", "", "", "not whole"},
		{"tokenizer.json", "", "", "tokenizer.json"},
		{"reader.json", `"format": 1`, `"format": 2, "types": 3`, "upgrade Relata"},
		{"reader.json", `"window": 16`, `"window": 2`, "window must be"},
		{"reader.json", `"threshold": 0.5`, `"threshold": 50`, "threshold must be"},
		{"reader.json", `["supplies", "owns"]`, `["hires"]`, "knows none of the schema's relations"},
		{"reader.json", `["supplies", "owns"]`, `["owns"]`, "do not fit"},
		{"tokenizer.json", "BertNormalizer", "Nmt", "cannot match"},
		{"model.onnx", "\x08", "junk", "load "},
	} {
		dir := encodertest.Folder(t)
		if c.old != "" {
			encodertest.Edit(t, dir, c.file, c.old, c.changed)
		} else if err := os.Remove(filepath.Join(dir, c.file)); err != nil {
			t.Fatal(err)
		}
		_, err := propose(t.Context(), open(t, dir, nil, "owns"), "Ilse owns Orlo.")
		if !errors.Is(err, llm.ErrUnavailable) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %q", c.file, c.changed, err, c.want)
		}
	}
}

func TestAReaderThatWasTrainedAgainIsNotTakenForTheOldOne(t *testing.T) {
	dir := encodertest.Folder(t)
	r := open(t, dir, nil)
	encodertest.Edit(t, dir, "reader.json", `"id": "rule"`, `"id": "other"`)
	if _, err := propose(t.Context(), r, "Ilse owns Orlo."); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptedReadLeavesTheReaderUsable(t *testing.T) {
	r := open(t, encodertest.Folder(t), nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := propose(ctx, r, "Ilse owns Orlo."); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if result, err := propose(t.Context(), r, "Ilse owns Orlo."); err != nil || len(result.Proposals) != 1 {
		t.Errorf("got %q and %v", spell(result), err)
	}
}

var (
	trained = flag.String("reader", "", "the `folder` of a trained reader to benchmark")
	texts   = flag.String("texts", "", "a `file` of labelled texts for it to read")
)

// BenchmarkRead reads on all cores, a text at a time and in chunks of twenty.
func BenchmarkRead(b *testing.B) {
	if *trained == "" {
		b.Skip("needs -reader FOLDER and -texts FILE")
	}
	samples, err := load.Samples(*texts)
	r := open(b, *trained, nil)
	if err == nil {
		_, err = propose(b.Context(), r, "This loads the weights.")
	}
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range []int{1, 20} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var next atomic.Int64
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					var chunk []string
					for range size {
						chunk = append(chunk, samples[int(next.Add(1))%len(samples)].Text)
					}
					if _, err := propose(b.Context(), r, strings.Join(chunk, "\n\n")); err != nil {
						b.Error(err)
					}
				}
			})
			b.ReportMetric(float64(b.N*size)/b.Elapsed().Seconds(), "texts/s")
		})
	}
}
