package main

import (
	"fmt"
	"strings"
)

// html sets the document for Chromium. A browser has no footnotes, so the notes follow their paragraph.
func (d document) html() string {
	var page strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&page, format, args...) }
	add(`<!doctype html><meta charset=utf-8><html lang=%s dir=%s><style>
@page { size: A4; margin: 22mm;
  @top-center { content: "%s"; font: 8pt "%s" } @bottom-center { content: counter(page) } }
body { margin: 0; font: %gpt/%g "%[4]s" }
main { columns: %[7]d; column-gap: %gpt }
p { text-align: %s; %s }
small { display: block; margin: 4pt 0; font-size: 80%% }
table { border-collapse: collapse; margin: 10pt 0; width: 100%% }
th { text-align: start } .amount { text-align: end }
.r1 tr { border-bottom: 0.5pt solid } .r2 td, .r2 th { border: 0.5pt solid }
</style><h1>%[3]s</h1><main>`, d.language, choose(d.language == "ar", "rtl", "ltr"), d.title, d.font, d.size, d.leading,
		d.columns, d.gap, choose(d.justified, "justify", "start"),
		choose(d.indented, "margin: 0; text-indent: 1.5em", ""))
	notes := 0
	for i, b := range d.blocks {
		switch space := languages[d.language].space; {
		case b.heading != "":
			add("<h3>%s</h3>", b.heading)
		case b.note != "":
			notes++
			add("<p>%s<sup>%d</sup>%s%s</p><small><sup>%[2]d</sup> %[5]s</small>",
				b.sentences[0], notes, space, strings.Join(b.sentences[1:], space), b.note)
		case b.rows == nil:
			add("<p>%s</p>", strings.Join(b.sentences, space))
		default:
			add(`<table class=r%d style="%s">`, b.rules, choose(b.wide, "column-span: all", ""))
			for r, row := range b.rows {
				add("%s<tr>", choose(r == 0, "<thead>", choose(r == 1, "<tbody>", "")))
				for c, cell := range row {
					add(`<%s class="%s" style="padding: %gpt 6pt; vertical-align: %s">%s`, choose(r == 0, "th", "td"),
						choose(b.isAmount(c), "amount", ""), b.padding+1, choose(i%2 == 0, "top", "middle"), cell)
				}
			}
			add("</table>")
		}
	}
	return page.String()
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
