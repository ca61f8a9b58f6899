package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// survey is what the library does not tell about a sheet while it streams the rows.
type survey struct {
	merges []merge
	// texts replaces what the library gives, by row and column.
	texts             map[[2]int]string
	uncalculated      int
	firstUncalculated string
}

// merge is a merged cell of several rows. Rows count from 1, and columns from 0.
type merge struct {
	top, bottom, column int
	text                string
}

func (s survey) text(row, column int, given string) string {
	if text, ok := s.texts[[2]int{row, column}]; ok {
		return text
	}
	return given
}

// surveyor holds what the sheets of a workbook share.
type surveyor struct {
	archive *archive
	parts   map[string]string // by the sheet's name
	// marked holds the shared strings that have struck or raised parts, by their index.
	marked map[string]string
	struck []bool // by style
	// recalculates is set by programs that save 0 for every formula, and leave the work to Excel.
	recalculates bool
}

func newSurveyor(a *archive) (*surveyor, error) {
	main, links, err := a.mainPart("xl/workbook.xml", "Excel workbook")
	if err != nil {
		return nil, err
	}
	book, err := a.tree(main)
	if err != nil {
		return nil, err
	}
	s := &surveyor{archive: a, parts: map[string]string{}, marked: map[string]string{}}
	s.recalculates = book.first("calcPr").flag("fullCalcOnLoad")
	for sheet := range book.all("sheet") {
		s.parts[sheet.attr("name")] = links.byID[sheet.link("id")]
	}
	styles, err := a.optionalTree(links.byType["styles"])
	if err != nil {
		return nil, err
	}
	fonts := slices.Collect(styles.first("fonts").all("font"))
	for style := range styles.first("cellXfs").all("xf") {
		i := style.number("fontId")
		s.struck = append(s.struck, i >= 0 && i < len(fonts) && isOn(fonts[i].child("strike")))
	}
	if part, index := links.byType["sharedStrings"], 0; a.has(part) {
		err = a.each(part, []string{"sst"}, func(item *element) {
			if text, ok := markedText(item); ok {
				s.marked[strconv.Itoa(index)] = text
			}
			index++
		})
	}
	return s, err
}

// markedText writes a string that has struck, raised or lowered parts.
func markedText(item *element) (text string, marked bool) {
	var line inline
	for run := range item.all("r") {
		style := properties{}.with(run.child("rPr"))
		if marked = marked || style.on("strike") || style.lift() != onLine; !style.on("strike") {
			line.add(run.child("t").content(), style.lift())
		}
	}
	return line.take(), marked
}

func (s *surveyor) survey(sheet string) (survey, error) {
	found := survey{texts: map[[2]int]string{}}
	var zeros [][2]int // formulas that gave 0
	calculated, line := false, 0
	err := s.archive.each(s.parts[sheet], []string{"sheetData", "mergeCells"}, func(e *element) {
		if e.name == "mergeCell" {
			found.addMerge(e.attr("ref"))
			return
		}
		line = cmp.Or(e.number("r"), line+1)
		column := 0
		for c := range e.all("c") {
			if column++; c.attr("r") != "" {
				column, _, _ = excelize.CellNameToCoordinates(c.attr("r"))
			}
			at := [2]int{line, column - 1}
			if text, ok := s.ownText(c); ok {
				found.texts[at] = text
			}
			switch result := c.child("v"); {
			case c.child("f") == nil || c.child("is") != nil:
			case result == nil || result.children == nil && c.attr("t") != "str":
				found.addUncalculated(at)
			case s.recalculates && !calculated && result.content() == "0":
				zeros = append(zeros, at)
			default:
				calculated = true
			}
		}
	})
	if !calculated {
		for _, at := range zeros {
			found.addUncalculated(at)
		}
	}
	slices.SortStableFunc(found.merges, func(a, b merge) int { return a.top - b.top })
	return found, err
}

// ownText returns the text of a cell that is struck, or has marked parts.
func (s *surveyor) ownText(c *element) (string, bool) {
	if c.attr("t") == "s" {
		if text, ok := s.marked[strings.TrimSpace(c.child("v").content())]; ok {
			return text, true
		}
	} else if text, ok := markedText(c.child("is")); ok {
		return text, true
	}
	style := c.number("s")
	return "", style >= 0 && style < len(s.struck) && s.struck[style]
}

func (s *survey) addUncalculated(at [2]int) {
	if s.texts[at] = ""; s.uncalculated == 0 {
		s.firstUncalculated, _ = excelize.CoordinatesToCellName(at[1]+1, at[0])
	}
	s.uncalculated++
}

func (s *survey) addMerge(area string) {
	first, last, _ := strings.Cut(area, ":")
	column, top, err := excelize.CellNameToCoordinates(first)
	if _, bottom, _ := excelize.CellNameToCoordinates(last); err == nil && bottom > top {
		s.merges = append(s.merges, merge{top: top, bottom: bottom, column: column - 1})
	}
}
