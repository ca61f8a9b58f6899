package layout_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/relata/relata/ingest/internal/read/layout"
)

var vocabulary = []string{
	"the", "mill", "Orlo", "said.", "long-", "-", "12", "1.", "€", "•", "Name:", "(", ")", " ", "\u0301", "☐", "\u00ad",
	"شركة", "،", "公司", "。", ".", "keep",
}

// pages turns each four bytes into a glyph, a rule or a new page. Most glyphs follow the one before, as text does.
func pages(data []byte) (all []layout.Page, kept int) {
	page := layout.Page{Width: 600, Height: 800}
	x, y := 50.0, 120.0
	for ; len(data) >= 4; data = data[4:] {
		kind, a, b := data[0], float64(data[2]), float64(data[3])
		g := layout.Glyph{Text: vocabulary[int(data[1])%len(vocabulary)], Size: 10, Kind: layout.Word}
		switch {
		case kind == 255:
			all, page, y = append(all, page), layout.Page{Width: 600, Height: 800}, 120
			continue
		case kind > 245:
			left, top := 50+100*float64(data[2]%5), 110+24*float64(data[3]%16)
			page.Rules = append(page.Rules, layout.Rect{Left: left, Top: top, Right: left + 300*float64(kind%2),
				Bottom: top + 120*float64(1-kind%2)})
			continue
		case kind == 245:
			page.Icons = append(page.Icons, layout.Icon{Rect: layout.Rect{Left: x, Top: y - 8, Right: x + 8,
				Bottom: y}, Hollow: true})
			continue
		case kind > 240:
			x, y, g.Size, g.Turn, g.Kind = 2*a, 100+2*b, 1+a/8, kind%4, layout.GlyphKind(data[3]%3)
		case kind > 200:
			x, y = 50+250*float64(data[2]%2), y+float64(6*(1+data[3]%4))
		case kind > 180:
			x = 50 + 100*float64(int(x)/100+1)
		case kind > 170:
			g.Size, g.Kind, g.Bold = 6, layout.Letter, true
		}
		g.X, g.Y, g.Width = x, y-(10-g.Size), 0.5*g.Size*float64(utf8.RuneCountInString(g.Text))
		g.Box = layout.Rect{Left: g.X, Top: g.Y - g.Size, Right: g.X + g.Width, Bottom: g.Y}
		if g.Text == "keep" {
			// These are numbered, and stay clear of the margins, so that none may rightly be dropped.
			if kept++; g.Turn != 0 || g.Y < 100 || g.Y > 700 {
				kept--
				continue
			}
			g.Text = marker(kept)
		}
		page.Glyphs, x = append(page.Glyphs, g), x+g.Width+3
	}
	return append(all, page), kept
}

func marker(n int) string { return "k" + string(rune(0xac00+n%10000)) + "k" }

// check asserts that no word is lost, and that places lie in their text.
func check(t *testing.T, data []byte) {
	drawn, kept := pages(data)
	var sheets []layout.Sheet
	for i, page := range drawn {
		sheets = append(sheets, layout.Prepare(i+1, page))
	}
	var all strings.Builder
	for _, block := range layout.Read(sheets, func(_, raised string) string { return " [" + raised + "]" }) {
		texts := []layout.Text{block.Text}
		for _, row := range block.Rows {
			if texts = append(texts, row...); len(row) != len(block.Rows[0]) {
				t.Fatalf("ragged table %v", block.Rows)
			}
		}
		for _, text := range texts {
			end := 0
			for _, w := range text.Words {
				if w.Start < end || w.End < w.Start || w.End > len(text.String) || w.Page < 1 || w.Page > len(drawn) ||
					!utf8.ValidString(text.String[w.Start:w.End]) {
					t.Fatalf("%+v in %q", w, text.String)
				}
				end = w.End
			}
			all.WriteString(text.String)
		}
	}
	for n := 1; n <= kept; n++ {
		if !strings.Contains(all.String(), marker(n)[1:4]) {
			t.Fatalf("word %d of %d is not in %q", n, kept, all.String())
		}
	}
}

func FuzzRead(f *testing.F) {
	for seed := range 200 {
		data := make([]byte, 16*seed)
		_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
		f.Add(data)
	}
	f.Fuzz(check)
}
