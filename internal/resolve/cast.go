package resolve

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/brief"
	"github.com/relata/relata/internal/text/names"
)

const (
	declaredAlias = "another name within its document"
	declaredName  = "a document uses it as another name"
)

// cast is who is who in a document, as the readers of its chunks have said.
type cast struct {
	rules *Rules
	// roles is keyed by the brief.Key of each referent's name, and claims by that of each of its other words.
	roles  map[string]*role
	claims map[string][]declaration
	// opening is the number of chunks whose word later ones were told of.
	opening int
}

// role is the referents of one name. Roles that are one thing lead to one of them.
type role struct {
	name, family string
	generic      bool
	declared     []declaration
	into         *role
}

// declaration is a referent, with its Span in the document, and the position of its chunk.
type declaration struct {
	graph.Referent
	role  *role
	chunk int
}

func (r *role) main() *role {
	for r.into != nil {
		r = r.into
	}
	return r
}

// hasProperName reports whether words are a name of the thing, and not a term for it.
func (r *role) hasProperName(words string) bool {
	same := func(other string) bool { return brief.Same(other, words) }
	isTerm := func(d declaration) bool { return slices.ContainsFunc(d.Terms, same) }
	return !slices.ContainsFunc(r.declared, isTerm)
}

// IsTerm reports whether an alias is one such as "the Company", which says nothing about another document.
func IsTerm(a graph.Alias) bool { return a.Reason == definedTerm }

// newCast returns nil if no reader declared anything. A nil cast knows nobody.
func (r *Rules) newCast(doc Document, briefs *brief.Document) *cast {
	c := &cast{rules: r, roles: map[string]*role{}, claims: map[string][]declaration{}, opening: briefs.Opening()}
	var order []string
	for position, chunk := range doc.Chunks {
		for _, referent := range chunk.Referents {
			referent, ok := briefs.Place(referent, position)
			if !ok {
				continue
			}
			key := brief.Key(referent.Name)
			if c.roles[key] == nil {
				c.roles[key], order = &role{name: tidy(referent.Name), family: r.family(referent.Type)}, append(order, key)
			}
			d := declaration{referent, c.roles[key], position}
			d.role.generic, d.role.declared = d.role.generic || referent.Generic, append(d.role.declared, d)
			for _, words := range slices.Concat(referent.Aliases, referent.Terms) {
				c.claims[brief.Key(words)] = append(c.claims[brief.Key(words)], d)
			}
		}
	}
	if len(order) == 0 {
		return nil
	}
	for _, key := range order {
		c.join(c.roles[key], c.sole(key))
	}
	return c
}

// join makes one of a role and the one that has its name as an alias, under the fuller proper name.
func (c *cast) join(r *role, owner *declaration) {
	if owner == nil || !compatible(r.family, owner.role.family) {
		return
	}
	// A reader that lists both as things of their own has told them apart.
	if !r.generic && slices.ContainsFunc(r.declared, func(d declaration) bool { return d.chunk == owner.chunk }) {
		return
	}
	kept, other := owner.role.main(), r.main()
	if kept == other {
		return
	}
	// A term is no fuller name, however long.
	proper := slices.ContainsFunc(owner.Aliases, func(alias string) bool { return brief.Same(alias, r.name) })
	if proper && cmp.Or(compareBool(kept.generic, other.generic), len(other.name)-len(kept.name)) > 0 {
		kept, other = other, kept
	}
	other.into, kept.declared = kept, append(kept.declared, other.declared...)
}

// sole returns the first declaration of words, unless they are declared for several things.
func (c *cast) sole(key string) *declaration {
	all := c.claims[key]
	if len(all) == 0 || slices.ContainsFunc(all, func(d declaration) bool { return d.role.main() != all[0].role.main() }) {
		return nil
	}
	return &all[0]
}

// decide replaces words that stand for several things by the name of the one that is meant in a chunk: by its own
// reader's word, or else the opening's, or else the last before it.
func (c *cast) decide(words *string, chunk int) []graph.Span {
	if c == nil {
		return nil
	}
	key := brief.Key(*words)
	if len(c.claims[key]) < 2 || c.sole(key) != nil || c.roles[key] != nil && !c.roles[key].generic {
		return nil
	}
	rank := func(d declaration) int {
		switch {
		case d.chunk == chunk:
			return chunk + 2
		case d.chunk > chunk:
			return -1
		case d.chunk < c.opening:
			return chunk + 1
		}
		return d.chunk
	}
	best := slices.MaxFunc(c.claims[key], func(a, b declaration) int { return rank(a) - rank(b) })
	rival := func(d declaration) bool { return rank(d) == rank(best) && d.role.main() != best.role.main() }
	if rank(best) < 0 || slices.ContainsFunc(c.claims[key], rival) {
		return nil
	}
	*words = best.role.main().name
	return []graph.Span{best.Span}
}

