package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/names"
)

// Known is one name of a node that the user already had.
type Known struct {
	graph.Mention
	graph.Match
}

// grouping is a partition of names that only ever gets coarser.
type grouping struct {
	names  []*Name
	group  []int    // for each name, the index of the first name in its group
	family []string // by group
	// members and joins are by group too, so that a generic name in thousands of documents costs each the same.
	members [][]int
	joins   [][]join
	byStem  map[string][]int
	byScope map[scoped][]int
	// apart are the pairs that no join may unite. Those that the model parted bind only its own verdicts.
	apart, judgedApart [][2]int
}

type scoped struct {
	stem  string
	scope graph.DocumentID
}

type join struct {
	a, b   int
	reason string
}

// join unites two names' groups unless a split forbids it or, for anything but a decision, their families differ.
func (g *grouping) join(a, b int, reason string, decided bool) {
	low, high := min(g.group[a], g.group[b]), max(g.group[a], g.group[b])
	split := func(pair [2]int) bool {
		x, y := g.group[pair[0]], g.group[pair[1]]
		return min(x, y) == low && max(x, y) == high
	}
	if low == high || !decided && !compatible(g.family[low], g.family[high]) || slices.ContainsFunc(g.apart, split) {
		return
	}
	g.family[low] = cmp.Or(g.family[low], g.family[high])
	for _, i := range g.members[high] {
		g.group[i] = low
	}
	g.members[low], g.members[high] = append(g.members[low], g.members[high]...), nil
	g.joins[low], g.joins[high] = append(append(g.joins[low], g.joins[high]...), join{a, b, reason}), nil
}

// Cluster groups names into entities, and sets each name's Entity. It must be given all the names of a set of stems
// that no link, merge or known node leads out of.
func (r *Rules) Cluster(all []*Name, links []Link, known []Known) []graph.Entity {
	slices.SortFunc(all, func(a, b *Name) int { return a.Compare(b.NameID) })
	byStem := map[string][]int{}
	g := &grouping{names: all, byStem: byStem, byScope: map[scoped][]int{}, joins: make([][]join, len(all))}
	for i, n := range all {
		g.group, g.family = append(g.group, i), append(g.family, n.Family)
		at := scoped{n.Stem, n.Scope}
		byStem[n.Stem], g.byScope[at], g.members = append(byStem[n.Stem], i), append(g.byScope[at], i), append(g.members, []int{i})
	}
	decisions := r.decisionsOn(byStem)
	r.decide(g, decisions)

	each := func(stemA, stemB, reason string, alike func(a, b *Name) bool) {
		for _, a := range byStem[stemA] {
			for _, b := range g.byScope[scoped{stemB, all[a].Scope}] {
				if a != b && alike(all[a], all[b]) {
					g.join(a, b, reason, false)
				}
			}
		}
	}
	inferred := func(a, b *Name) bool { return !a.Literal() || !b.Literal() }
	for i, n := range all {
		if byStem[n.Stem][0] != i {
			continue // a generic name's stem has as many names as there are documents
		}
		each(n.Stem, n.Stem, "the same name", func(a, b *Name) bool { return a.Key == b.Key })
	}
	r.joinForms(g)
	links = unambiguous(slices.Concat(links, knownLinks(known)))
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B))
	})
	for _, link := range links {
		if link.Stated() {
			each(link.A, link.B, link.Reason, inferred)
		}
	}

	g.joinJudged(links)
	return r.entities(g, decisions, known)
}

// entities sets each name's Entity, and describes the groups that have a name to show.
func (r *Rules) entities(g *grouping, decisions []*graph.Decision, known []Known) (entities []graph.Entity) {
	ids := make([]digest.Key, len(g.names)) // by group
	taken := map[string]bool{}
	for i, n := range g.names {
		if ids[g.group[i]] != 0 || !n.Shown() {
			continue
		}
		// The id comes from the stem alone, unless namesakes have to be told apart.
		n.Entity = digest.Of("entity", n.Stem)
		if taken[n.Stem] {
			n.Entity = digest.Of("entity", n.Stem, n.Key, n.Family, string(n.Scope))
		}
		taken[n.Stem], ids[g.group[i]] = true, n.Entity
		entities = append(entities, r.describe(g, i, decisions, known))
	}
	for i, n := range g.names {
		if ids[g.group[i]] == 0 {
			ids[g.group[i]] = digest.Of("rejected", n.Stem, n.Key, n.Family, string(n.Scope))
		}
		n.Entity = ids[g.group[i]]
	}
	return entities
}

// variants reports whether two names of one stem are forms of one name. Orlo Ltd and Orlo GmbH are not, although
// plain Orlo is a form of both.
func variants(a, b NameID) bool {
	_, formA := names.Stem(a.Key)
	_, formB := names.Stem(b.Key)
	firms := compatible(a.Family, organization) && compatible(b.Family, organization)
	return formA == formB || firms && (formA == "" || formB == "")
}

// decisionsOn returns the corpus-wide decisions that name any of the stems, newest first.
func (r *Rules) decisionsOn(stems map[string][]int) []*graph.Decision {
	var decisions []*graph.Decision
	for stem := range stems {
		for _, d := range r.decisions[stem] {
			if d.Document == "" {
				decisions = append(decisions, d)
			}
		}
	}
	slices.SortFunc(decisions, func(a, b *graph.Decision) int { return compareSteps(b, a) })
	return slices.Compact(decisions)
}

// decide applies merges and splits, newest first, so that an older one gives way where they disagree.
func (r *Rules) decide(g *grouping, decisions []*graph.Decision) {
	for _, d := range decisions {
		if !merges(d) && d.Action != graph.Split {
			continue
		}
		// A split is exact, since it may part two forms of one name. A merge outlives a change of form.
		matches := r.exactly
		if merges(d) {
			matches = func(mentions []graph.Mention, id NameID) bool {
				return r.exactly(mentions, id) || id.Scope == "" && r.covers(mentions, id)
			}
		}
		for a, subject := range g.names {
			if !matches(d.Subject, subject.NameID) {
				continue
			}
			for b, object := range g.names {
				switch {
				case !matches(d.Object, object.NameID):
				case merges(d):
					g.join(a, b, fmt.Sprintf("merged by decision %d", d.ID), true)
				case g.group[a] != g.group[b]:
					g.apart = append(g.apart, [2]int{a, b})
				}
			}
		}
	}
}

// knownLinks joins the names of one known node, leaving out any name that several nodes have.
func knownLinks(known []Known) []Link {
	nodes := map[string][]graph.Match{}
	for _, k := range known {
		if stem := StemOf(k.Name); !slices.Contains(nodes[stem], k.Match) {
			nodes[stem] = append(nodes[stem], k.Match)
		}
	}
	var links []Link
	for a, x := range nodes {
		for b, y := range nodes {
			if a < b && len(x) == 1 && slices.Equal(x, y) {
				links = append(links, Link{A: a, B: b, Reason: "both are names of one of your nodes"})
			}
		}
	}
	return links
}
