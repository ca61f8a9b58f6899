package patterns_test

import (
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/extracttest"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/patterns"
)

const text = "It rained. On Monday Ilse Roth was hired by Orlo. Piet Vos lives near Velm, said Reuters."

func options(samples int) extract.Options {
	return extract.Options{Reader: extract.Patterns, Schema: extracttest.Schema, Samples: extracttest.Patterned(samples)}
}

func TestItReadsNewNamesWithNoModel(t *testing.T) {
	reading := extracttest.Read(t, options(60), text)
	extracttest.WantClaims(t, reading, "Ilse Roth:Person works for Orlo:Company", "Piet Vos:Person based in Velm:Place")
	if reading.Usage != (graph.Usage{}) || reading.Fingerprint != extracttest.New(t, options(60)).Fingerprint() {
		t.Errorf("usage %+v, fingerprint %q", reading.Usage, reading.Fingerprint)
	}
	extracttest.WantClaims(t, extracttest.Read(t, options(60), "Rain"))
}

func TestEachProposalHasAConfidenceAndItsSentence(t *testing.T) {
	r := patterns.New(ground.NewVocabulary(extracttest.Schema), extracttest.Patterned(60),
		func(string) bool { return false })
	result, err := r.Propose(t.Context(), ground.NewPassage(graph.Chunk{Text: text}))
	if err != nil || len(result.Proposals) != 2 {
		t.Fatal(result, err)
	}
	for i, p := range result.Proposals {
		if p.Confidence < 0.5 || p.Confidence > 1 || p.Cited[0] != i+2 {
			t.Errorf("%+v", p)
		}
	}
}

func TestTooFewSamplesAreAnErrorAndNotAnEmptyReading(t *testing.T) {
	_, err := extracttest.New(t, options(3)).Extract(t.Context(), graph.Chunk{Text: text})
	if err == nil {
		t.Fatal("three samples were enough")
	}
	extracttest.WantContains(t, err.Error(), "has 3", "--samples")
	hidden := patterns.New(ground.NewVocabulary(extracttest.Schema), extracttest.Patterned(60),
		func(string) bool { return true })
	if hidden.Ready() == nil {
		t.Error("it learnt from the texts under test")
	}
}

func TestTheFingerprintFollowsTheSamplesAndNotTheModel(t *testing.T) {
	own := extracttest.New(t, options(60)).Fingerprint()
	named, relabelled, agent := options(60), options(60), options(60)
	named.ModelName, relabelled.Samples[0].Triples, agent.Reader, agent.ModelName = "m", nil, extract.Agent, "patterns"
	if extracttest.New(t, named).Fingerprint() != own {
		t.Error("a model's name changed it")
	}
	for name, o := range map[string]extract.Options{"labels": relabelled, "reader": agent} {
		if extracttest.New(t, o).Fingerprint() == own {
			t.Errorf("a change of %s left it alone", name)
		}
	}
}
