package resolve

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

const (
	quotes      = `"“”'‘’「」『』*`
	capitalised = `\p{Lu}[\p{L}\p{M}\p{N}&'’.-]*`
	joiner      = `(?:of|the|for|de|du|la|van|von|der|&)`
	properName  = capitalised + `(?:(?:\s+` + joiner + `)*\s+` + capitalised + `)*(?:,\s+(?:Inc|Ltd|LLC)\b\.?)?`
	quotedTerm  = `(?:[Tt]he\s+)?[` + quotes + `]+\s*([^` + quotes + `()\n]{1,60}?)\s*[` + quotes + `]+`
	hereinafter = `(?:herein(?:after)?|hereafter)\s+(?:(?:referred\s+to\s+as|called|known\s+as)\s+)?`
	knownAs     = `(?:(?:also|better|formerly|previously|now)\s+(?:known\s+as|called|named)|formerly|trading\s+as|` +
		`doing\s+business\s+as|a\.?k\.?a\.?)\s+`
	afterName = " \t\r\n\f," + quotes
	// reach is how far before a definition its name may start.
	reach = 300
)

// A form is one way to define a name. It is tried only near one of its cues, which keeps plain prose cheap.
type form struct {
	cues []string
	// pattern's first group is the alias. A second is the full name, which otherwise ends where the match starts.
	pattern *regexp.Regexp
	kind    string
}

var forms = []form{
	{[]string{"("}, regexp.MustCompile(`\(\s*(?:` + hereinafter + `)?` + quotedTerm + `\s*\)`), definedTerm},
	{[]string{"(the ", "(herein"}, regexp.MustCompile(`\((?:` + hereinafter + `)?(the\s+` + capitalised + `)\)`), definedTerm},
	{[]string{"herein", "hereafter"}, regexp.MustCompile(`[,(]?\s*` + hereinafter + `(?:the\s+)?[` + quotes + `]*((?:the\s+)?` + properName + `)`), definedTerm},
	{[]string{"mean", "refers to"}, regexp.MustCompile(`(?:[Tt]he\s+)?[` + quotes + `]*(` + properName + `)[` + quotes + `]*\s+(?:means|shall\s+mean|refers\s+to)\s+(?:the\s+)?(` + properName + `)`), definedTerm},
	{[]string{"” is", `" is`}, regexp.MustCompile(quotedTerm + `\s+is\s+(` + properName + `)\s*(?:[.,;]|$)`), definedTerm},
	{[]string{"简称", "以下", "下称"}, regexp.MustCompile(`[（(，]\s*(?:以下简称|以下称|简称|下称|以下)[为：:、]?\s*[` + quotes + `]?([^` + quotes + `（）()，。、]{1,20})`), definedTerm},
	{[]string{"方：", "方:"}, regexp.MustCompile(`([甲乙丙丁买卖供需]方)[：:]\s*([^\s，。；（(]{2,40})`), definedTerm},
	{[]string{"("}, regexp.MustCompile(`\(\s*(\p{Lu}[\p{L}\p{N}.&-]{1,11})\s*[),;]`), acronym},
	{[]string{":"}, regexp.MustCompile(`\(\s*\p{Lu}\p{Ll}+(?:ish|ese|ian|ic|ch|an|in|ew|ek|ai|du|di)\s*:\s*([^,;()\[\]]{1,80}?)\s*[,;)]`), translation},
	{[]string{"("}, regexp.MustCompile(`\(\s*[` + quotes + `]?\s*(\p{Lu}[^:,;()` + quotes + `]{1,80}?)\s*[` + quotes + `]?\s*\)`), gloss},
	{[]string{"born"}, regexp.MustCompile(`[,(]\s*born\s+(` + properName + `)`), birthName},
	{[]string{"known as", "formerly", " called", " named", "trading as", "business as", "aka", "a.k.a"}, regexp.MustCompile(`[,(]\s*` + knownAs + `(?:the\s+)?[` + quotes + `]*\s*(` + properName + `)`), otherName},
}

var (
	trailingName = regexp.MustCompile(`(` + properName + `)[\s*]*$`)
	// described is a name and a description of it: "Orlo Mills Ltd, a company registered in Leeds".
	described        = regexp.MustCompile(`(` + properName + `)\**(?:\s*,\s+(?:an?|of|whose|with|having|incorporated|registered)\s|\s+\((?:company|registered|no)\b[^()]*\))`)
	trailingUnspaced = regexp.MustCompile(`[\p{Han}\p{Katakana}ーA-Za-z0-9]{2,40}$`)
	// lead is what stands before a name in a contract's first sentence, and is capitalised or unspaced like it.
	lead = regexp.MustCompile(`^(?:(?:Between|BETWEEN|And|AND|By|With|The|In|On)\s+|本(?:合同|协议)由|[与和由])+`)
)

// defined applies the forms to the whole text.
func (t *text) defined() (map[graph.Mention]alias, []Link) {
	aliases := map[graph.Mention]alias{}
	contested := map[graph.Mention]bool{}
	var links []Link
	for i, chunk := range t.chunks {
		for _, f := range forms {
			if !slices.ContainsFunc(f.cues, func(cue string) bool { return strings.Contains(chunk.Text, cue) }) {
				continue
			}
			for _, at := range f.pattern.FindAllStringSubmatchIndex(chunk.Text, -1) {
				short := trimName(chunk.Text[at[2]:at[3]])
				users := t.byTerm[term(short)]
				if len(users) == 0 && f.kind != otherName {
					continue
				}
				definition := t.sentenceAt(i, at[2])
				full := t.fullName(f, chunk.Text, at, min(definition.Start-chunk.Start, at[0]), short)
				if full == "" || term(full) == term(short) {
					continue
				}
				if f.kind == otherName && strings.Contains(short, " ") && strings.Contains(full, " ") {
					links = append(links, Link{A: StemOf(full), B: StemOf(short), Reason: otherName})
					continue
				}
				for _, user := range users {
					a := alias{t.mention(full, user), f.kind, definition}
					if earlier, ok := aliases[user.Mention]; !ok {
						aliases[user.Mention] = a
					} else if term(earlier.full.Name) != term(full) {
						contested[user.Mention] = true
					}
				}
			}
		}
	}
	for m := range contested {
		delete(aliases, m)
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) })
	return aliases, slices.Compact(links)
}

