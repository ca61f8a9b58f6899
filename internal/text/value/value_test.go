package value_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/value"
)

// normal shows what Parse made of the words, which is "" if it kept only them.
func normal(t *testing.T, kind graph.Kind, words string) string {
	t.Helper()
	v := value.Parse(kind, words)
	if v.Kind != kind || v.Text != words {
		t.Fatalf("Parse(%s, %q) lost the words or the kind: %+v", kind, words, v)
	}
	if v.Number == nil {
		return v.Date + v.Unit
	}
	return strings.TrimSpace(strconv.FormatFloat(*v.Number, 'f', -1, 64) + " " + v.Unit)
}

// spellings gives, for each normal form, the ways of writing it.
var spellings = map[graph.Kind]map[string]string{
	graph.Date: {
		"1920-08-20": "August 20 , 1920|August 20, 1920|20 August 1920|the 20th of August, 1920|Aug. 20th 1920|20-Aug-1920|" +
			"on Friday, 20 August 1920|1920-08-20|1920/8/20|1920 - 08 - 20|20.08.1920|8/20/1920|1920年8月20日|" +
			"１９２０年８月２０日|一九二〇年八月二十日|大正9年8月20日|民国九年八月二十日|1920 年 8 月 20 号|August\u00a020, 1920",
		"2005-09":    "September 2005|Sept. 2005|2005.09|2005-09|09/2005|2005年9月|平成17年9月",
		"2019":       "2019|in 2019|2019年|令和元年|二零一九年|2019.",
		"0476":       "AD 476|476 CE|公元476年",
		"2024-02-02": "02/02/2024",
		"2024-02-29": "29 Feb 2024|2024-02-29T23:30:00-05:00|2024-02-29 10:30|2024-02-29T10:30:00.5Z|am 29. Februar 2024|" +
			"29 février 2024|29 de febrero de 2024|29 lutego 2024 r.|29 февраля 2024 года",
		"": "01/02/2024|1.2.2024|1/13/24|29 February 2023|2024-13|2024-00|2024-01-00|1990s|1990-1995|2010-11|2010–12|" +
			"before 1999|c. 1999|spring 1999|March 14|11月8日|98年|两千年|44 BC|公元前221年|0000|Smarch 2020|" +
			"14-15 March 2020|1999年底|明治3年2月1日|",
	},
	graph.Number: {
		"2500000":    "2.5 million|2,500,000|2 500 000|25,00,000|25 lakh|250万|二百五十万|2.5e6|2.5百万|２５０万",
		"350000000":  "3.5亿|3億5000万|三亿五千万|350 million|0.35bn",
		"1100000":    "1.1 million|110万",
		"103400000":  "1.034亿",
		"25":         "25|twenty-five|Twenty five|二十五|+25|25.0",
		"200000":     "two hundred thousand",
		"105":        "一百零五",
		"12":         "十二|twelve|one dozen",
		"0":          "0|-0|zero|零",
		"0.125":      "0.125|.125",
		"-4 °C":      "-4 °C|−4°C|minus 4 °C",
		"12.5 %":     "12.5%|12.5 %",
		"2240 米":     "2,240米",
		"5 千米":       "5千米|五千米",
		"6344 平方千米":  "6344平方千米",
		"30000 人":    "3万人",
		"5 MW":       "5 MW",
		"5 mW":       "5mW",
		"40 km²":     "40 km²",
		"17 volume":  "17-volume",
		"1200 staff": "1,200 staff",
		"": "1.234|1.234,5|1,5|1,23,4|over 500|500+|500 or more|about 40|5-10|5 to 10|five to ten|50余亩|500多人|500人以上|约500|" +
			"十几|三四百|一万五|3万5|3兆|5m|10²|1/2|1½|007|3rd|1990s|NaN|Inf|1e999|0x10|9007199254740993|two hundred five|" +
			"two thirds|三分之一|三点五|万|5 Bio|12 34|500-|",
	},
	graph.Money: {
		"2500000 USD": "$2.5 million|$ 2.5 million|US$2.5m|USD 2,500,000|2.5 million dollars|2.5 million U.S. dollars|" +
			"250万美元|$2,500K|USD $2.5M|2.5m USD",
		"4000000 EUR":       "€4 million|4 Mio. Euro|4 Mio. €|4 millions d'euros|4 million euros|EUR 4m|4,000,000 €|four million euros|400万欧元",
		"128863000 CNY":     "人民币12886.30万元|12886.3万元人民币|RMB 128,863,000|¥128,863,000元",
		"120000000 JPY":     "1億2000万円|120 million yen|JPY 120m|¥120,000,000 JPY",
		"1500000000000 JPY": "1兆5000億円",
		"5 CAD":             "CA$5|$5 CAD|5 Canadian dollars",
		"500 TWD":           "新台幣500元",
		"-20.5 GBP":         "-£20.50|£-20.50",
		"900 SEK":           "SEK 900|900 SEK",
		"600000000":         "6亿",
		"":                  "¥500|€1.234|€5 USD|$5-10 million|over $500|$5 a share|500 pesos|500 all|ABC 5|500多万元|$|free",
	},
	graph.Text: {"": "1999|500"},
}

