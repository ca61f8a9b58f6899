package read_test

import "fmt"

var savedPDFs = map[string]string{
	"columns.pdf": "Orlo Mills was set up beside the river by two weavers, and since last spring it has been run by " +
		"Ilse Roth, who came from the dye trade and still lives above the old gate house at the far end of the " +
		"loading " +
		"yard.\n\nTarn Paper had a much harder year, and after the flood its bank asked that it be sold to Brenna " +
		"Holdings, which has kept the name and about half of the people who used to work the night shift on the " +
		"rollers.",
	"form.pdf": "Supplier registration\n\nCompany: Orlo Mills Ltd\n\nDirector: Ilse Roth\n\nTown: Velm",
	"hyphen.pdf": "The looms were bought from the Dutch maker Brenna-Tarn Machines, and the firm hired a well known " +
		"manufacturer of dyes. Its director signed a contract with Li Xiaoming in March, and then a second one with " +
		"the firm e-Weave Ltd, which sells a long-term service plan.",
	"page-break.pdf": "Orlo Mills had a good year. In the autumn the board agreed to sell the dye works to Brenna " +
		"Holdings for a sum that was not made public.\n\n1 Figures are unaudited.",
	"rtl.pdf":         "تقع شركة النور في مدينة عمان منذ عام 1998.\n\nيدير سامي خالد شركة النور للنسيج.",
	"superscript.pdf": "Orlo Mills [1] employs 240 [2] people in Velm.",
	"table-gaps.pdf": "| Company | Buys from | Sells to |\n| Orlo Mills | Tarn Paper |  |\n| Brenna Glass |  | Tarn " +
		"Paper |",
	"table-order.pdf": "| Company | Town | Owner |\n| Orlo Mills | Velm | Ilse Roth |\n| Tarn Paper | Aske | Piet " +
		"Maas |\n" +
		"| Brenna Glass | Dorn | Ada Lund |",
}

func form(listed bool) string {
	field := func(y, width int, entries string) string {
		return fmt.Sprintf("<</Type/Annot/Subtype/Widget/T(%d)/Rect[200 %d %d %d]%s>>", y, y-3, 200+width, y+11,
			entries)
	}
	const fields = "[5 0 R 6 0 R 7 0 R 8 0 R 9 0 R]"
	catalog := "<</Type/Catalog/Pages 2 0 R>>"
	if listed {
		catalog = "<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields" + fields + ">>>>"
	}
	labels := lines(700, 11, "Company: ________________________________") + lines(670, 11, "Town:") +
		lines(640, 11, "Exports:") + lines(610, 11, "Imports:")
	return assemble("", catalog, "<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Annots"+fields+">>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(labels), labels),
		field(700, 150, "/FT/Tx/V(Orlo Mills)"),
		field(670, 150, "/FT/Ch/Ff 131072/V(2)/Opt[[(1)(Aske)][(2)(Velm)]]"),
		field(640, 14, "/FT/Btn/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>"),
		field(610, 14, "/FT/Btn/V/Off/AS/Off/AP<</N<</Yes 4 0 R>>>>"),
		field(580, 150, "/FT/Tx/V(unseen)/F 2"))
}

type drawnPDF struct {
	name  string
	pages []string
	want  string
}