// roleOf returns the thing that words stand for throughout the document, and a sentence that says so, or nil.
func (c *cast) roleOf(words string) (*role, graph.Span) {
	if c == nil {
		return nil, graph.Span{}
	}
	key := brief.Key(words)
	r, d := c.roles[key], c.sole(key)
	switch {
	case d != nil && (r == nil || r.main() == d.role.main()):
		return d.role.main(), d.Span
	case r != nil:
		return r.main(), r.main().declared[0].Span
	}
	return nil, graph.Span{}
}

// same reports whether two different names are declared to be one thing.
func (c *cast) same(a, b string) bool {
	x, _ := c.roleOf(a)
	y, _ := c.roleOf(b)
	return x != nil && x == y
}

// generic reports whether a name holds only in its document.
func (c *cast) generic(name string) bool {
	r, _ := c.roleOf(name)
	return r != nil && r.generic
}

func (c *cast) declaredFor(name string) (all []graph.Referent) {
	if r, _ := c.roleOf(name); r != nil {
		for _, d := range r.declared {
			all = append(all, d.Referent)
		}
	}
	return all
}

// overrule puts what the readers declared in the place of what the rules guessed.
func (c *cast) overrule(aliases map[graph.Mention]alias, t *text) {
	if c == nil {
		return
	}
	for _, user := range t.mentions {
		r, definition := c.roleOf(user.Name)
		guess, guessed := aliases[user.Mention]
		switch other, _ := c.roleOf(guess.full.Name); {
		case r == nil || !compatible(r.family, user.Family):
		case !brief.Same(r.name, user.Name):
			kind := declaredAlias
			if guessed && other == r {
				kind = guess.kind
			} else if !r.hasProperName(user.Name) {
				kind = definedTerm
			}
			aliases[user.Mention] = alias{t.mention(r.name, user), kind, definition}
		case guessed && (other == r && !brief.Same(guess.full.Name, r.name) ||
			guess.kind == shortForm && (r.generic || other != nil && listedTogether(r, other))):
			delete(aliases, user.Mention)
		}
	}
}

func listedTogether(a, b *role) bool {
	return slices.ContainsFunc(a.declared, func(x declaration) bool {
		return slices.ContainsFunc(b.declared, func(y declaration) bool { return x.chunk == y.chunk })
	})
}

// otherNames gives a meaning the declared names of its thing, whether or not a claim uses them, and adds the links by
// which the proper ones hold in other documents.
func (c *cast) otherNames(m *meaning, full graph.Mention, document graph.DocumentID, share *Share) {
	r, _ := c.roleOf(full.Name)
	if r == nil || !compatible(r.family, m.id.Family) {
		return
	}
	add := func(name string, proper bool) {
		other := c.rules.identify(graph.Mention{Name: name, Type: full.Type})
		if brief.Same(name, full.Name) || c.rules.forbids(other, c.rules.identify(full), document) {
			return
		}
		kind := definedTerm
		if r.hasProperName(name) {
			kind = declaredAlias
		}
		m.uses = append(m.uses, Use{m.id, Spelling{Text: tidy(name), Type: m.uses[0].Type, Local: kind}})
		share.Stems = append(share.Stems, other.Stem)
		// One word of a person's name is many people's.
		common := m.id.Family == person && len(names.Terms(name)) == 1
		if proper && !common && m.id.Scope == "" && other.Stem != m.id.Stem {
			share.Links = append(share.Links, Link{A: m.id.Stem, B: other.Stem, Reason: declaredName})
		}
	}
	for _, d := range r.declared {
		if !d.Generic {
			add(d.Name, r.hasProperName(d.Name))
		}
		for _, alias := range d.Aliases {
			add(alias, c.sole(brief.Key(alias)) != nil)
		}
		for _, term := range d.Terms {
			// "the Company" is worth finding it by, and "the firm" is not.
			if strings.ContainsFunc(term, func(r rune) bool { return unicode.IsUpper(r) || names.Unspaced(r) }) {
				add(term, false)
			}
		}
	}
}

// unambiguous leaves out the links from a name that documents use for different things.
func unambiguous(links []Link) []Link {
	owners, tied := map[string][]string{}, map[[2]string]bool{}
	for _, l := range links {
		if l.Reason == declaredName && !slices.Contains(owners[l.B], l.A) {
			owners[l.B] = append(owners[l.B], l.A)
		}
		if l.Ruling == 0 {
			tied[[2]string{l.A, l.B}], tied[[2]string{l.B, l.A}] = true, true
		}
	}
	return slices.DeleteFunc(links, func(l Link) bool {
		return l.Reason == declaredName && slices.ContainsFunc(owners[l.B], func(other string) bool {
			return other != l.A && !tied[[2]string{other, l.A}]
		})
	})
}
