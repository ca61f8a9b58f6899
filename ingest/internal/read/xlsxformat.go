package read

import (
	"regexp"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

const isoDay = "yyyy-mm-dd"

// builtInFormat replaces the formats that a file names only by number, and that the library shows in an ambiguous way
// or not at all. Those from 27 on are East Asian and Thai.
func builtInFormat(id int) string {
	switch {
	case id == 5 || id == 6 || id == 42:
		return `"$"#,##0;-"$"#,##0`
	case id == 7 || id == 8 || id == 44:
		return `"$"#,##0.00;-"$"#,##0.00`
	case id == 17 || id == 74:
		return "yyyy-mm"
	case id == 22 || id == 77:
		return isoDay + " hh:mm"
	case id == 32 || id == 75:
		return "hh:mm"
	case id == 33 || id == 76:
		return "hh:mm:ss"
	case id >= 14 && id <= 16, id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 73, id == 81:
		return isoDay
	}
	return ""
}

// setFormats changes the formats of a workbook in memory, so that dates come out in ISO form and money with its sign.
func setFormats(book *excelize.File) error {
	styles := book.Styles
	if styles == nil || styles.CellXfs == nil {
		return nil
	}
	custom := map[int]bool{}
	if styles.NumFmts != nil {
		for _, format := range styles.NumFmts.NumFmt {
			custom[format.NumFmtID], format.FormatCode16 = true, ""
			format.FormatCode = plainFormat(format.FormatCode)
		}
	}
	replaced := map[string]*int{}
	for i, style := range styles.CellXfs.Xf {
		if style.NumFmtID == nil || custom[*style.NumFmtID] || builtInFormat(*style.NumFmtID) == "" {
			continue
		}
		code := builtInFormat(*style.NumFmtID)
		if replaced[code] == nil {
			added, err := guarded(func() (int, error) { return book.NewStyle(&excelize.Style{CustomNumFmt: &code}) })
			if err != nil {
				return err
			}
			replaced[code] = styles.CellXfs.Xf[added].NumFmtID
		}
		styles.CellXfs.Xf[i].NumFmtID = replaced[code]
	}
	return nil
}

var (
	// formatPart matches quoted text, an escape, a currency with its locale, and padding.
	formatPart = regexp.MustCompile(`"[^"]*"|\\.|\[\$[^\]]*\]|[_*].`)
	systemDate = regexp.MustCompile(`(?i)\[\$-(?:F800|x-sysdate)\]`)
)

// plainFormat gives dates an ISO layout. From other formats it takes the padding, and the locale of a currency, with
// which the library drops the sign or the whole format.
func plainFormat(code string) string {
	if layout := dateLayout(code); layout != "" {
		return layout
	}
	if !strings.Contains(code, ";") && strings.Contains(code, "General") && strings.ContainsAny(code, `"\$€£`) {
		code = strings.Replace(code, "General", "0.0#########", 1) // the library drops a unit beside General
	}
	return formatPart.ReplaceAllStringFunc(code, func(part string) string {
		switch part[0] {
		case '_', '*':
			return ""
		case '[':
			if sign, _, _ := strings.Cut(strings.Trim(part, "[]")[1:], "-"); sign != "" {
				return `"` + sign + `"`
			}
			return ""
		}
		return part
	})
}

// dateLayout returns the ISO layout that shows as much as a format for dates does, or "" for any other format.
func dateLayout(code string) string {
	const longest = 255 // as in Excel
	if len(code) > longest {
		return ""
	}
	if systemDate.MatchString(code) {
		return isoDay
	}
	shown := ""
	sections, _ := guarded(func() ([]nfp.Section, error) {
		parser := nfp.NumberFormatParser()
		return parser.Parse(code), nil
	})
	for _, section := range sections {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeElapsedDateTimes {
				return ""
			} else if token.TType == nfp.TokenTypeDateTimes && !strings.Contains(token.TValue, "/") {
				shown += strings.ToLower(token.TValue)
			}
		}
	}
	year, day := strings.ContainsAny(shown, "yeb"), strings.Contains(shown, "d")
	clock := strings.ContainsAny(shown, "hs")
	month := strings.Contains(shown, "m") && !clock
	switch {
	case (year || day) && strings.Contains(shown, "s"):
		return isoDay + " hh:mm:ss"
	case (year || day) && clock:
		return isoDay + " hh:mm"
	case day || month && !year:
		return isoDay
	case year && month:
		return "yyyy-mm"
	case year:
		return "yyyy"
	}
	return ""
}

func serialDate(days float64, from1904 bool) string {
	date, err := excelize.ExcelDateToTime(days, from1904)
	if err != nil {
		return plainNumber(days)
	}
	return date.Format(time.DateOnly)
}
