package occurrence_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/occurrence"
)

// account reads "on=2019 role=chair". A value that starts with a digit is a date, and A/B is a stretch.
func account(words string) (qualifiers []graph.Qualifier) {
	for pair := range strings.FieldsSeq(words) {
		name, text, _ := strings.Cut(pair, "=")
		v := graph.Value{Kind: graph.Text, Text: text}
		if text[0] <= '9' {
			v.Kind = graph.Date
			v.Date, v.End, _ = strings.Cut(text, "/")
		}
		qualifiers = append(qualifiers, graph.Qualifier{Name: name, Value: v})
	}
	return qualifiers
}

func TestAccountsThatAgreeShareAnOccurrence(t *testing.T) {
	for accounts, want := range map[string]string{
		"on=2021|on=2019":                              "[[1] [0]]",
		"on=2019|on=2019-03-14|for=rent":               "[[1 0 2]]",
		"on=2019|on=2019-03|on=2019-09":                "[[1] [2]]",
		"degree=BSc|degree=PhD":                        "[[0] [1]]",
		"from=2001|until=2018|from=2015|until=2004":    "[[0 3] [2 1]]",
		"from=2001 until=2004|on=2016":                 "[[0] [1]]",
		"period=2024|period=2024-10/2024-12":           "[[0] [1]]",
		"on=2024-03-01 for=rent|on=2024-03-01 for=let": "[[0 1]]",
		"on=2024-03-01 ref=A1|on=2024-03-01 ref=A2":    "[[0] [1]]",
	} {
		var all [][]graph.Qualifier
		for words := range strings.SplitSeq(accounts, "|") {
			all = append(all, account(words))
		}
		if got := fmt.Sprint(occurrence.Group(all, true)); got != want {
			t.Errorf("%s: got %s, want %s", accounts, got, want)
		}
	}
}

func TestAMissingEndIsUnknown(t *testing.T) {
	for _, c := range []struct {
		account, date string
		want          occurrence.Certainty
	}{
		{"on=1987", "2005", occurrence.No}, {"on=1987-05", "1987", occurrence.Yes},
		{"on=1987", "1987-05", occurrence.Possibly}, {"year=1987", "2005", occurrence.No},
		{"until=1995", "1800", occurrence.Possibly}, {"until=1995", "1995", occurrence.Yes},
		{"until=1995", "1996", occurrence.No}, {"from=2001", "2030", occurrence.Possibly},
		{"from=2001 until=2004", "2003-02", occurrence.Yes}, {"from=2001 until=2004", "2000", occurrence.No},
		{"period=2024-10/2024-12", "2024-11-05", occurrence.Yes}, {"period=2024-10/2024-12", "2024-09", occurrence.No},
		{"role=chair", "2000", occurrence.Possibly},
	} {
		if got := occurrence.At(account(c.account), graph.Value{Date: c.date}); got != c.want {
			t.Errorf("%s in %s: got %d, want %d", c.account, c.date, got, c.want)
		}
	}
}

func TestAnUndatedAccountTakesNoDateFromAnUnrelatedOne(t *testing.T) {
	for accounts, want := range map[string]string{
		"from=2012|role=trustee":                                               "[[1] [0]]",
		"from=2012 role=chair|role=chair":                                      "[[0 1]]",
		"from=2012 role=chair|role=trustee":                                    "[[1] [0]]",
		"role=chair stated=2019|role=chair stated=2021|role=clerk stated=2021": "[[0 1] [2]]",
		"site=Velm|role=trustee":                                               "[[0 1]]",
	} {
		var all [][]graph.Qualifier
		for words := range strings.SplitSeq(accounts, "|") {
			all = append(all, account(words))
		}
		if got := fmt.Sprint(occurrence.Group(all, false)); got != want {
			t.Errorf("%s: got %s, want %s", accounts, got, want)
		}
	}
}