// mention prefers the document's own mention of a full name, which has the better type.
func (t *text) mention(full string, user candidate) graph.Mention {
	for _, c := range t.byTerm[term(full)] {
		if c.Key == names.Fold(full) {
			return c.Mention
		}
	}
	return graph.Mention{Name: full, Type: user.Type}
}

// fullName returns the name that a match defines short as, or "". The match's sentence starts at from.
func (t *text) fullName(f form, chunk string, at []int, from int, short string) string {
	if len(at) > 4 {
		return trimName(chunk[at[4]:at[5]])
	}
	before := strings.ToValidUTF8(chunk[max(from, at[0]-reach):at[0]], "")
	switch f.kind {
	case acronym:
		if len(acronymLetters(short)) < shortestAcronym {
			return spelledOut(before, short)
		}
		// An acronym may come from another language, or from whole syllables.
		return cmp.Or(spelledOut(before, short), t.claimed(before, short))
	case gloss:
		// After a person or a place, brackets usually hold a role or a region.
		if family := t.byTerm[term(short)][0].Family; family == person || family == place || !strings.Contains(short, " ") {
			return ""
		}
		fallthrough
	case translation, birthName:
		return t.claimed(before, short)
	}
	// An earlier party's definition is not part of this one.
	for _, closer := range []string{`")`, "”)", "*)", "）"} {
		if i := strings.LastIndex(before, closer); i >= 0 {
			before = before[i+len(closer):]
		}
	}
	if m := described.FindStringSubmatch(before); m != nil && f.kind == definedTerm {
		return trimName(lead.ReplaceAllString(m[1], ""))
	}
	before = strings.TrimRight(before, afterName)
	run := trailingUnspaced.FindString(before)
	if !strings.ContainsFunc(run, names.Unspaced) {
		return trimName(lead.ReplaceAllString(strings.TrimSpace(trailingName.FindString(before)), ""))
	}
	// Without spaces, only a claim can say where the name starts.
	for i := range run {
		if len(t.byTerm[term(run[i:])]) > 0 {
			return run[i:]
		}
	}
	return lead.ReplaceAllString(run, "")
}

// trimName cuts a matched name at the end of its sentence.
func trimName(name string) string {
	if i := strings.Index(name, "\n\n"); i >= 0 {
		name = name[:i]
	}
	words := strings.Fields(strings.Trim(name, " *"))
	for i, word := range words {
		bare, dotted := strings.CutSuffix(word, ".")
		if !dotted {
			continue
		}
		_, legal := names.Stem(names.Fold("x " + word))
		if last := i == len(words)-1; !last && legal == "co" || len(bare) <= 2 && !last || strings.Contains(bare, ".") {
			continue
		}
		words = append(words[:i], bare)
		break
	}
	return strings.Join(words, " ")
}

// spelledOut returns the words at the end of before whose initials make the acronym, or "".
func spelledOut(before, short string) string {
	letters := acronymLetters(short)
	if letters == "" {
		return ""
	}
	words := strings.Fields(before)
	for n := 2; n <= min(len(words), 2*len(letters)+2); n++ {
		name := strings.Trim(strings.Join(words[len(words)-n:], " "), quotes)
		if first := names.Terms(name); len(first) > 0 && !minor[first[0]] && slices.Contains(initials(name), letters) {
			return name
		}
	}
	return ""
}

// claimed returns the claimed name at the end of before if it can be what short stands for, or "".
func (t *text) claimed(before, short string) string {
	const longestName = 12
	users, words := t.byTerm[term(short)], strings.Fields(strings.TrimRight(before, afterName))
	for n := min(len(words), longestName); n > 0 && len(users) > 0; n-- {
		name := strings.TrimLeft(strings.Join(words[len(words)-n:], " "), quotes)
		for _, full := range t.byTerm[term(name)] {
			if full.Type == users[0].Type && !t.related[[2]string{full.Stem, users[0].Stem}] {
				return full.Name
			}
		}
	}
	return ""
}

// acronymLetters returns a name's letters in lower case if it looks like an acronym, or "".
func acronymLetters(name string) string {
	name = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "the "), "The "), "s")
	var letters []rune
	upper := 0
	for _, r := range name {
		switch {
		case unicode.IsUpper(r):
			upper++
			letters = append(letters, unicode.ToLower(r))
		case unicode.IsLower(r):
			letters = append(letters, r)
		case r != '.' && r != '&':
			return ""
		}
	}
	if upper < 2 || len(letters) > 10 || upper+1 < len(letters) {
		return ""
	}
	return string(letters)
}

var minor = set("of the and for in on at to de du des la le der und y a an")

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var possessives = strings.NewReplacer("'s", "", "’s", "")

// initials returns the acronyms that a name may have: with its minor words and legal form, and without.
func initials(name string) []string {
	var acronyms []string
	for _, form := range []string{name, StemOf(name)} {
		var all, major []rune
		for _, word := range names.Terms(possessives.Replace(form)) {
			first := []rune(word)[0]
			if all = append(all, first); !minor[word] {
				major = append(major, first)
			}
		}
		acronyms = append(acronyms, string(all), string(major))
	}
	slices.Sort(acronyms)
	return slices.Compact(acronyms)
}
