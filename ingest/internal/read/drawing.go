package read

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// officeFile is what the readers of Word and PowerPoint share, chiefly DrawingML.
type officeFile struct {
	builder
	archive *archive
	// links are those of the part being read, and page is its slide's number.
	links    links
	page     int
	pictures bool
	err      error // the first
}

func (o *officeFile) fail(err error) { o.err = cmp.Or(o.err, err) }

func (o *officeFile) linked(id string) *element {
	tree, err := o.archive.optionalTree(o.links.byID[id])
	o.fail(err)
	return tree
}

// graphic writes a chart or a diagram, and notes a picture or an object.
func (o *officeFile) graphic(e *element, out blocks) {
	switch e.name {
	case "chart":
		o.chart(o.linked(e.link("id")), out)
	case "relIds":
		o.shapeText(o.linked(e.link("dm")), out)
	case "OLEObject", "oleObj":
		o.warn(o.page, "an embedded object (%.40s) was not read", cmp.Or(e.attr("ProgID"), e.attr("progId"), "unnamed"))
	case "blip", "imagedata":
		o.pictures = true
	}
}

// shapeText writes the paragraphs in an element.
func (o *officeFile) shapeText(shape *element, out blocks) {
	var counts counters
	for p := range shape.all("p") {
		var line inline
		for e := range p.all("r", "fld", "br", "oMath", "Fallback") {
			o.shapeRun(e, &line)
		}
		text := strings.TrimSpace(line.take())
		if text == "" {
			continue
		}
		properties := p.child("pPr")
		level := min(max(properties.number("lvl"), 0), listLevels-1)
		counts.next(level)
		if scheme := properties.child("buAutoNum"); scheme != nil {
			text = autoNumber(scheme.attr("type"), cmp.Or(scheme.number("startAt"), 1)+counts[level]-1) + " " + text
		} else if counts[level] = 0; properties.child("buChar") != nil {
			text = bullet + text
		}
		out.paragraph(text)
	}
}

func (o *officeFile) shapeRun(e *element, line *inline) {
	style := e.child("rPr")
	switch {
	case e.name == "br":
		line.add("\n", onLine)
	case e.name == "oMath":
		line.addMath(officeMath(e))
	case e.name != "Fallback" && cmp.Or(style.attr("strike"), "noStrike") == "noStrike":
		text := o.inFont(style.child("latin").attr("typeface"), e.child("t").content())
		var shown strings.Builder
		for _, r := range text {
			if r>>8 == symbolCodes>>8 {
				shown.WriteString(o.inFont(style.child("sym").attr("typeface"), string(r)))
			} else {
				shown.WriteRune(r)
			}
		}
		line.add(shown.String(), liftOf(style.attr("baseline")))
	}
}

// liftOf reads a distance above the line, such as 30000 or -25%.
func liftOf(distance string) lift {
	switch n, _ := strconv.ParseFloat(strings.TrimSuffix(distance, "%"), 64); {
	case n > 0:
		return raised
	case n < 0:
		return lowered
	}
	return onLine
}

// autoNumber writes n in a scheme such as "alphaLcParenR".
func autoNumber(scheme string, n int) string {
	firsts := map[string]string{"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
	number := itemNumber(n, firsts[scheme[:min(len(scheme), len("alphaLc"))]])
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + number + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return number + ")"
	}
	return number + "."
}

// chart writes a chart's titles, and its saved values as a table with a column for each series.
func (o *officeFile) chart(chart *element, out blocks) {
	for title := range chart.all("title") {
		o.shapeText(title.child("tx"), out)
	}
	header, categories := []string{""}, map[int]string{}
	var columns []map[int]string
	from1904 := isOn(chart.first("date1904"))
	for series := range chart.all("ser") {
		values := points(cmp.Or(series.child("val"), series.child("yVal")), from1904)
		name := cmp.Or(series.child("tx").first("v").content(), "Value")
		header, columns = append(header, name), append(columns, values)
		names := points(cmp.Or(series.child("cat"), series.child("xVal")), from1904)
		for i := range values {
			if known, ok := categories[i]; ok && names[i] != known && names[i] != "" {
				values[i] += " at " + names[i] // the series of a scatter chart need not share their places
			} else if !ok {
				categories[i] = names[i]
			}
		}
	}
	if len(categories) == 0 {
		o.warn(o.page, "the values of a chart were not read")
		return
	}
	out.row(header)
	g := grid{document: &o.builder, out: out}
	for _, i := range slices.Sorted(maps.Keys(categories)) {
		if o.full() {
			break
		}
		g.add(categories[i], 1, 1)
		for _, values := range columns[:min(len(columns), maxColumns)] {
			g.add(values[i], 1, 1)
		}
		g.endRow()
	}
	out.endTable()
}

// points returns a series' values or categories by their index.
func points(data *element, from1904 bool) map[int]string {
	code := data.first("formatCode").content()
	layout := dateLayout(code)
	all := map[int]string{}
	for point := range data.all("pt") {
		text := point.child("v").content()
		switch n, err := strconv.ParseFloat(text, 64); {
		case err != nil || code == "":
		case layout != "":
			text = serialDate(n, from1904)
		case strings.Contains(code, "%") && !strings.Contains(code, `%"`) && !strings.Contains(code, `\%`):
			text = plainNumber(100*n) + "%"
		default:
			text = plainNumber(n)
		}
		i := point.number("idx")
		all[i] = strings.TrimSpace(text + " " + all[i]) // categories may have levels
	}
	return all
}

// plainNumber rounds to the 15 digits that a spreadsheet keeps.
func plainNumber(n float64) string {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}
