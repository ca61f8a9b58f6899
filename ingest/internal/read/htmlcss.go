package read

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// declarations calls add with the selectors and the properties of each rule, and tells it whether the rule is for
// some screens only. In a style attribute there is one rule, without selectors.
func declarations(source string, inline bool, add func(selectors []css.Token, set properties, sometimes bool)) {
	parser := css.NewParser(parse.NewInputString(source), inline)
	var selectors []css.Token
	var media []string
	set := properties{}
	for range len(source) + 1 {
		switch grammar, _, data := parser.Next(); grammar {
		case css.BeginAtRuleGrammar:
			media = append(media, joinTokens(parser.Values()))
		case css.EndAtRuleGrammar:
			media = media[:max(0, len(media)-1)]
		case css.BeginRulesetGrammar:
			selectors, set = slices.Clone(parser.Values()), properties{}
		case css.DeclarationGrammar:
			set.declare(strings.ToLower(string(data)), joinTokens(parser.Values()))
		case css.EndRulesetGrammar:
			if len(set) > 0 && (len(media) == 0 || media[0] != "print") {
				add(selectors, set, len(media) > 1 || len(media) == 1 && !forScreen(media[0]))
			}
			set = properties{}
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				if inline {
					add(nil, set, false)
				}
				return
			}
		}
	}
}

func joinTokens(tokens []css.Token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.Write(t.Data)
	}
	return strings.ToLower(strings.TrimSpace(text.String()))
}

// declare sets a CSS property in the terms that Word's have. Text that is "gone" does not even keep its place.
func (p properties) declare(name, value string) {
	switch value = strings.TrimSpace(strings.TrimSuffix(value, "!important")); name {
	case "display":
		p["gone"], p["block"] = onIf(value == "none"), onIf(value == "block" || value == "list-item")
	case "position":
		p["relative"] = onIf(value == "relative")
	case "top":
		// Smaller shifts only align an icon or a label.
		if n, _ := strconv.ParseFloat(strings.TrimSuffix(value, "em"), 64); n <= -0.25 {
			p["shift"] = "superscript"
		} else if n >= 0.25 {
			p["shift"] = "subscript"
		}
	case "list-style", "list-style-type":
		for word := range strings.FieldsSeq(value) {
			if first, ok := listStyles[word]; ok {
				p["list"] = first
			}
		}
	case "visibility":
		p["vanish"] = onIf(value == "hidden" || value == "collapse")
	case "text-decoration", "text-decoration-line":
		p["strike"] = onIf(strings.Contains(value, "line-through"))
	case "vertical-align":
		if value == "super" || value == "sub" {
			p["vertAlign"] = value + "script"
		}
	case "font-family":
		if font, _, _ := strings.Cut(value, ","); isSymbolFont(font) {
			p["font"] = font
		}
	}
}

// listStyles gives each style's way to write 1.
var listStyles = map[string]string{
	"none": "none", "decimal": "1", "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
	"lower-roman": "i", "upper-roman": "I",
}

// ownStyle returns the properties that an element's tag and attributes give it.
func ownStyle(n *html.Node) properties {
	var own properties
	if style := attribute(n, "style"); style != "" {
		declarations(style, true, func(_ []css.Token, set properties, _ bool) { own = set })
	}
	switch n.DataAtom {
	case atom.Del, atom.S, atom.Strike:
		own = own.under(properties{"strike": "1"})
	case atom.Sup:
		own = own.under(properties{"vertAlign": "superscript"})
	case atom.Sub:
		own = own.under(properties{"vertAlign": "subscript"})
	case atom.Font:
		if font, _, _ := strings.Cut(attribute(n, "face"), ","); font != "" {
			own = own.under(properties{"font": font})
		}
	}
	if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" }) {
		own = own.under(properties{"gone": "1"})
	}
	return own
}
