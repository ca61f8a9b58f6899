package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/llm"
)

func TestWrappedRepliesNeedNoRetry(t *testing.T) {
	const text = "Ana holds the ``` key and the <think> marker."
	for _, c := range []struct{ name, before, object, after string }{
		{"fenced", "```json\n", "the ``` key", "\n```\nBased on line [2]."},
		{"after a draft", `<think>maybe {"facts":[]}</think>`, "the <think> marker", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := saying(c.before + facts(fact("Ana", "holds", c.object)) + c.after)
			wantClaims(t, read(t, extract.Options{Model: m}, text), "Ana:Entity holds "+c.object+":Entity")
			if len(m.Requests) != 1 {
				t.Errorf("%d calls", len(m.Requests))
			}
		})
	}
}

func TestABadItemCostsOnlyItself(t *testing.T) {
	m := saying(facts(ilseFact, `7`,
		`{"subject":null,"predicate":"works for","object":"Orlo Mills"}`,
		`{"subject":"Ana","predicate":"works for","object":["Orlo Mills"]}`,
		`{"subject":"Ana","predicate":"knows","object":["Ilse Roth","Orlo Mills"]}`))
	reading := read(t, extract.Options{Model: m, Schema: schema}, ilse+" So does Ana.")
	wantClaims(t, reading, ilseClaim, "Ana:Person works for Orlo Mills:Company")
	if reading.Rejected["malformed item"] != 3 {
		t.Errorf("rejected %v", reading.Rejected)
	}
}

func TestAFailedReplyIsNeverAnEmptyReading(t *testing.T) {
	for name, reply := range map[string]llm.Reply{
		"empty":          {},
		"empty object":   {Content: "{}"},
		"null list":      {Content: `{"facts":null}`},
		"no whole item":  {Content: `{"facts":[{"name":"Ilse Roth"}]}`},
		"prose":          {Content: "There are no facts here."},
		"echoed schema":  {Content: `{"type":"object","properties":{"facts":{"type":"array"}}}`},
		"tool call":      {Content: `{"tool":"SearchKG","query":"Orlo","facts":[]}`},
		"cut in a name":  {Content: `{"facts":[{"subject":"Ilse","predicate":"knows","object":"Or`, Truncated: true},
		"endless blanks": {Content: "{" + strings.Repeat("\n", 8000), Truncated: true},
		"endless repeat": {Content: `{"facts":[` + strings.Repeat(ilseFact+",", 200), Truncated: true},
	} {
		t.Run(name, func(t *testing.T) {
			m := &model{Answer: func(int, llm.Request) (llm.Reply, error) { return reply, nil }}
			e := newExtractor(t, extract.Options{Model: m, Schema: schema, MaxReplyTokens: 1000})
			reading, err := e.Extract(t.Context(), graph.Chunk{Text: ilse})
			if err == nil || len(reading.Claims) > 0 {
				t.Fatalf("claims %v, error %v", reading.Claims, err)
			}
			calls := len(m.Requests)
			if calls < 2 || calls > 6 || reading.Usage.Calls != calls || reading.Usage.WastedTokens != 110*calls {
				t.Errorf("%d calls, usage %+v", calls, reading.Usage)
			}
			for i, request := range m.Requests {
				if request.MaxTokens <= 0 || request.MaxTokens > 1000 || (request.Temperature > 0) != (i > 0) {
					t.Errorf("call %d has cap %d and temperature %v", i, request.MaxTokens, request.Temperature)
				}
			}
		})
	}
}

func TestTheFirstCauseIsShown(t *testing.T) {
	e := newExtractor(t, extract.Options{Model: saying("Please log in.", "")})
	_, err := e.Extract(t.Context(), graph.Chunk{Text: ilse})
	wantContains(t, fmt.Sprint(err), "Please log in.", "empty")
}

