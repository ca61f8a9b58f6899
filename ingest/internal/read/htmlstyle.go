package read

import (
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// styles holds the rules of a page's style sheets that hide, strike or raise text.
type styles struct {
	// rules are listed under the class, id or tag that they end in, or else under "".
	rules map[string][]styleRule
	count int
	// steps counts the work of matching. Past maxStyleSteps the rules are given up.
	steps int
}

const maxStyleSteps = 50_000_000

type styleRule struct {
	// parts are those of the selector between its spaces. The library backtracks over these, without bound.
	parts       []cascadia.Sel
	specificity cascadia.Specificity
	order       int
	set         properties
}

// styleSheets gathers a page's rules. Linked sheets are read through load, unless it is nil.
func styleSheets(root *html.Node, load func(link string) string) *styles {
	s := &styles{rules: map[string][]styleRule{}}
	for n := range root.Descendants() {
		switch {
		case !forScreen(attribute(n, "media")):
		case n.DataAtom == atom.Style && n.FirstChild != nil:
			s.parse(n.FirstChild.Data)
		case n.DataAtom == atom.Link && attribute(n, "rel") == "stylesheet" && load != nil:
			s.parse(load(attribute(n, "href")))
		}
	}
	return s
}

func forScreen(media string) bool {
	return slices.Contains([]string{"", "all", "screen"}, strings.ToLower(strings.TrimSpace(media)))
}

func (s *styles) parse(source string) {
	declarations(source, false, func(selectors []css.Token, set properties, sometimes bool) {
		if sometimes {
			// What any screen shows is read.
			maps.DeleteFunc(set, func(_, value string) bool { return value != "0" })
		}
		for _, selector := range splitTokens(selectors, css.CommaToken) {
			s.add(selector, set)
		}
	})
}

func splitTokens(tokens []css.Token, at css.TokenType) (parts [][]css.Token) {
	for {
		i := slices.IndexFunc(tokens, func(t css.Token) bool { return t.TokenType == at })
		if i < 0 {
			return append(parts, tokens)
		}
		parts, tokens = append(parts, tokens[:i]), tokens[i+1:]
	}
}

// add passes over selectors that depend on what a reader does, as :hover, or that would be slow.
func (s *styles) add(selector []css.Token, set properties) {
	const mostTokens = 40
	if len(set) == 0 || len(selector) > mostTokens {
		return
	}
	rule, key := styleRule{set: set, order: s.count}, ""
	for _, tokens := range splitTokens(selector, css.WhitespaceToken) {
		text := ""
		for i, t := range tokens {
			switch text += string(t.Data); {
			case t.TokenType == css.ColonToken || string(t.Data) == "~":
				return
			case i < len(tokens)-1:
			case t.TokenType == css.HashToken:
				key = string(t.Data)
			case t.TokenType == css.IdentToken && i > 0 && string(tokens[i-1].Data) == ".":
				key = "." + string(t.Data)
			case t.TokenType == css.IdentToken:
				key = strings.ToLower(string(t.Data))
			default:
				key = ""
			}
		}
		part, err := cascadia.Parse(text)
		if err != nil {
			return
		}
		rule.parts, rule.specificity = append(rule.parts, part), rule.specificity.Add(part.Specificity())
	}
	s.rules[key], s.count = append(s.rules[key], rule), s.count+1
}

// of returns the properties that the sheets give an element.
func (s *styles) of(n *html.Node) (p properties) {
	if s.count == 0 {
		return nil
	}
	keys := []string{"", n.Data, "#" + attribute(n, "id")}
	for class := range strings.FieldsSeq(attribute(n, "class")) {
		keys = append(keys, "."+class)
	}
	var matching []styleRule
	for _, key := range keys {
		for _, rule := range s.rules[key] {
			if s.steps > maxStyleSteps {
				return nil
			}
			if s.matches(rule, n) {
				matching = append(matching, rule)
			}
		}
	}
	slices.SortFunc(matching, func(a, b styleRule) int {
		if order := slices.Compare(a.specificity[:], b.specificity[:]); order != 0 {
			return order
		}
		return a.order - b.order
	})
	for _, rule := range matching {
		p = p.under(rule.set)
	}
	return p
}

func (s *styles) matches(rule styleRule, n *html.Node) bool {
	last := len(rule.parts) - 1
	if s.steps += 1 + len(n.Attr); !rule.parts[last].Match(n) {
		return false
	}
	for last--; last >= 0 && n.Parent != nil; s.steps++ {
		if n = n.Parent; rule.parts[last].Match(n) {
			last--
		}
	}
	return last < 0
}
