package value_test

import (
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/value"
)

func TestReckon(t *testing.T) {
	const friday = "2024-05-31"
	for _, c := range []struct {
		words, document string
		tense           value.Tense
		want            string
		inferred        bool
	}{
		{"Q3 2023", "", value.Past, "2023-07/2023-09", false},
		{"the second half of 2021", "", value.Past, "2021-07/2021-12", false},
		{"fourth quarter of 2021", "", value.Past, "2021-10/2021-12", false},
		{"2019–21", "", value.Past, "2019/2021", false},
		{"Year Ended June 30, 2023", "", value.Past, "2022-07-01/2023-06-30", false},
		{"three months ended 31 March 2024", "", value.Past, "2024-01-01/2024-03-31", false},
		{"3 June", friday, value.Future, "2024-06-03/", true},
		{"12 December", friday, value.Past, "2023-12-12/", true},
		{"December", friday, value.Future, "2024-12/", true},
		{"3. März", friday, value.Past, "2024-03-03/", true},
		{"next Tuesday", friday, value.Either, "2024-06-04/", true},
		{"last Friday", friday, value.Either, "2024-05-24/", true},
		{"on Monday", friday, value.Past, "2024-05-27/", true},
		{"yesterday", friday, value.Past, "2024-05-30/", true},
		{"last week", friday, value.Past, "2024-05-20/2024-05-26", true},
		{"last October", friday, value.Past, "2023-10/", true},
		{"March next year", friday, value.Future, "2025-03/", true},
		{"two years ago", friday, value.Past, "2022/", true},
		{"last year", "2024", value.Past, "2023/", true},
		{"next Tuesday", "2024-05", value.Future, "/", false},
		{"3 June", "", value.Past, "/", false},
		{"Monday", friday, value.Either, "/", false},
		{"H3 2023", friday, value.Past, "/", false},
		{"soon", friday, value.Future, "/", false},
	} {
		v := value.Reckon(value.Parse(graph.Date, c.words), c.document, c.tense)
		if got := v.Date + "/" + v.End; got != c.want || v.Inferred != c.inferred || v.Text != c.words {
			t.Errorf("%q in a document of %q gave %+v, want %s", c.words, c.document, v, c.want)
		}
	}
}

func TestScale(t *testing.T) {
	for words, want := range map[string]struct {
		factor int64
		code   string
	}{
		"in millions": {1e6, ""}, "£'000": {1e3, "GBP"}, "€m": {1e6, "EUR"}, "in Mio. EUR": {1e6, "EUR"},
		"In thousands of pounds": {1e3, "GBP"}, "万元": {1e4, "CNY"}, "unaudited": {1, ""},
	} {
		if factor, code := value.Scale(words); factor != want.factor || code != want.code {
			t.Errorf("%q gave %d %q", words, factor, code)
		}
	}
}
