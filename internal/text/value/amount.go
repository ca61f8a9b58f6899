package value

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/relata/relata/graph"
)

// hedge is the words for a bound that stand before an amount, and those that stand after it.
type hedge struct {
	bound         graph.Bound
	before, after *regexp.Regexp
}

func newHedge(bound graph.Bound, before, signs, after string) hedge {
	return hedge{bound, regexp.MustCompile(`(?i)^(?:(?:` + before + `) |(?:` + signs + `) ?)`),
		regexp.MustCompile(`(?i)(?:` + after + `)$`)}
}

// Longer phrases go first: "no more than" is not "more than".
var hedgeWords = []hedge{
	newHedge(graph.AtMost, `up to|at most|not? more than|not (?:to exceed|exceeding|over)|as (?:much|many) as|`+
		`(?:a )?max(?:imum|\.)?(?: of)?|capped at`, `<=|≤|最多|不超过|最大`, ` or (?:less|fewer)| at most|以下|以内`),
	newHedge(graph.AtLeast, `at least|not? (?:less|fewer) than|(?:a )?min(?:imum|\.)?(?: of)?`, `>=|≥|至少|不少于`,
		` or more| at least|\+|以上`),
	newHedge(graph.LessThan, `(?:just |well |slightly )?(?:less than|fewer than|under|below)`, `<|不到|不足`, `未満`),
	newHedge(graph.MoreThan, `(?:just |well |slightly )?(?:more than|over|above|in excess of|upwards of)`, `>|超过|逾`, `超`),
	newHedge(graph.About, `about|around|approx(?:imately|\.)?|roughly|nearly|almost|some|circa|close to|(?:an )?estimated`,
		`~|≈|大约|约|約`, ` or so|左右|程度`),
}

var (
	rangeStart = regexp.MustCompile(`(?i)^(?:between|from) `)
	rangeJoint = regexp.MustCompile(`(?i) to | and | ?[-–—~〜至到] ?`)
	// basisStart opens the words that follow a number's unit.
	basisStart = regexp.MustCompile(`(?i)^(?:of|per|an?|each|in|for|on|at|from|with|annually|monthly)\b`)
	// alters is how words start that make another amount of the one before them.
	alters = regexp.MustCompile(`(?i)^(?:or|and|to|plus|minus|less|more|times|x)\b`)
	rate   = regexp.MustCompile(`^(?:(?:per|an?|each) |/ ?)(\pL[\pL ]*?)(?: (?:of|in|for|on|at|from|with) .*)?$`)
	rates  = map[string]string{"annually": "year", "annum": "year", "yr": "year", "monthly": "month", "mo": "month"}
)

// Read is Parse for words from running text, where an amount may be a bound, a range or an estimate, and may go on to
// say what it is per or of.
func Read(kind graph.Kind, words string) graph.Value { return Notation{}.Read(kind, words) }

// Read is like the function, but also reads what the notation settles.
func (n Notation) Read(kind graph.Kind, words string) graph.Value {
	v := n.Parse(kind, words)
	if kind != graph.Number && kind != graph.Money || len(words) > maxBytes ||
		v.Number != nil && !strings.Contains(v.Unit, " ") {
		return v
	}
	rest, bound := cutHedge(strings.Join(strings.Fields(width.Fold.String(words)), " "))
	read := n.withBasis(kind, rest)
	if read.Number == nil && (bound == "" || bound == graph.About) {
		read, bound = n.between(kind, rest), graph.Between
	}
	if read.Number == nil {
		return v
	}
	read.Text, read.Bound = words, bound
	return read
}

func cutHedge(words string) (string, graph.Bound) {
	for _, h := range hedgeWords {
		if at := h.before.FindStringIndex(words); at != nil {
			return words[at[1]:], h.bound
		} else if at := h.after.FindStringIndex(words); at != nil {
			return words[:at[0]], h.bound
		}
	}
	return words, ""
}

