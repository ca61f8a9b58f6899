package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/relata/relata/graph"
)

// Untyped is the type of an entity that nothing gives a type.
const Untyped = "Entity"

// preferred orders spellings by how well they name an entity: a full name, in mixed case, that most documents use.
func preferred(a, b Tally) int {
	oneCase := func(t Tally) bool { return t.Text == strings.ToUpper(t.Text) || t.Text == strings.ToLower(t.Text) }
	return cmp.Or(
		compareBool(a.Rejected, b.Rejected),
		compareBool(a.Local != "", b.Local != ""),
		compareBool(oneCase(a), oneCase(b)),
		cmp.Compare(b.Documents, a.Documents),
		compareBool(!norm.NFC.IsNormalString(a.Text), !norm.NFC.IsNormalString(b.Text)),
		cmp.Compare(len(b.Text), len(a.Text)),
		a.compare(b.Spelling),
	)
}

// describe makes the entity for the group whose first shown name is first.
func (r *Rules) describe(g *grouping, first int, decisions []*graph.Decision, known []Known) graph.Entity {
	var members []int
	types := map[string]int{}
	for _, i := range slices.Sorted(slices.Values(g.members[g.group[first]])) {
		if !g.names[i].Shown() {
			continue
		}
		members = append(members, i)
		for _, t := range g.names[i].Spellings {
			if !t.Rejected && t.Local == "" && t.Type != "" && t.Type != Untyped {
				types[t.Type] += t.Documents
			}
		}
	}
	e := graph.Entity{ID: graph.EntityID(g.names[first].Entity.String()), Type: Untyped}
	if len(types) > 0 {
		e.Type = slices.MinFunc(slices.Collect(maps.Keys(types)), func(a, b string) int {
			return cmp.Or(cmp.Compare(types[b], types[a]), cmp.Compare(a, b))
		})
	}

	main := r.mainName(g, members, decisions)
	reasons := g.reasons(main)
	e.Name = g.names[main].Mention().Name
	for _, d := range decisions {
		if d.Action == graph.Rename && r.namesAny(d.Subject, g, members) >= 0 {
			e.Aliases = append(e.Aliases, graph.Alias{Name: e.Name, Reason: fmt.Sprintf("its name before decision %d", d.ID)})
			e.Name = d.To
			break
		}
	}
	for _, i := range members {
		for _, t := range g.names[i].Spellings {
			if !t.Rejected {
				e.Aliases = append(e.Aliases, graph.Alias{Name: t.Text, Reason: cmp.Or(t.Local, reasons[i])})
			}
		}
		for _, k := range known {
			if r.covers([]graph.Mention{k.Mention}, g.names[i].NameID) && g.names[i].Scope == "" {
				e.Matches = append(e.Matches, k.Match)
			}
		}
	}
	slices.SortStableFunc(e.Aliases, func(a, b graph.Alias) int { return cmp.Compare(a.Name, b.Name) })
	e.Aliases = slices.CompactFunc(e.Aliases, func(a, b graph.Alias) bool { return a.Name == b.Name })
	e.Aliases = slices.DeleteFunc(e.Aliases, func(a graph.Alias) bool { return a.Name == e.Name })
	slices.SortFunc(e.Matches, func(a, b graph.Match) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Key, b.Key))
	})
	e.Matches = slices.Compact(e.Matches)
	return e
}

// mainName picks the member that names the entity: the one that the latest merge kept, or else the best spelt.
func (r *Rules) mainName(g *grouping, members []int, decisions []*graph.Decision) int {
	for _, d := range decisions {
		if d.Action == graph.Merge && r.namesAny(d.Object, g, members) >= 0 {
			// A later change of type has added copies of the kept name.
			kept := slices.DeleteFunc(slices.Clone(d.Subject), func(m graph.Mention) bool { return m.Name != d.Subject[0].Name })
			if i := r.namesAny(kept, g, members); i >= 0 {
				return i
			}
		}
	}
	return slices.MinFunc(members, func(a, b int) int {
		return preferred(slices.MinFunc(g.names[a].Spellings, preferred), slices.MinFunc(g.names[b].Spellings, preferred))
	})
}

// namesAny returns the member that the mentions name, exactly if possible, or -1.
func (r *Rules) namesAny(mentions []graph.Mention, g *grouping, members []int) int {
	found := -1
	for _, i := range members {
		id := g.names[i].NameID
		if r.exactly(mentions, id) {
			return i
		}
		if found < 0 && id.Scope == "" && r.covers(mentions, id) {
			found = i
		}
	}
	return found
}

// reasons gives each member of a group the join by which it is reached from the main name.
func (g *grouping) reasons(main int) map[int]string {
	reasons := map[int]string{main: "the same name apart from case or Unicode form"}
	for queue := []int{main}; len(queue) > 0; queue = queue[1:] {
		for _, j := range g.joins[g.group[main]] {
			for _, step := range [][2]int{{j.a, j.b}, {j.b, j.a}} {
				if _, seen := reasons[step[1]]; step[0] == queue[0] && !seen {
					reasons[step[1]], queue = j.reason, append(queue, step[1])
				}
			}
		}
	}
	return reasons
}