func TestABadReplyIsRetriedAndCounted(t *testing.T) {
	reading := read(t, extract.Options{Model: saying("{}", ilseReply), Schema: schema}, ilse)
	wantClaims(t, reading, ilseClaim)
	if want := (graph.Usage{Calls: 2, InputTokens: 200, OutputTokens: 20, WastedTokens: 110}); reading.Usage != want {
		t.Errorf("usage %+v, want %+v", reading.Usage, want)
	}
}

func TestNoFactsIsAnAnswer(t *testing.T) {
	m := saying(facts())
	wantClaims(t, read(t, extract.Options{Model: m}, "Page left blank."))
	wantClaims(t, read(t, extract.Options{Model: m}, " \n"))
	if len(m.Requests) != 1 {
		t.Errorf("%d calls for one text and one blank", len(m.Requests))
	}
}

func TestProviderErrorsAreNotRetried(t *testing.T) {
	for _, cause := range []error{llm.ErrBudget, llm.ErrUnavailable, context.Canceled, llm.ErrRefused} {
		m := &model{Answer: func(int, llm.Request) (llm.Reply, error) { return llm.Reply{}, cause }}
		reading, err := newExtractor(t, extract.Options{Model: m}).Extract(t.Context(), graph.Chunk{Text: ilse})
		if errors.Is(cause, llm.ErrRefused) {
			if err != nil || reading.Refusal == "" || reading.Fingerprint == "" {
				t.Errorf("a refusal gave %+v, %v", reading, err)
			}
		} else if !errors.Is(err, cause) {
			t.Errorf("error %v, want %v", err, cause)
		}
		if reading.Usage.Calls != 1 {
			t.Errorf("%v: %d calls", cause, reading.Usage.Calls)
		}
	}
}

func maxFacts(request llm.Request) int {
	var schema struct {
		Properties struct{ Facts struct{ MaxItems int } }
	}
	_ = json.Unmarshal(request.Schema, &schema) // a broken schema allows no facts, which fails the test
	return schema.Properties.Facts.MaxItems
}

var staffName = regexp.MustCompile(`Clerk\d+`)

func staffList(n int, separator string) string {
	text := "Staff of Orlo:"
	for i := range n {
		text += fmt.Sprintf("%sClerk%d", separator, i)
	}
	return text
}

func staffFacts(request llm.Request) []string {
	var items []string
	for _, name := range staffName.FindAllString(lastTurn(request), -1) {
		items = append(items, fact(name, "works for", "Orlo"))
	}
	return items
}

func TestALongListIsSplitAtProportionalCost(t *testing.T) {
	for name, overflow := range map[string]func(items []string, bound int) (llm.Reply, error){
		"cut reply": func(items []string, _ int) (llm.Reply, error) {
			return llm.Reply{Content: strings.TrimSuffix(facts(items...), "}]}"), Truncated: true}, nil
		},
		"long prompt": func([]string, int) (llm.Reply, error) { return llm.Reply{}, llm.ErrTooLong },
		"bounded list": func(items []string, bound int) (llm.Reply, error) {
			return llm.Reply{Content: facts(items[:min(len(items), bound)]...)}, nil
		},
	} {
		for _, separator := range []string{"\n", "\n- ", ", "} {
			t.Run(fmt.Sprintf("%s/%q", name, separator), func(t *testing.T) {
				m := &model{Answer: func(_ int, request llm.Request) (llm.Reply, error) {
					items := staffFacts(request)
					if !strings.Contains(lastTurn(request), "Orlo") {
						items = nil
					}
					if len(items) > 60 {
						return overflow(items, maxFacts(request))
					}
					return llm.Reply{Content: facts(items[:min(len(items), maxFacts(request))]...)}, nil
				}}
				reading := read(t, extract.Options{Model: m, Schema: schema}, staffList(300, separator))
				if len(reading.Claims) != 300 || len(m.Requests) > 40 {
					t.Errorf("%d claims in %d calls", len(reading.Claims), len(m.Requests))
				}
			})
		}
	}
}

