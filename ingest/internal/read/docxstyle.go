package read

import (
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// properties holds the few settings of a style, a paragraph or a run that change what it says.
type properties map[string]string

// with returns p under the settings in a pPr or an rPr. It does not change p.
func (p properties) with(settings *element) properties {
	own := properties{}
	for _, e := range settings.nodes() {
		switch e.name {
		case "vanish", "strike", "dstrike", "vertAlign", "outlineLvl":
			own[e.name] = cmp.Or(e.attr("val"), "1")
		case "rFonts":
			if font := cmp.Or(e.attr("asciiTheme"), e.attr("ascii")); font != "" {
				own["font"] = font
			}
		case "numPr":
			for number := range e.all("numId", "ilvl") {
				own[number.name] = number.attr("val")
			}
		}
	}
	return p.under(own)
}

func (p properties) under(other properties) properties {
	if len(other) == 0 {
		return p
	}
	both := properties{}
	maps.Copy(both, p)
	maps.Copy(both, other)
	return both
}

func (p properties) on(name string) bool { return p[name] != "" && !isOff(p[name]) }

func (p properties) lift() lift {
	switch p["vertAlign"] {
	case "superscript":
		return raised
	case "subscript":
		return lowered
	}
	return onLine
}

// level returns that of a heading, or 0. Word counts from 0, with 9 for body text; the title goes above them all.
func (p properties) level() int {
	if level, err := strconv.Atoi(p["outlineLvl"]); err == nil && -1 <= level && level < 9 {
		return level + 2
	}
	return 0
}

// docxStyles holds each style's properties by its id, with those that it inherits. The default is under "".
type docxStyles map[string]properties

func newDOCXStyles(part *element) docxStyles {
	defined, styles := map[string]*element{}, docxStyles{}
	var ids []string
	for style := range part.all("style") {
		defined[style.attr("styleId")], ids = style, append(ids, style.attr("styleId"))
		if style.flag("default") && style.attr("type") == "paragraph" {
			defined[""], ids = style, append(ids, "")
		}
	}
	var resolve func(id string, depth int) properties
	resolve = func(id string, depth int) properties {
		style := defined[id]
		if _, done := styles[id]; done || style == nil || depth > maxDepth {
			return styles[id]
		}
		styles[id] = nil // ends a circle
		var p properties
		if base := style.child("basedOn").attr("val"); base != "" {
			p = resolve(base, depth+1)
		}
		p = p.under(namedStyle(style.child("name").attr("val"))).with(style.child("pPr")).with(style.child("rPr"))
		if style.child("pPr", "numPr") != nil {
			p = p.under(properties{"listStyle": style.attr("styleId")})
		}
		styles[id] = p
		return p
	}
	for _, id := range ids {
		resolve(id, 0)
	}
	return styles
}

var headingName = regexp.MustCompile(`^heading[1-9]$`)

// namedStyle knows the built-in styles. Their ids are translated, but their names are not.
func namedStyle(name string) properties {
	switch name = strings.ToLower(strings.ReplaceAll(name, " ", "")); {
	case headingName.MatchString(name):
		return properties{"outlineLvl": string(name[len(name)-1] - 1)}
	case name == "title":
		return properties{"outlineLvl": "-1"}
	case name == "placeholdertext":
		return properties{"vanish": "1"}
	}
	return nil
}

func (s docxStyles) get(id string) properties {
	if p, ok := s[id]; ok {
		return p
	}
	return namedStyle(id)
}

func (s docxStyles) ofParagraph(pPr *element) properties {
	return s.get(pPr.child("pStyle").attr("val")).with(pPr)
}

func (s docxStyles) ofRun(rPr *element, paragraph properties) properties {
	if id := rPr.child("rStyle").attr("val"); id != "" {
		paragraph = paragraph.under(s.get(id))
	}
	return paragraph.with(rPr)
}
