package resolve

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

var (
	// Mr and Mrs are left out: Mrs Roth is often not the Roth just named.
	titles = set("dr prof professor sir president senator governor general captain judge minister mayor")
	// A name that differs by one of these is a relative or a namesake.
	generations = set("jr sr junior senior ii iii iv")
	// A firm's first words are its short form only if the rest say what kind of body it is, not which part of one.
	parts = set("research labs studios foundation press institute school college department division center centre " +
		"europe asia america uk usa japan china international ventures capital")
)

// shortestAcronym is the fewest letters that are taken for a name's initials without a definition. Two match by chance.
const shortestAcronym = 3

// maxRivals bounds the work on a document in which thousands of names share a word; so many are ambiguous anyway.
const maxRivals = 64

// shortened finds the mentions that are a short form, or the initials, of exactly one fuller mention.
func (t *text) shortened() map[graph.Mention]alias {
	words := make([][]string, len(t.mentions))
	byWord := map[string][]int{}
	anyAcronym := slices.ContainsFunc(t.mentions, func(c candidate) bool { return acronymLetters(c.Name) != "" })
	for i, c := range t.mentions {
		if strings.ContainsFunc(c.Stem, func(r rune) bool { return names.Unspaced(r) || r == '+' || r == '#' }) {
			continue
		}
		words[i] = names.Terms(strings.TrimPrefix(c.Stem, "the "))
		for c.Family == person && len(words[i]) > 1 && titles[words[i][0]] {
			words[i] = words[i][1:]
		}
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words[i]))) {
			byWord[word] = append(byWord[word], i)
		}
		if anyAcronym && len(words[i]) > 1 {
			for _, letters := range initials(c.Name) {
				byWord["."+letters] = append(byWord["."+letters], i)
			}
		}
	}

	aliases := map[graph.Mention]alias{}
	for i, short := range t.mentions {
		if len(words[i]) == 0 {
			continue
		}
		letters := acronymLetters(short.Name)
		kind, rivals := acronym, byWord["."+letters]
		if len(rivals) == 0 || len(letters) < shortestAcronym {
			kind, rivals = shortForm, byWord[words[i][len(words[i])-1]]
		}
		if len(rivals) > maxRivals {
			continue
		}
		var fits []int
		for _, j := range rivals {
			full := t.mentions[j]
			alike := short.Family == full.Family && (short.Family != "" || short.Type == full.Type) ||
				kind == acronym && compatible(short.Family, full.Family)
			if alike && full.Stem != short.Stem && (kind == acronym || t.shortens(short, full, words[i], words[j])) {
				fits = append(fits, j)
			}
		}
		if j, ok := t.fullest(fits, words); ok && !t.related[[2]string{short.Stem, t.mentions[j].Stem}] {
			full := t.mentions[j]
			// Where a text calls someone by their surname, the bare given name is likelier to be another person.
			surname := words[j][len(words[j])-1]
			other := full.Family == person && len(words[i]) == 1 && words[i][0] != surname && len(t.byTerm[surname]) > 0
			// Writers give a name in full before they shorten it.
			early := len(words[i]) < len(words[j]) && t.introduction(short.Name).offset < t.introduction(full.Name).offset
			if kind == acronym || !other && !early {
				aliases[short.Mention] = alias{full.Mention, kind, t.introduction(full.Name).sentence}
			}
		}
	}
	return aliases
}

// fullest picks the one name of which all the other fits are forms too.
func (t *text) fullest(fits []int, words [][]string) (int, bool) {
	if len(fits) == 0 {
		return 0, false
	}
	best := slices.MaxFunc(fits, func(a, b int) int { return len(t.mentions[a].Key) - len(t.mentions[b].Key) })
	for _, j := range fits {
		a, b := t.mentions[j], t.mentions[best]
		if !slices.Equal(words[j], words[best]) && !t.shortens(a, b, words[j], words[best]) {
			return 0, false
		}
	}
	return best, true
}

func (t *text) shortens(short, full candidate, shortWords, fullWords []string) bool {
	if len(shortWords) > len(fullWords) || strings.ContainsFunc(full.Stem, unicode.IsDigit) {
		return false
	}
	switch short.Family {
	case person:
		if slices.Equal(shortWords, fullWords) {
			// Only a title differs: "Dr Roth" is the fuller form of "Roth", and "Ana Roth" the plainer of "Dr Ana Roth".
			return (len(shortWords) == 1) == (len(short.Stem) < len(full.Stem))
		}
		return personShortens(shortWords, fullWords)
	case organization:
		_, legal := names.Stem(short.Key)
		rest := fullWords[len(shortWords):]
		if legal != "" || len(rest) == 0 {
			return false
		}
		if !slices.Equal(shortWords, fullWords[:len(shortWords)]) {
			// "the Commission", "the Spurs"
			return len(shortWords) == 1 && shortWords[0] == rest[len(rest)-1] && t.introduction(short.Name).definite
		}
		// "Orlo" for Orlo Mills and "the University" for the University of Velm, but no part for its whole.
		return !slices.ContainsFunc(rest, func(word string) bool { return parts[word] }) &&
			(len(shortWords) == 1 || len(rest) <= 2 && !minor[rest[0]])
	}
	return false
}

// personShortens takes a surname, a given name, and a full name less its middle names or with initials for them.
func personShortens(short, full []string) bool {
	last := len(full) - 1
	if generations[full[last]] || slices.Contains(full, "of") {
		return false
	}
	if len(short) == 1 {
		return len(short[0]) > 1 && (short[0] == full[0] || short[0] == full[last])
	}
	if short[len(short)-1] != full[last] {
		return false
	}
	rest := full[:last]
	for _, word := range short[:len(short)-1] {
		i := slices.IndexFunc(rest, func(f string) bool { return f == word || len(word) == 1 && f[0] == word[0] })
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

// respelt finds the mentions that differ from another only by an article, accents or punctuation.
// Across documents such names may be different things, so there they are left to the model.
func (t *text) respelt() map[graph.Mention]alias {
	type form struct{ bare, family string }
	plainest := map[form]candidate{}
	forms := make([]form, len(t.mentions))
	for i, c := range t.mentions {
		bare := cmp.Or(acronymLetters(c.Name), strings.Join(plainWords(c.Stem), " "), c.Stem)
		if strings.ContainsFunc(c.Stem, names.Unspaced) || len(numbers(c.Stem)) > 0 {
			bare = c.Stem
		}
		forms[i] = form{bare, cmp.Or(c.Family, c.Type)}
		if best, ok := plainest[forms[i]]; !ok || len(c.Stem) < len(best.Stem) {
			plainest[forms[i]] = c
		}
	}
	aliases := map[graph.Mention]alias{}
	for i, c := range t.mentions {
		if best := plainest[forms[i]]; best.Stem != c.Stem && !t.related[[2]string{c.Stem, best.Stem}] {
			aliases[c.Mention] = alias{full: best.Mention, kind: respelling}
		}
	}
	return aliases
}

// OmitsMiddle reports whether a name is an entity's without its middle initials, or a person's without middle names.
func OmitsMiddle(short, full, entityType string) bool {
	x, y := plainWords(StemOf(short)), plainWords(StemOf(full))
	if len(x) < 2 || len(x) > len(y) || x[0] != y[0] || !personShortens(x, y) {
		return false
	}
	spelt := func(word string) bool { return len([]rune(word)) > 1 && !slices.Contains(x, word) }
	return commonFamilies[names.Fold(entityType)] == person || !slices.ContainsFunc(y, spelt)
}