func TestSplittingGivesUpSoon(t *testing.T) {
	m := &model{Answer: func(int, llm.Request) (llm.Reply, error) {
		return llm.Reply{Content: "{", Truncated: true}, nil
	}}
	_, err := newExtractor(t, extract.Options{Model: m}).Extract(t.Context(), graph.Chunk{Text: staffList(300, "\n")})
	if !errors.Is(err, llm.ErrTruncated) || len(m.Requests) > 20 {
		t.Errorf("error %v after %d calls", err, len(m.Requests))
	}
}

func TestARefusedPartLeavesTheOthers(t *testing.T) {
	m := &model{Answer: func(_ int, request llm.Request) (llm.Reply, error) {
		switch turn := lastTurn(request); {
		case strings.Contains(turn, "[1]") && strings.Contains(turn, "[2]"):
			return llm.Reply{}, llm.ErrTooLong
		case strings.Contains(turn, "[2]"):
			return llm.Reply{}, llm.ErrRefused
		}
		return llm.Reply{Content: ilseReply}, nil
	}}
	reading := read(t, extract.Options{Model: m, Schema: schema}, ilse+" The rest is filtered.")
	wantClaims(t, reading, ilseClaim)
	wantContains(t, reading.Refusal, "refused")
}

func TestALoopEndsAtTheSchemasBoundWithinTheCap(t *testing.T) {
	m := &model{Answer: func(_ int, request llm.Request) (llm.Reply, error) {
		content := facts(strings.Repeat(ilseFact+",", maxFacts(request)-1) + ilseFact)
		return llm.Reply{Content: content, Truncated: llm.EstimateTokens(content) > request.MaxTokens}, nil
	}}
	wantClaims(t, read(t, extract.Options{Model: m, Schema: schema}, ilse), ilseClaim)
	if len(m.Requests) != 1 {
		t.Errorf("%d calls", len(m.Requests))
	}
}

func TestABadItemCostsOnlyItselfInAnAnswerLeftInTheReasoning(t *testing.T) {
	m := &model{Answer: func(int, llm.Request) (llm.Reply, error) {
		return llm.Reply{Content: "So: " + strings.Replace(ilseReply, "[", `["junk",`, 1), Reasoned: true}, nil
	}}
	wantClaims(t, read(t, extract.Options{Model: m, Schema: schema}, ilse), ilseClaim)
}

func TestAReasoningModelGetsTheWholeCapFromThenOn(t *testing.T) {
	m := &model{Answer: func(_ int, request llm.Request) (llm.Reply, error) {
		if request.MaxTokens < 3000 {
			return llm.Reply{Content: "Let me think", Reasoned: true, Truncated: true}, nil
		}
		return llm.Reply{Content: ilseReply}, nil
	}}
	e := newExtractor(t, extract.Options{Model: m, Schema: schema})
	for _, calls := range []int{2, 1} {
		if reading, err := e.Extract(t.Context(), graph.Chunk{Text: ilse}); err != nil || reading.Usage.Calls != calls {
			t.Errorf("%d calls, want %d; error %v", reading.Usage.Calls, calls, err)
		}
	}
}

func TestSamplesAreDroppedBeforeAPassageIsSplit(t *testing.T) {
	m := &model{Answer: func(_ int, request llm.Request) (llm.Reply, error) {
		if len(request.Messages) > 2 {
			return llm.Reply{}, llm.ErrTooLong
		}
		return llm.Reply{Content: ilseReply}, nil
	}}
	options := extract.Options{Model: m, Schema: schema, Samples: []graph.Sample{{Text: "It rained."}}}
	wantClaims(t, read(t, options, "Ilse Roth came. She joined Orlo Mills."), ilseClaim)
	wantContains(t, lastTurn(m.Requests[1]), "[1] Ilse", "[2] She")
}
