package value_test

import (
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/value"
)

func spelt(v graph.Value) string {
	if v.Number == nil {
		return ""
	}
	return value.Amount(v)
}

func TestBoundsRangesAndTrailingWordsKeepTheirNumber(t *testing.T) {
	for want, list := range map[string]string{
		"at most 640000 EUR":                "up to €640,000|no more than €640k|€640,000 or less|a maximum of EUR 640,000|不超过64万欧元",
		"more than 500":                     "over 500|more than five hundred|>500",
		"at least 500 staff":                "at least 500 staff|500 staff or more",
		"about 14 hours":                    "about fourteen hours|roughly 14 hours|~14 hours",
		"between 5000000 and 10000000 USD":  "$5-10 million|between $5 million and $10 million|$5m to $10m|between 5 and 10 million dollars",
		"between 500000 and 2000000 USD":    "$500,000 to $2 million",
		"between 3 and 4.5 %":               "3–4.5%|3% to 4.5%",
		"between 5 and 10 m":                "5-10 m",
		"0.5 USD per share":                 "$0.50 per share",
		"58000000 GBP in cash":              "£58 million in cash",
		"60000 USD signing payment":         "$60,000 signing payment",
		"45 % of base salary":               "45% of base salary",
		"14 % of revenue in 2024":           "14% of revenue in 2024",
		"9 months of pay":                   "nine months of pay",
		"25 days a year":                    "twenty-five days a year",
		"at most 27500 USD of moving costs": "up to $27,500 of moving costs",
		"18 month":                          "eighteen-month",
		"": "one-time|two-way|one week in four|$5 million plus interest|$5 mil|2 out of 3|1990-1995|from $5 to $9|5 and 10|" +
			"88 Larkspur Court|3 June|€5 USD|less than two and a half years|10-5 kg|24-117|over|up to",
	} {
		for words := range strings.SplitSeq(list, "|") {
			if v := value.Guess(words); spelt(v) != want || v.Text != words {
				t.Errorf("%q: got %q, want %q", words, spelt(v), want)
			}
		}
	}
}

func TestAmountsAreTheSameOnlyWithOneBoundAndBasis(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"up to $5m", "at most $5,000,000"}: true, {"$5 a year", "$5 annually"}: true, {"$5/month", "$5 per month"}: true,
		{"up to $5m", "$5m"}: false, {"$5 a year", "$5 a month"}: false, {"$5m in cash", "$5m in stock"}: false,
		{"$5-6m", "$5-7m"}: false,
	} {
		if got := value.Same(value.Guess(pair[0]), value.Guess(pair[1])); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}

func TestARestatedAmountNeedsItsNumbersInTheWords(t *testing.T) {
	for _, c := range [][3]string{
		{"höchstens 2,5 Mio. €", "at most 2500000 EUR", "at most 2500000 EUR"},
		{"entre 5 et 7 millions d'euros", "between €5 million and €7 million", "between 5000000 and 7000000 EUR"},
		{"800 units vesting in four years", "800 units", "800 units"},
		{"höchstens 2,5 Mio. €", "at most 3000000 EUR", ""},
		{"höchstens 2,5 Mio. €", "at most $2.5 million", ""},
		{"often", "10", ""},
	} {
		if v, ok := value.Restated(c[0], c[1]); ok != (c[2] != "") || ok && (spelt(v) != c[2] || !v.Inferred) {
			t.Errorf("%q as %q: got %q, %v", c[0], c[1], spelt(v), ok)
		}
	}
}
