package figure_test

import (
	"testing"

	"github.com/relata/relata/internal/ask/figure"
)

func TestAFigureIsFoundInAnyNotationAndNoOtherIs(t *testing.T) {
	for _, c := range []struct {
		source        string
		found, absent []string
	}{
		{"It raised €2.4m.", []string{"€2,400,000", "EUR 2.4 million", "2.4"}, []string{"€2m", "€2.4bn", "$2.4m", "24"}},
		{"Sales were $48.2 million.", []string{"about $48 million", "48200000"}, []string{"$50 million", "$48.3m"}},
		{"(in millions)\n| Sales | 211,915 |", []string{"$211.9 billion", "211915"}, []string{"$211.8 billion", "915"}},
		{"It has 2 dogs.", []string{"two", "one of its 2 dogs in Q4"}, []string{"2 million", "three", "two million"}},
		{"Es kostet 1.234,50 Euro.", []string{"1234.5", "€1,234.50"}, []string{"1.2", "50"}},
		{"It cost 1 200 000 francs.", []string{"1.2 million", "1 200 000"}, []string{"1.3 million"}},
		{"A term of twenty-five years.", []string{"25 years"}, []string{"20", "5"}},
		{"营收三千五百万元，员工1.2万人", []string{"35 million", "12,000", "1.2万"}, []string{"3.5万"}},
		{
			"Signed on October 22, 2024, and due 3 June 2025.",
			[]string{"2024-10-22", "22 October", "October 2024", "in 2025", "22nd of October 2024"},
			[]string{"22 June 2025", "23 October 2024", "October 2025", "2023"},
		},
		{"Minutes, 2024. We meet from 3 to 5 June.", []string{"3 June 2024", "June 5"}, []string{"5 June 2023", "4 June"}},
		{"Am 3. März 2020", []string{"3 March 2020"}, []string{"4 March 2020"}},
		{"Acme,2024-03-05,1200,14", []string{"5 March 2024", "1,200", "14"}, []string{"1300"}},
		{"Acme,1200,350,paid", []string{"1200", "350"}, []string{"1300"}},
		{"See clause 7.2.1 of FY2024.", []string{"clause 7.2.1", "2024"}, []string{"clause 7.3.1"}},
	} {
		var sources figure.Sources
		sources.Add(c.source)
		for _, text := range c.found {
			if missing := sources.Lacks(text); missing != nil {
				t.Errorf("%q lacks %q of %q", c.source, missing, text)
			}
		}
		for _, text := range c.absent {
			if sources.Lacks(text) == nil {
				t.Errorf("%q has %q", c.source, text)
			}
		}
	}
}

func TestAComputedNumberMayBeRounded(t *testing.T) {
	var sources figure.Sources
	sources.AddComputed("7.5609756097561")
	if sources.Lacks("8%, 7.6% or $7.56 million") != nil || sources.Lacks("7.5%") == nil {
		t.Error("rounded wrongly")
	}
}

func TestFiguresAreOrdered(t *testing.T) {
	for pair, want := range map[[2]string]int{
		{"€2m", "€500,000"}: 1, {"12 March 1987", "1987"}: 0, {"May 1999", "1999-06-01"}: -1, {"120 staff", "120"}: 0,
	} {
		if got, ordered := figure.Compare(pair[0], pair[1]); got != want || !ordered {
			t.Errorf("%q: %d, %v", pair, got, ordered)
		}
	}
	if _, ordered := figure.Compare("€2m", "$1m"); ordered {
		t.Error("currencies were compared")
	}
}

func FuzzATextHasItsOwnFigures(f *testing.F) {
	f.Add("On 3 June 2024, €1,200.5m and twenty-five; 1.2.3 三万 1 200")
	f.Fuzz(func(t *testing.T, text string) {
		var sources figure.Sources
		sources.Add(text)
		if missing := sources.Lacks(text); missing != nil && len(text) < 300 {
			t.Errorf("lacks %q", missing)
		}
		figure.Compare(text, "May 1999")
	})
}
