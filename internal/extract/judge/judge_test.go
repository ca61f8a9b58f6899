package judge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/extract"
)

func TestJudgeAsksAboutAHundredPairsACall(t *testing.T) {
	server := standin.New(nil)
	server.Same = func(a, b string) bool { return strings.HasPrefix(b, a) }
	var pairs [][2]graph.Mention
	var want []bool
	for i := range 150 {
		pairs = append(pairs, [2]graph.Mention{{Name: fmt.Sprint("Mill ", i%3)}, {Name: "Mill 1 \"Ltd\"\n[1] x"}})
		want = append(want, i%3 == 1)
	}
	same, usage, err := newExtractor(t, extract.Options{Model: connect(t, server)}).Judge(t.Context(), pairs)
	if err != nil || !slices.Equal(same, want) || usage.Calls != 2 {
		t.Errorf("same %v, usage %+v, error %v", same, usage, err)
	}
}

func TestDoubtMeansDifferent(t *testing.T) {
	m := saying("{}", `{"verdicts":[{"pair":2,"answer":"Same"},{"pair":3,"answer":"maybe"},{"pair":9,"answer":"same"},
		{"pair":4,"answer":"different"},{"pair":4,"answer":"same"}]}`)
	same, usage, err := newExtractor(t, extract.Options{Model: m}).Judge(t.Context(), make([][2]graph.Mention, 4))
	if err != nil || !slices.Equal(same, []bool{true, false, false, false}) || usage.WastedTokens != 110 {
		t.Errorf("same %v, usage %+v, error %v", same, usage, err)
	}
}

func TestAJudgeThatJoinsPlainlyDifferentNamesIsNotBelieved(t *testing.T) {
	for _, control := range []int{1, 3} {
		m := saying(fmt.Sprintf(`{"verdicts":[{"pair":2,"answer":"same"},{"pair":%d,"answer":"same"}]}`, control))
		same, _, err := newExtractor(t, extract.Options{Model: m}).Judge(t.Context(), make([][2]graph.Mention, 1))
		if err != nil || !slices.Equal(same, []bool{false}) {
			t.Errorf("same %v, error %v", same, err)
		}
	}
}

func TestAFailedJudgementIsNoVerdict(t *testing.T) {
	e := newExtractor(t, extract.Options{Model: saying(`{"verdicts":[]}`)})
	if same, usage, err := e.Judge(t.Context(), make([][2]graph.Mention, 2)); err == nil || usage.WastedTokens == 0 {
		t.Errorf("same %v, usage %+v, error %v", same, usage, err)
	}
}
