package sentence_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/relata/relata/internal/text/sentence"
)

// Each case marks the ends of its sentences with "¦".
var cases = map[string]string{
	"blank":            " \n\n",
	"plain":            "Ilse runs Orlo.¦ Does Piet?¦ No!¦",
	"hard wraps":       "Dr. J. K.\nRoth joined Orlo\nInc. in\n1999.¦ She was\n42.¦ Then she left.¦",
	"company suffix":   "Ilse runs Orlo Ltd.¦ Piet met Tarn Inc. Chairman Ana Roth.¦",
	"acronyms":         "The U.S. Army left the U.K.¦ It cost 3.5 million, e.g. Velm's share.¦",
	"numbers":          "See No. 5 of Jan. 3.¦ She said no.¦ Piet agreed.¦",
	"names with marks": "Yahoo! bought orlo.com.¦ Tarn did not.¦",
	"quotes":           `He said "Go."¦ "Why?" she asked.[3]¦ (Nobody knew.)¦`,
	"pre-tokenised":    `Booth , an actor .¦ He said " go . "¦ we left the U.S. .¦ Dr . Roth stayed .¦`,
	"no capitals":      "ilse runs orlo.¦ piet runs tarn.¦",
	"Chinese":          "茶厂开门。¦《青岚》出版了！¦他说：“好。”¦“走吧。”¦",
	"Japanese":         "「行こう。」と彼は言った。¦円周率は３．１４です。¦",
	"German ordinals": "Die Orlo GmbH wurde am 3. Juni 1998 in Velm gegründet.¦ Die Tarn AG zahlte am 12. Mai 2020 " +
		"ca. 5 Mio. Euro bzw. 4 Mio. Pfund für das 2. Werk an die Brenna KG.¦ Ilse Roth leitet den 1. FC Velm.¦",
	"more ordinals": "Velm, 3. April 1998.¦ Vom 1. bis 4. Tag kam sie am\n1. Werktag.¦ Es waren 12.¦ Er kam am 3.¦ " +
		"Die Firma entstand 3. 6. 1998 im XX. Jahrhundert.¦ He scored 3.¦ April was worse.¦",
	"other abbreviations": "Es kostete 5 Mio.¦ Die Fa. Orlo zahlt gem. Abs. 2 an Dipl.-Ing. Roth.¦ " +
		"La Sra. Ruiz y el Sr. Gil viven en Avda. Sol.¦ Firma przy ul. Długiej ma m.in. Orlo.¦ " +
		"Завод им. Орлова стоит 5 млн. Евро.¦ He moved to CA.¦ Piet stayed.¦",
	"bullets":     "Owners¦\n· Ilse Roth¦\n· Piet Maas¦ · a trust¦\n\nOrlo is in Velm¦ · Tarn gives 5 N · M to 约翰 · 史密斯¦",
	"list labels": "a. The mill pays.¦\n\niv. The firm pays.¦",
	"note marks":  "Orlo [1] pays. [2,3]¦ Tarn does not.¦",
	"Markdown":    "# Dr. Roth¦\nText¦\n\nMore¦\n- one¦\n- two\n  wrapped¦\n1. First¦\n2. Second.¦ Third¦",
	"table":       "Staff¦\n| Name | Note |¦\n|---|---|¦\n| Ilse | Runs Orlo. Lives in Velm. |¦\nEnd¦",
}

func sentences(text string) []string {
	var all []string
	for _, s := range sentence.Split(text) {
		all = append(all, text[s.Start:s.End])
	}
	return all
}

func TestSplit(t *testing.T) {
	for name, marked := range cases {
		var want []string
		for part := range strings.SplitSeq(marked, "¦") {
			if part = strings.TrimSpace(part); part != "" {
				want = append(want, part)
			}
		}
		if got := sentences(strings.ReplaceAll(marked, "¦", "")); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestEndlessSentenceIsCutBetweenWords(t *testing.T) {
	text := strings.Repeat("orlo mills ", 5000)
	checkSpans(t, text)
	checkSpans(t, strings.Repeat("茶厂开门", 5000))
	for _, s := range sentences(text) {
		if !strings.HasSuffix(s, "orlo") && !strings.HasSuffix(s, "mills") {
			t.Fatalf("cut inside a word: %q", s)
		}
	}
}

func checkSpans(t *testing.T, text string) {
	t.Helper()
	at := 0
	for _, s := range sentence.Split(text) {
		part := text[s.Start:s.End]
		if s.Start < at || strings.TrimSpace(text[at:s.Start]) != "" {
			t.Fatalf("span %v overlaps or leaves out text after %d", s, at)
		}
		if part == "" || len(part) > 1000 || part != strings.TrimSpace(part) || !utf8.ValidString(part) {
			t.Fatalf("bad sentence %q", part)
		}
		at = s.End
	}
	if strings.TrimSpace(text[at:]) != "" {
		t.Fatalf("left out %q", text[at:])
	}
}

func FuzzSplit(f *testing.F) {
	for _, marked := range cases {
		f.Add(strings.ReplaceAll(marked, "¦", ""))
	}
	f.Fuzz(func(t *testing.T, text string) { checkSpans(t, strings.ToValidUTF8(text, "")) })
}

func BenchmarkSplit(b *testing.B) {
	text := strings.Repeat("Dr. Roth joined Orlo Mills in 1999, and moved to Velm a year later. ", 60)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		sentence.Split(text)
	}
}