// withBasis reads an amount off the start of the words, unless the rest of them might change it.
func (n Notation) withBasis(kind graph.Kind, words string) graph.Value {
	none := graph.Value{Kind: kind}
	for end := len(words); end > 0; end = strings.LastIndexAny(words[:end], " /") {
		v := n.Parse(kind, strings.TrimSuffix(words[:end], ","))
		basis := strings.TrimSpace(words[end:])
		switch {
		case v.Number == nil || slices.ContainsFunc(strings.Fields(v.Unit), basisStart.MatchString) && kind == graph.Number:
		case basis == "":
			return v
		case alters.MatchString(basis) || hasNumeral(anyYear.ReplaceAllString(basis, "")):
			return none
		case kind == graph.Money && v.Unit != "" && !mayBeMagnitude(basis), v.Unit == "%":
			v.Basis = basis
			return v
		case kind == graph.Number && v.Unit != "" && basisStart.MatchString(basis):
			v.Basis = basis
			return v
		}
	}
	return none
}

// mayBeMagnitude reports whether words start with one that is, or may be, the rest of a number or its currency.
func mayBeMagnitude(words string) bool {
	word, _ := takeWord(words)
	_, code := Scale(words[:min(len(word), len(words))])
	return !strings.HasPrefix(words, "/") && !strings.HasPrefix(words, "(") && !basisStart.MatchString(words) &&
		(code != "" || !isUnit(word) || len(word) < 3)
}

func hasNumeral(words string) bool {
	return strings.ContainsFunc(words, unicode.IsNumber) || slices.ContainsFunc(strings.Fields(words), func(word string) bool {
		n, rest := englishNumber(word)
		return n != nil && rest == "" || magnitudes[strings.ToLower(word)] != 0
	})
}

// between reads a range. Its ends share the currency, the magnitude and the unit that only one has: "$5-10 million".
func (n Notation) between(kind graph.Kind, words string) graph.Value {
	start := rangeStart.FindString(words)
	words = words[len(start):]
	for _, at := range rangeJoint.FindAllStringIndex(words, -1) {
		first, second := words[:at[0]], words[at[1]:]
		// "From 5 to 10" may be a change, and "5 and 10" a list.
		if strings.EqualFold(start, "between ") != strings.EqualFold(words[at[0]:at[1]], " and ") || strings.EqualFold(start, "from ") {
			continue
		}
		if beforeAmount.FindString(second) == "" {
			second = beforeAmount.FindString(first) + second
		}
		low, high := n.Parse(kind, first), n.withBasis(kind, second)
		// Bare digits around a dash are as likely to be years, a score or a reference.
		if low.Number == nil || high.Number == nil || low.Unit != "" && low.Unit != high.Unit ||
			high.Unit == "" && (anyYear.MatchString(first) || !strings.ContainsFunc(words, unicode.IsLetter)) {
			continue
		}
		bottom := *low.Number
		if own, _ := Scale(strings.Map(noDigit, first)); own == 1 {
			shared, _ := Scale(strings.Map(noDigit, strings.TrimSuffix(second, high.Basis)))
			if scaled := multiply(bottom, shared); scaled < *high.Number && (kind == graph.Money || shared > 1 && high.Unit != "m") {
				bottom = scaled
			}
		}
		if bottom < *high.Number {
			high.Number, high.Upper = &bottom, high.Number
			return high
		}
	}
	return graph.Value{Kind: kind}
}

func noDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return ' '
	}
	return r
}

// Rate returns what an amount is per, as "per year" for "a year" or "annually", or "".
func Rate(v graph.Value) string {
	words := strings.ToLower(v.Basis)
	if m := rate.FindStringSubmatch(words); m != nil {
		words = m[1]
	} else if rates[words] == "" {
		return ""
	}
	if unit, ok := rates[words]; ok {
		words = unit
	}
	return "per " + words
}

// Amount spells out a value that has a number, in a form that Read takes.
func Amount(v graph.Value) string {
	figure := strconv.FormatFloat(*v.Number, 'f', -1, 64)
	if v.Upper != nil {
		figure += " and " + strconv.FormatFloat(*v.Upper, 'f', -1, 64)
	}
	return strings.Join(strings.Fields(strings.Join([]string{string(v.Bound), figure, v.Unit, v.Basis}, " ")), " ")
}
