package resolve

import (
	"cmp"
	"maps"
	"slices"

	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/verdict"
)

const (
	judgedSame      = "a near match that the model judged the same"
	judgedDifferent = "judged different"
)

// Same is the link that the model's "same" makes.
func Same(a, b string) Link { return Link{A: min(a, b), B: max(a, b), Reason: judgedSame} }

// Different is the model's "different". No chain of verdicts joins its two stems.
func Different(a, b string) Link { return Link{A: min(a, b), B: max(a, b), Reason: judgedDifferent} }

// Judged reports whether the model made the link.
func (l Link) Judged() bool { return l.Reason == judgedSame }

// judgedPairs returns the pairs of names that the verdicts of one kind cover.
func (g *grouping) judgedPairs(links []Link, reason string) (pairs [][2]int) {
	for _, link := range links {
		if link.Reason != reason {
			continue
		}
		// A verdict crosses families only if it can have been about nothing else.
		before := len(pairs)
		for _, fit := range []func(a, b string) bool{compatible, placeAndBody} {
			for _, a := range g.byScope[scoped{link.A, ""}] {
				for _, b := range g.byScope[scoped{link.B, ""}] {
					if x, y := g.names[a], g.names[b]; !x.Literal() && !y.Literal() && fit(x.Family, y.Family) {
						pairs = append(pairs, [2]int{a, b})
					}
				}
			}
			if len(pairs) > before {
				break
			}
		}
	}
	return pairs
}

// joinJudged applies the model's verdicts, to the fullest names first. A name that fits two things joins neither.
func (g *grouping) joinJudged(links []Link) {
	same := g.judgedPairs(links, judgedSame)
	if len(same) == 0 {
		return
	}
	different := g.judgedPairs(links, judgedDifferent)
	g.apart = slices.Concat(g.apart, g.judgedApart, different)
	words := make([]int, len(g.names))
	for i, n := range g.names {
		words[i] = length(n.Stem)
	}
	partners := map[int][]int{} // those that are no shorter
	for _, pair := range same {
		for _, p := range [][2]int{pair, {pair[1], pair[0]}} {
			if words[p[0]] <= words[p[1]] {
				partners[p[0]] = append(partners[p[0]], p[1])
			}
		}
	}
	torn := func(i int) bool {
		return slices.ContainsFunc(different, func(p [2]int) bool {
			return slices.Contains(partners[i], p[0]) && slices.Contains(partners[i], p[1])
		})
	}
	order := slices.SortedFunc(maps.Keys(partners), func(a, b int) int { return cmp.Or(words[b]-words[a], a-b) })
	for _, i := range order {
		fuller := slices.DeleteFunc(slices.Clone(partners[i]), func(j int) bool { return words[j] == words[i] })
		if torn(i) || g.several(fuller) {
			continue
		}
		for _, j := range partners[i] {
			if words[j] > words[i] || !torn(j) {
				g.join(i, j, judgedSame, placeAndBody(g.family[g.group[i]], g.family[g.group[j]]))
			}
		}
	}
}

// several reports whether the names are more than one thing. A verdict covers a whole stem, so it is enough that one
// group has a name of each.
func (g *grouping) several(members []int) bool {
	return len(members) > 0 && !slices.ContainsFunc(members, func(i int) bool {
		return !slices.ContainsFunc(members, func(j int) bool {
			return !slices.ContainsFunc(g.byStem[g.names[j].Stem], func(k int) bool { return g.group[k] == g.group[i] })
		})
	})
}

func formOf(id NameID) string {
	_, form := names.Stem(id.Key)
	return id.Stem + "\n" + form
}

// FormPair is what the verdict on two names of one stem is stored under.
func FormPair(a, b NameID) verdict.Pair {
	x, y := formOf(a), formOf(b)
	if placeAndBody(a.Family, b.Family) {
		x, y = a.Stem+"\n="+a.Family, b.Stem+"\n="+b.Family
	}
	return verdict.Pair{Kind: verdict.Forms, A: min(x, y), B: max(x, y)}
}

// Forms returns the pairs to ask about when one name is typed as a place and as a body, or a plain name would join
// firms of different legal forms, such as a parent and its subsidiary.
func (p *Profile) Forms() (all []Candidate) {
	of := func(family string) int {
		return slices.IndexFunc(p.Names, func(n *Name) bool { return n.Family == family && !n.Literal() })
	}
	if i, j := of(organization), of(place); i >= 0 && j >= 0 {
		all = append(all, Candidate{p.Names[i], p.Names[j], NamedAfter})
	}
	byForm := map[string]*Name{}
	for _, n := range slices.Backward(p.Names) {
		if compatible(n.Family, organization) {
			byForm[formOf(n.NameID)] = n
		}
	}
	if byForm[p.Stem+"\n"] == nil || len(byForm) < 3 {
		return all
	}
	forms := slices.Sorted(maps.Keys(byForm))
	for i, a := range forms {
		for _, b := range forms[i+1:] {
			all = append(all, Candidate{byForm[a], byForm[b], Tied})
		}
	}
	return all
}

// joinForms joins the names of each stem that differ in punctuation or legal form. A plain name goes first to the
// firm that the model took it for, and joins none that the model told apart.
func (r *Rules) joinForms(g *grouping) {
	const reason = "the same name apart from punctuation or legal form"
	var first, rest, across [][2]int
	decided := len(g.apart)
	for a, x := range g.names {
		for _, b := range g.byScope[scoped{x.Stem, x.Scope}] {
			y := g.names[b]
			if a == b || x.Literal() && y.Literal() {
				continue
			}
			switch answer := r.forms[FormPair(x.NameID, y.NameID)]; {
			case answer == verdict.Different:
				g.apart = append(g.apart, [2]int{a, b})
			case answer == verdict.Same && placeAndBody(x.Family, y.Family):
				across = append(across, [2]int{a, b})
			case !variants(x.NameID, y.NameID):
			case answer == verdict.Same:
				first = append(first, [2]int{a, b})
			default:
				rest = append(rest, [2]int{a, b})
			}
		}
	}
	for _, pair := range append(first, rest...) {
		g.join(pair[0], pair[1], reason, false)
	}
	for _, pair := range across {
		g.join(pair[0], pair[1], judgedSame, true)
	}
	g.judgedApart, g.apart = slices.Clone(g.apart[decided:]), g.apart[:decided]
}
