package read

import (
	"cmp"
	"strings"
)

// odtStyles holds styles by family and name, in the terms that Word's have.
type odtStyles map[[2]string]odtStyle

type odtStyle struct {
	parent string
	own    properties
}

func (s odtStyles) define(style *element) {
	own := properties{}
	if name := style.attr("name"); name == "Title" || name == "Placeholder_20_Text" {
		own = namedStyle(strings.ReplaceAll(name, "_20_", ""))
	}
	text := style.child("text-properties")
	if display := text.attr("display"); display != "" {
		own["vanish"] = onIf(display == "none")
	}
	if line := text.attr("text-line-through-style"); line != "" {
		own["strike"] = onIf(line != "none")
	}
	switch position, _, _ := strings.Cut(text.attr("text-position"), " "); {
	case position == "super" || liftOf(position) == raised:
		own["vertAlign"] = "superscript"
	case position == "sub" || liftOf(position) == lowered:
		own["vertAlign"] = "subscript"
	case position != "":
		own["vertAlign"] = "baseline"
	}
	if font := text.attr("font-name"); font != "" {
		own["font"] = strings.TrimRight(font, "0123456789") // a second declaration of Symbol is Symbol1
		if strings.HasSuffix(own["font"], " ") {
			own["font"] = font
		}
	}
	for _, a := range style.attrs {
		if a.Name.Local == "list-style-name" {
			own["list"] = cmp.Or(a.Value, "none")
		}
	}
	s[[2]string{style.attr("family"), style.attr("name")}] = odtStyle{style.attr("parent-style-name"), own}
}

func onIf(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

func (s odtStyles) get(family, name string) (p properties) {
	const mostParents = 16
	for range mostParents {
		style, ok := s[[2]string{family, name}]
		if !ok {
			break
		}
		p, name = style.own.under(p), style.parent
	}
	return p
}

// odtLists numbers lists and headings.
type odtLists struct {
	styles map[string]*odtListStyle
	// byID and byStyle hold the lists that a later one may continue.
	byID, byStyle map[string]*odtList
	outline       *odtList
}

type odtListStyle [listLevels]odtLevel

type odtLevel struct {
	numbered              bool
	first, prefix, suffix string
	// pattern, if set, is like "%1%.%2%", and replaces the prefix, the suffix and shown, the count of levels shown.
	pattern      string
	start, shown int
}

type odtList struct {
	style  *odtListStyle
	counts *counters
	level  int
}

// odtItem is an item of a list. Its label goes before its first paragraph.
type odtItem struct {
	odtList
	label string
}

func newODTLists() odtLists {
	return odtLists{
		styles: map[string]*odtListStyle{}, byID: map[string]*odtList{}, byStyle: map[string]*odtList{},
		outline: &odtList{style: new(odtListStyle), counts: new(counters)},
	}
}

func (l odtLists) define(e *element) {
	style := new(odtListStyle)
	short := func(text string) string { return string([]rune(text)[:min(len([]rune(text)), 64)]) }
	for level := range e.all("list-level-style-number", "outline-level-style") {
		if i := level.number("level") - 1; i >= 0 && i < listLevels {
			first, _, _ := strings.Cut(level.attr("num-format"), ",")
			style[i] = odtLevel{
				numbered: true, first: first, pattern: short(level.attr("num-list-format")),
				prefix: short(level.attr("num-prefix")), suffix: short(level.attr("num-suffix")),
				start: cmp.Or(level.number("start-value"), 1), shown: max(level.number("display-levels"), 1),
			}
		}
	}
	if l.styles[e.attr("name")] = style; e.name == "outline-style" {
		l.outline.style = style
	}
}

// open starts a list, inside an item of another if that is not nil.
func (l odtLists) open(e *element, within *odtItem) odtList {
	name := e.attr("style-name")
	if within != nil {
		return odtList{cmp.Or(l.styles[name], within.style), within.counts, min(within.level+1, listLevels-1)}
	}
	list := &odtList{style: cmp.Or(l.styles[name], new(odtListStyle)), counts: new(counters)}
	if earlier := l.byID[e.attr("continue-list")]; earlier != nil && e.attr("continue-list") != "" {
		list.counts = earlier.counts
	} else if earlier := l.byStyle[name]; earlier != nil && e.flag("continue-numbering") {
		list.counts = earlier.counts
	}
	l.byID[e.attr("id")], l.byStyle[name] = list, list
	return *list
}

func (l odtLists) heading(h *element, level int) string {
	list := *l.outline
	list.level = level
	return strings.TrimPrefix(list.next(h), bullet)
}

func (l odtList) item(e *element) *odtItem {
	item := &odtItem{odtList: l}
	// An item that starts with a list only leads down to it.
	if first := e.first("p", "h", "list"); e.name == "list-item" && first != nil && first.name != "list" {
		item.label = l.next(e)
	}
	return item
}

// next counts an item or a heading, and returns its label with a space.
func (l odtList) next(e *element) string {
	level := l.style[l.level]
	for i := range l.level {
		l.counts[i] = max(l.counts[i], 1)
	}
	if l.counts.next(l.level); e.attr("start-value") != "" {
		l.counts[l.level] = e.number("start-value") - level.start + 1
	}
	if !level.numbered {
		return bullet
	}
	label, numbers := level.pattern, []string{}
	for i, outer := range l.style[:l.level+1] {
		number := ""
		if outer.first != "" {
			number = itemNumber(outer.start+l.counts[i]-1, outer.first)
		}
		label = strings.ReplaceAll(label, "%"+itemNumber(i+1, "1")+"%", number)
		if number != "" && i > l.level-level.shown {
			numbers = append(numbers, number)
		}
	}
	if level.pattern == "" {
		label = level.prefix + strings.Join(numbers, ".") + level.suffix
	}
	return label + " "
}

func (i *odtItem) takeLabel() (label string) {
	if i != nil {
		label, i.label = i.label, ""
	}
	return label
}