func TestSpellingsGiveTheirNormalFormOrOnlyText(t *testing.T) {
	for kind, forms := range spellings {
		for want, list := range forms {
			for words := range strings.SplitSeq(list, "|") {
				if got := normal(t, kind, words); got != want {
					t.Errorf("%s %q: got %q, want %q", kind, words, got, want)
				}
			}
		}
	}
}

func TestRandomDatesAndNumbersReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		day := time.Date(1200+random.IntN(1000), 1, random.IntN(366), 0, 0, 0, 0, time.UTC)
		for _, layout := range []string{time.DateOnly, "Monday, January 2, 2006", "2 Jan 2006", "2006年1月2日"} {
			if got := normal(t, graph.Date, day.Format(layout)); got != day.Format(time.DateOnly) {
				t.Errorf("%s read as %q", day.Format(layout), got)
			}
		}
		n := 1e8 + random.Int64N(1e11)
		for _, words := range []string{
			fmt.Sprintf("%d.%06d million", n/1e6, n%1e6), fmt.Sprintf("%d.%08d亿", n/1e8, n%1e8),
		} {
			if got := normal(t, graph.Number, words); got != strconv.FormatInt(n, 10) {
				t.Errorf("%s read as %q", words, got)
			}
		}
	}
}

func TestAFileSettlesItsNotation(t *testing.T) {
	const german = "Die Firma wurde verkauft und hat "
	for _, c := range []struct {
		text  string
		kind  graph.Kind
		words string
		want  string // nothing stands for a doubt
	}{
		{"Until 25/01/2022, from ", graph.Date, "02/11/2020", "2020-11-02"},
		{"Until 01/25/2022, from ", graph.Date, "02/11/2020", "2020-02-11"},
		{"On 01/25/2022, 25/01/2022 and ", graph.Date, "02/11/2020", ""},
		{"It was sold to Jan van der Berg in the town of Die on ", graph.Date, "02/11/2020", ""},
		{german, graph.Date, "02.11.2020", "2020-11-02"},
		{"La empresa fue vendida por su dueño el ", graph.Date, "02/11/2020", "2020-11-02"},
		{"La empresa fue vendida por su dueño en ", graph.Money, "$1,500", "1500 USD"},
		{german, graph.Money, "2,5 Mio. Euro", "2500000 EUR"},
		{german + "nach 7.2 ", graph.Money, "1.500,- €", "1500 EUR"},
		{german, graph.Number, "1,250 kg", "1.25 kg"},
		{german + "CHF 12.50 und ", graph.Number, "1.250 kg", "1.25 kg"},
		{"La société a été vendue pour ", graph.Money, "1 234,56 €", "1234.56 EUR"},
		{"It paid €1.234,56 and then ", graph.Money, "€1.500", "1500 EUR"},
		{"It paid the sum of ", graph.Money, "€1.500", ""},
		{"See notes 1,2 and 3,4 for the ", graph.Money, "$1,500", "1500 USD"},
	} {
		var survey value.Survey
		survey.AddText(c.text + c.words + ".")
		v := survey.Notation().Parse(c.kind, c.words)
		got := v.Date
		if v.Number != nil {
			got = strconv.FormatFloat(*v.Number, 'f', -1, 64) + " " + v.Unit
		}
		if doubts := survey.Doubts(); got != c.want || (len(doubts) > 0) != (c.want == "") {
			t.Errorf("%s%s: got %q, want %q; doubts: %q", c.text, c.words, got, c.want, doubts)
		}
	}
}

func TestKindsAreNamedInAnyCase(t *testing.T) {
	for name, want := range map[string]graph.Kind{"Date": graph.Date, "NUMBER": graph.Number, "money": graph.Money,
		"Text": graph.Text, "Person": "", "": ""} {
		if got, ok := value.KindOf(name); got != want || ok != (want != "") {
			t.Errorf("KindOf(%q) = %q, %v", name, got, ok)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, forms := range spellings {
		for _, list := range forms {
			for words := range strings.SplitSeq(list, "|") {
				f.Add(words)
			}
		}
	}
	f.Fuzz(func(t *testing.T, words string) {
		for _, kind := range []graph.Kind{graph.Date, graph.Number, graph.Money} {
			got := normal(t, kind, words)
			if _, err := json.Marshal(value.Read(kind, words)); err != nil {
				t.Fatalf("%s %q cannot be stored: %v", kind, words, err)
			}
			if kind == graph.Date && got != "" {
				if _, err := time.Parse(time.DateOnly[:len(got)], got); err != nil {
					t.Fatalf("%q gave the date %q: %v", words, got, err)
				}
			}
		}
	})
}
