package train_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/onnx/onnxtest"
	"github.com/relata/relata/internal/store/storetest"
)

var (
	people = []string{"Ilse Roth", "Zoë", "Ana Vell", "Tom", "Ida Marr", "Olaf", "王芳", "李伟"}
	firms  = []string{"Orlo Mills", "Brack", "Tarn Paper Works", "Hale", "Kesh Foods", "Novo", "北方纸业"}
)

// samples has each person run each firm, own it, or only visit it.
func samples() (all []graph.Sample) {
	for _, person := range people {
		for _, firm := range firms {
			triple := graph.Triple{Subject: person, SubjectType: "Person", Object: firm, ObjectType: "Firm"}
			runs, owns := triple, triple
			runs.Predicate, owns.Predicate = "runs", "owns"
			all = append(all, graph.Sample{Text: person + " runs " + firm + " .", Triples: []graph.Triple{runs}},
				graph.Sample{Text: firm + " belongs to " + person + " .", Triples: []graph.Triple{owns}},
				graph.Sample{Text: person + " visits " + firm + " .", Triples: []graph.Triple{}})
		}
	}
	return all
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	storetest.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func samplesFile(t *testing.T, all []graph.Sample) string {
	content, err := json.Marshal(all)
	storetest.Must(t, err)
	return write(t, "samples.json", string(content))
}

func open(t *testing.T, settings config.Config) *relata.Workspace {
	settings.Workspace = filepath.Join(t.TempDir(), ".relata")
	w, err := relata.Open(settings)
	storetest.Must(t, err)
	t.Cleanup(func() { storetest.Must(t, w.Close()) })
	return w
}

func python(t *testing.T) string {
	path := os.Getenv("RELATA_TEST_PYTHON")
	if path == "" && os.Getenv("RELATA_TEST_REQUIRE") == "1" {
		t.Fatal("RELATA_TEST_REQUIRE is set, but RELATA_TEST_PYTHON is not")
	} else if path == "" {
		t.Skip("RELATA_TEST_PYTHON names no Python with PyTorch")
	}
	return path
}

func TestAReaderIsTrainedAcrossAnInterruptionAndThenReads(t *testing.T) {
	options := relata.TrainOptions{Python: python(t), Encoder: t.TempDir(), Epochs: 30}
	onnxtest.Need(t)
	t.Setenv("OMP_NUM_THREADS", "1") // other packages' tests have the other cores
	words := strings.Fields(strings.Join(slices.Concat(people, firms), " ") + " runs belongs to visits . never not 王 芳 李 伟 北 方 纸 业")
	if output, err := exec.Command(options.Python, append([]string{"testdata/encoder.py", options.Encoder}, words...)...).
		CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	w, dir := open(t, config.Config{Samples: samplesFile(t, samples())}), filepath.Join(t.TempDir(), "reader")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options.Progress = func(p relata.TrainProgress) {
		if p.F1 != nil && p.Epoch == 2 {
			interrupt()
		}
	}
	if _, err := w.Train(ctx, dir, options); !errors.Is(err, relata.ErrIncomplete) {
		t.Fatalf("the interrupted training: %v", err)
	}
	other := options
	other.Epochs++
	if _, err := w.Train(t.Context(), dir, other); !errors.Is(err, relata.ErrUsage) {
		t.Errorf("other settings on its checkpoint: %v", err)
	}

	var epochs []int
	options.Progress = func(p relata.TrainProgress) { epochs = append(epochs, p.Epoch) }
	made, err := w.Train(t.Context(), dir, options)
	storetest.Must(t, err)
	if epochs[0] < 3 || made.Labelled != 168 || made.HeldOutTexts != 17 || made.HeldOut.F1 < 0.8 {
		t.Errorf("continued in epoch %d, and made %+v", epochs[0], made)
	}
	steps := len(epochs)
	if again, err := w.Train(t.Context(), dir, options); err != nil || len(epochs) > steps || again.HeldOut != made.HeldOut {
		t.Errorf("the same training again: %+v, %v", again, err)
	}
	if _, err := w.Train(t.Context(), dir, other); !errors.Is(err, relata.ErrUsage) {
		t.Errorf("other settings on the finished reader: %v", err)
	}

	reading := open(t, config.Config{Extract: config.Extract{Reader: dir}})
	scored, err := reading.Eval(t.Context(), []graph.Sample{
		{Text: "Zoë runs\nTarn Paper Works .", Triples: []graph.Triple{{Subject: "Zoë", Predicate: "runs", Object: "Tarn Paper Works"}}},
		{Text: "北方纸业 belongs to 王芳 .", Triples: []graph.Triple{{Subject: "王芳", Predicate: "owns", Object: "北方纸业"}}},
		{Text: "Olaf visits Hale ."},
	}, relata.EvalOptions{})
	if err != nil || scored.F1 != 1 {
		t.Errorf("read with it: %+v, %v", scored.Errors, err)
	}
}

// handed is the job that Python would have been given.
type handed struct {
	Encoder  string
	Training []handedText
	HeldOut  []handedText `json:"held_out"`
}

type handedText struct {
	Sentences []string
	Triples   []graph.Triple
}

func handedOver(t *testing.T, w *relata.Workspace, options relata.TrainOptions) (job handed) {
	t.Helper()
	dir := t.TempDir()
	options.Python = filepath.Join(dir, "absent")
	if _, err := w.Train(t.Context(), dir, options); err == nil || !strings.Contains(err.Error(), "cannot start Python") {
		t.Fatalf("without Python: %v", err)
	}
	content, err := os.ReadFile(filepath.Join(dir, "training", "job.json"))
	storetest.Must(t, errors.Join(err, json.Unmarshal(content, &job)))
	return job
}

func TestTheModelsReadingsAreTrainedOnAsDecisionsLeftThem(t *testing.T) {
	gold, docs := samples()[:30], t.TempDir()
	for i, sample := range gold {
		storetest.Must(t, os.WriteFile(filepath.Join(docs, fmt.Sprint(i, ".txt")), []byte(sample.Text), 0o600))
	}
	model := httptest.NewServer(standin.New(gold))
	defer model.Close()
	w := open(t, config.Config{Model: config.Model{BaseURL: model.URL + "/v1", Name: "stand-in"},
		Schema: write(t, "schema.yaml", "relations:\n  runs: manages\n  owns: has as property\n")})
	_, err := w.Ingest(t.Context(), []string{docs}, relata.RunOptions{})
	storetest.Must(t, err)
	_, err = w.Decide(t.Context(),
		relata.Correction{Action: graph.Reject, Subject: "Ilse Roth", Predicate: "runs", Object: "Brack"})
	storetest.Must(t, err)

	job, facts := handedOver(t, w, relata.TrainOptions{}), map[string]int{}
	for _, text := range slices.Concat(job.Training, job.HeldOut) {
		facts[text.Sentences[0]] = len(text.Triples)
	}
	if count, kept := facts["Ilse Roth runs Brack ."]; !kept || count != 0 || facts["Ilse Roth runs Hale ."] != 1 ||
		len(job.Training) != 27 || len(job.HeldOut) != 3 {
		t.Errorf("%d and %d texts, with these facts: %v", len(job.Training), len(job.HeldOut), facts)
	}
	if _, err := w.Train(t.Context(), t.TempDir(), relata.TrainOptions{Reviewed: true}); !errors.Is(err, relata.ErrUsage) {
		t.Errorf("with only the one reviewed text: %v", err)
	}
}

func TestTheEncoderFollowsTheLanguageAndOnlyAssertedTriplesAreTaught(t *testing.T) {
	for wording, multilingual := range map[string]bool{
		"The head of the firm F%d is\r\n  Tom. He does not own it.": false,
		"Der Chef der Firma F%d ist\nTom. Sie gehört ihm nicht.":    true,
		"F%d公司的负责人是 Tom。他并不拥有它。":                                    true,
	} {
		var all []graph.Sample
		for i := range 10 {
			firm := fmt.Sprint("F", i)
			all = append(all, graph.Sample{Text: fmt.Sprintf(wording, i), Triples: []graph.Triple{
				{Subject: "Tom", Predicate: "runs", Object: firm},
				{Subject: "Tom", Predicate: "owns", Object: firm, Qualifiers: map[string]string{"stance": "denied"}},
			}})
		}
		job := handedOver(t, open(t, config.Config{Samples: samplesFile(t, all)}), relata.TrainOptions{})
		text := job.Training[0]
		if strings.Contains(job.Encoder, "multilingual") != multilingual || len(text.Triples) != 1 ||
			len(text.Sentences) != 2 || !strings.Contains(text.Sentences[0], " Tom") {
			t.Errorf("%q: %s, %+v", wording, job.Encoder, text)
		}
	}
}

func TestTrainRefusesWhatItCannotUseAndOverwritesNothing(t *testing.T) {
	enough, occupied := samplesFile(t, samples()), write(t, "tokenizer.json", "mine")
	for _, c := range []struct{ samples, dir, want string }{
		{"", t.TempDir(), "fixed list of relations"},
		{samplesFile(t, samples()[:9]), t.TempDir(), "there are 6"},
		{enough, "", "--out"},
		{enough, filepath.Dir(occupied), "not empty"},
	} {
		_, err := open(t, config.Config{Samples: c.samples}).Train(t.Context(), c.dir, relata.TrainOptions{})
		if !errors.Is(err, relata.ErrUsage) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}
