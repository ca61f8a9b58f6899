package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
)

const topics, subtopics = 6, 5

// topical returns three sentences whose words are drawn from a topic's, from one of its subtopics', and from all.
func topical(r *rand.Rand, topic int) string {
	subtopic := r.IntN(subtopics)
	var text strings.Builder
	for range 3 {
		text.WriteString("Here")
		for range 4 {
			fmt.Fprintf(&text, " topic%dx%d sub%dx%dx%d any%d", topic, r.IntN(30), topic, subtopic, r.IntN(20), r.IntN(300))
		}
		text.WriteString(". ")
	}
	return text.String()
}

func topicalName(i int) string { return fmt.Sprintf("%d/%d.txt", i%topics, i) }

func topicalWorld(t *testing.T, documents int) (*world, *rand.Rand) {
	w, r := newWorld(t), rand.New(rand.NewPCG(1, 2))
	for i := range documents {
		w.write(topicalName(i), topical(r, i%topics))
	}
	w.index()
	return w, r
}

func (w *world) tryThemes(options relata.ThemeOptions, in ...string) (relata.Outline, error) {
	return with(w, func(s *relata.Workspace) (relata.Outline, error) { return s.In(in...).Themes(w.Context(), options) })
}

func (w *world) themes(options relata.ThemeOptions, in ...string) relata.Outline {
	w.Helper()
	outline, err := w.tryThemes(options, in...)
	w.must(err)
	return outline
}

// quotesHold requires every theme to have a summary whose quotes are their files' own bytes.
func (w *world) quotesHold(outline relata.Outline) {
	w.Helper()
	for _, theme := range outline.Themes {
		for _, e := range theme.Summary[0].Evidence {
			text, err := os.ReadFile(w.path(string(e.Document)))
			w.must(err)
			w.equal("the quote of theme "+theme.ID, e.Quote, string(text[e.Start:e.End]))
		}
	}
}

func TestThemesNeedNoModelAndDoNotDependOnArrival(t *testing.T) {
	w, _ := topicalWorld(t, 120)
	w.config.Model = config.Model{}
	outline := w.themes(relata.ThemeOptions{})
	passages, below := 0, 0
	for _, theme := range outline.Themes {
		if theme.Level > 1 {
			below++
			continue
		}
		passages += theme.Passages
		for _, example := range theme.Examples {
			w.equal("the topic of "+string(example), example[0], theme.Examples[0][0])
		}
	}
	w.equal("passages, a second level", []any{passages, below > 0}, []any{120, true})

	other := w.fresh()
	for _, path := range []string{"0", "5", "3", ""} {
		get(other, func(s *relata.Workspace) (relata.Report, error) {
			return s.Ingest(w.Context(), []string{w.path(path)}, relata.RunOptions{IndexOnly: true})
		})
	}
	for i, theme := range other.themes(relata.ThemeOptions{}).Themes {
		want := outline.Themes[i]
		w.equal("theme "+want.ID, []any{theme.ID, theme.Terms, theme.Passages}, []any{want.ID, want.Terms, want.Passages})
	}
}

func TestSummariesAreEstimatedCappedCountedAndKept(t *testing.T) {
	w, _ := topicalWorld(t, 60)
	estimate := w.themes(relata.ThemeOptions{DryRun: true})
	all := len(estimate.Themes)
	w.equal("calls estimated and made", []int{estimate.Usage.Calls, len(w.calls())}, []int{all, 0})

	const budget = 6000
	first, err := w.tryThemes(relata.ThemeOptions{MaxTokens: budget})
	w.fails(err, relata.ErrIncomplete, "budget")
	w.equal("some, within the cap", first.Written > 0 && first.Usage.InputTokens+first.Usage.OutputTokens <= budget, true)
	rest := w.themes(relata.ThemeOptions{})
	w.equal("kept, written", []int{rest.Kept, rest.Written}, []int{first.Written, all - first.Written})
	w.equal("calls counted and made", []int{w.status().Usage.Calls, len(w.calls())}, []int{all, all})

	w.must(os.Rename(w.path("0"), w.path("moved")))
	w.index()
	again := w.themes(relata.ThemeOptions{})
	w.equal("calls after a move", again.Usage.Calls, 0)
	w.quotesHold(again)

	for _, theme := range w.themes(relata.ThemeOptions{}, "1").Themes {
		w.holds(string(theme.Summary[0].Evidence[0].Document), "1/")
	}
}

func TestASummaryKeepsOnlyWhatItsCitationsBearOut(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "The mill burnt in 1950.")
	w.index()
	const unfounded = `{"text":"The mill burnt.","sources":[7]},{"text":"The mill burnt in 1960.","sources":[1]},` +
		`{"text":"The mill burnt.","sources":[]},{"text":"Prices rose.","sources":[1]}`
	w.intercept(func(_ call, rw http.ResponseWriter) bool { return reply(rw, `{"points":[`+unfounded+`]}`, "stop") })
	outline, err := w.tryThemes(relata.ThemeOptions{})
	w.fails(err, nil, "did not pass the checks")
	w.equal("missing, calls counted", []int{outline.Missing, w.status().Usage.Calls}, []int{1, 2})

	w.intercept(func(_ call, rw http.ResponseWriter) bool {
		return reply(rw, `{"title":"Fire","points":[`+unfounded+`,{"text":"A mill was lost in 1950.","sources":[1]}]}`, "stop")
	})
	theme := w.themes(relata.ThemeOptions{}).Themes[0]
	w.equal("the summary", []any{theme.Title, len(theme.Summary), theme.Summary[0].Text}, []any{"Fire", 1, "A mill was lost in 1950."})
}

func TestAnEditOfOneDocumentIn500RewritesAtMostATenthOfTheSummaries(t *testing.T) {
	w, r := topicalWorld(t, 500)
	outline := w.themes(relata.ThemeOptions{})
	for edit := range 3 {
		// The hardest edit is of a document that a top summary quotes, which moves to another topic.
		w.write(string(outline.Themes[0].Summary[0].Evidence[0].Document), topical(r, edit+1))
		w.index()
		outline = w.themes(relata.ThemeOptions{})
		if outline.Written == 0 || 10*outline.Written > len(outline.Themes) {
			t.Errorf("edit %d wrote %d of %d summaries again", edit, outline.Written, len(outline.Themes))
		}
		w.quotesHold(outline)
	}
}

func TestAQuestionAboutTheWholeCorpusConsultsTheThemes(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "Floods threaten the mill.")
	w.write("b.txt", "Floods closed the mill road.")
	w.index()
	w.intercept(func(c call, rw http.ResponseWriter) bool {
		switch {
		case strings.Contains(c.body, "Sample:"):
			return false
		case strings.Contains(c.body, "Themes of the whole corpus"):
			return reply(rw, `{"action":"answer","answer":["Floods"],"sentences":[{"text":"Floods are.","sources":[1]}]}`, "stop")
		}
		return reply(rw, `{"action":"themes"}`, "stop")
	})
	for _, calls := range []int{3, 2} {
		before := w.status().Usage.Calls
		_, err := with(w, func(s *relata.Workspace) (any, error) {
			answer, err := s.Ask(w.Context(), "What are the main risks?", relata.AskOptions{})
			w.must(err)
			w.holds(answer.Evidence[0].Quote, "Floods")
			w.equal("calls, and those counted", []int{answer.Usage.Calls, w.status().Usage.Calls - before}, []int{calls, calls})
			return nil, nil
		})
		w.must(err)
	}
}
