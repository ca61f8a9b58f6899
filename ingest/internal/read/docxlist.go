package read

import (
	"regexp"
	"slices"
	"strconv"
)

// docxNumbering holds the lists by their numId.
type docxNumbering map[string]*docxList

// docxList is one use of a definition. All uses of a definition count on from each other, unless one restarts a level.
type docxList struct {
	levels   [listLevels]docxLevel
	restarts [listLevels]bool
	// numbers holds the latest number of each level, or nil before its first.
	numbers *[listLevels]*int
}

type docxLevel struct {
	format, text, style string
	start               int
	// legal writes every level's number in digits, and continuous is set if no outer item restarts this level.
	legal, continuous bool
}

func (l *docxList) define(level *element) {
	if i := level.number("ilvl"); i >= 0 && i < listLevels {
		text := []rune(level.child("lvlText").attr("val"))
		l.levels[i] = docxLevel{
			format: level.child("numFmt").attr("val"), text: string(text[:min(len(text), 64)]),
			style: level.child("pStyle").attr("val"), start: level.child("start").number("val"),
			legal: isOn(level.child("isLgl")), continuous: level.child("lvlRestart").attr("val") == "0",
		}
	}
}

func newDOCXNumbering(part *element) docxNumbering {
	definitions, byStyle, linked := map[string]docxList{}, map[string]string{}, map[string]string{}
	for e := range part.all("abstractNum") {
		id, list := e.attr("abstractNumId"), docxList{numbers: new([listLevels]*int)}
		for level := range e.all("lvl") {
			list.define(level)
		}
		definitions[id], byStyle[e.child("styleLink").attr("val")] = list, id
		linked[id] = e.child("numStyleLink").attr("val")
	}
	lists := docxNumbering{}
	for e := range part.all("num") {
		id := e.child("abstractNumId").attr("val")
		if linked[id] != "" {
			id = byStyle[linked[id]]
		}
		list, ok := definitions[id]
		if !ok {
			continue
		}
		for override := range e.all("lvlOverride") {
			if level := override.child("lvl"); level != nil {
				list.define(level)
			}
			i, start := override.number("ilvl"), override.child("startOverride")
			if start != nil && i >= 0 && i < listLevels {
				list.levels[i].start, list.restarts[i] = start.number("val"), true
			}
		}
		lists[e.attr("numId")] = &list
	}
	return lists
}

var (
	levelNumber = regexp.MustCompile(`%[1-9]`)
	// firstNumbers gives each format's way to write 1.
	firstNumbers = map[string]string{
		"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01",
		"chineseCounting": "一", "chineseCountingThousand": "一", "japaneseCounting": "一", "taiwaneseCounting": "一",
		"taiwaneseCountingThousand": "一",
	}
)

// next counts a paragraph, and returns its number or bullet with a space, or "" if it is in no list.
func (n docxNumbering) next(p properties) string {
	if !p.on("numId") {
		return ""
	}
	list := n[p["numId"]]
	if list == nil {
		return bullet
	}
	at, err := strconv.Atoi(p["ilvl"])
	if err != nil && p["listStyle"] != "" {
		at = slices.IndexFunc(list.levels[:], func(l docxLevel) bool { return l.style == p["listStyle"] })
	}
	at = min(max(at, 0), listLevels-1)
	list.count(at)
	level := list.levels[at]
	if level.format == "bullet" {
		return bullet
	}
	return levelNumber.ReplaceAllStringFunc(level.text, func(place string) string {
		i := int(place[1] - '1')
		switch {
		case i > at || list.levels[i].format == "none" || list.levels[i].format == "bullet":
			return ""
		case level.legal:
			return strconv.Itoa(*list.numbers[i])
		}
		return itemNumber(*list.numbers[i], firstNumbers[list.levels[i].format])
	}) + " "
}

func (l *docxList) count(at int) {
	for i, level := range l.levels {
		switch {
		case i <= at && (l.numbers[i] == nil || l.restarts[i]):
			l.numbers[i], l.restarts[i] = new(level.start), false
		case i == at:
			*l.numbers[i]++
		case i > at && !level.continuous:
			l.numbers[i] = nil
		}
	}
}