func drawnPDFs() []drawnPDF {
	one := func(name, page, want string) drawnPDF { return drawnPDF{name, []string{page}, want} }
	const turned = "| Firm | Town |\n| Orlo | Velm |\n| Tarn | Aske |"
	firms := cells(500, 14, "Firm|Town", "Orlo|Velm", "Tarn|Aske")
	return []drawnPDF{
		one("powers and marks",
			"BT 72 700 Td /F 11 Tf (It holds 10) Tj /F 7 Tf 4 Ts (6) Tj /F 11 Tf 0 Ts ( bales in 40 m) Tj /F 7 Tf 4 "+
				"Ts (2) Tj "+
				"/F 11 Tf 0 Ts ( for $250) Tj /F 7 Tf 4 Ts (2) Tj /F 11 Tf 0 Ts ( and emits CO) Tj /F 7 Tf -2 Ts (2) "+
				"Tj "+
				"/F 11 Tf 0 Ts (.) Tj ET",
			"It holds 10^6 bales in 40 m² for $250 [2] and emits CO2."),
		one("suspended hyphens",
			lines(700, 11, "Orlo and Tarn both offer short-", "and long-term loans to firms.")+
				lines(650, 11, "Orlo und Tarn regeln die Ein-", "und Ausfuhr und alle Kun-",
					"den Velms werden bedient."),
			"Orlo and Tarn both offer short- and long-term loans to firms.\n\n"+
				"Orlo und Tarn regeln die Ein- und Ausfuhr und alle Kunden Velms werden bedient."),
		one("a word that the document spells elsewhere",
			lines(700, 11, "The co-operative is a loss-making co-", "operative, and made a large loss-",
				"making its year a bad one."),
			"The co-operative is a loss-making co-operative, and made a large loss-making its year a bad one."),
		one("drawn tick boxes",
			"72 699 10 10 re S 72 679 10 10 re S 74 704 m 76 701 l 80 707 l S\n"+linesAt(88, 700, 11, "Exports")+
				linesAt(88, 680, 11, "Imports"),
			"[x] Exports\n\n[ ] Imports"),
		one("a list is no table",
			lines(700, 11, "1.")+linesAt(100, 700, 11, "Orlo Mills buys all of its paper from", "Tarn Paper in Aske.")+
				lines(670, 11, "2.")+linesAt(100, 670, 11, "Ilse Roth signs."),
			"1. Orlo Mills buys all of its paper from Tarn Paper in Aske.\n\n2. Ilse Roth signs."),
		one("wrapped cells without rules or padding",
			cells(700, 12, "Firm|Trade|Staff", "Orlo Mills|weaving and dyeing of|240", "|wool",
				"Northcote Rail and Canal|freight|12",
				"Company", "Tarn Paper||31"),
			"| Firm | Trade | Staff |\n| Orlo Mills | weaving and dyeing of wool | 240 |\n"+
				"| Northcote Rail and Canal Company | freight | 12 |\n| Tarn Paper |  | 31 |"),
		one("a ruled table with a cell over two rows, and one with two names",
			rules([4]int{66, 712, 326, 712}, [4]int{66, 696, 326, 696}, [4]int{196, 680, 326, 680},
				[4]int{66, 648, 326, 648},
				[4]int{66, 712, 66, 648}, [4]int{196, 712, 196, 648}, [4]int{326, 712, 326, 648})+
				cells(700, 16, "Firm|Owner", "Orlo|Ada Lund", "|Ilse Roth", "|Piet Maas"),
			"| Firm | Owner |\n| Orlo | Ada Lund |\n| Orlo | Ilse Roth; Piet Maas |"),
		{"a table over three pages", []string{
			cells(100, 14, "Firm|Town|Staff", "Orlo|Velm|240"),
			cells(740, 14, "Firm|Town|Staff", "Tarn|Aske|31", "Brenna|Dorn|8"),
			cells(740, 14, "Quill||5") + lines(690, 10, "All are mills."),
		}, "| Firm | Town | Staff |\n| Orlo | Velm | 240 |\n| Tarn | Aske | 31 |\n| Brenna | Dorn | 8 |\n| Quill |  |" +
			" 5 |\n\n" +
			"All are mills."},
		one("a page that is shown turned", "/Rotate 270\x00"+firms, turned),
		one("a table that is drawn turned", "0 1 -1 0 700 0 cm\n"+firms, turned),
		one("a watermark", "BT /F 60 Tf .7 .7 -.7 .7 80 420 Tm (DRAFT) Tj ET\n"+firms, turned),
		one("text that is struck out",
			lines(700, 10, "Orlo pays 40 55 euros.")+rules([4]int{117, 703, 129, 703})+rules([4]int{72, 698, 92, 698}),
			"Orlo pays 55 euros."),
		one("headings", lines(740, 20, "Orlo")+lines(710, 14, "The mill and", "its owners")+
			"BT /B 11 Tf 72 665 Td (Ilse) Tj ET\n"+
			lines(645, 11, "She has run the mill since the flood of 1998."),
			"# Orlo\n\n## The mill and its owners\n\n### Ilse\n\nShe has run the mill since the flood of 1998."),
	}
}
