package ground

import (
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// lead finds the sentence that has most of a claim. Those before it only name, as a letterhead or a dateline does,
// unless they have the predicate's words.
func (p *Passage) lead(e *evidence, predicate string, subject, object mention, qs []qualifier, cited []int) {
	if len(e.sentences) < 2 || len(e.joined) > 0 {
		return
	}
	roots := slices.DeleteFunc(names.Roots(predicate), func(root string) bool { return len(root) < names.RootLetters })
	says := func(i int) bool {
		text := strings.ToLower(p.sentence(i))
		return slices.ContainsFunc(roots, func(root string) bool { return strings.Contains(text, root) })
	}
	best, most := 0, -1
	for _, i := range e.sentences {
		if slices.Contains(e.naming, i) || !slices.Contains(cited, i) && !subject.in(i) && !object.in(i) {
			continue
		}
		held := []bool{says(i), subject.in(i), object.in(i), len(cited) > 0 && cited[0] == i}
		for _, q := range qs {
			held = append(held, q.kind != graph.Date && q.in(i))
		}
		if n := len(slices.DeleteFunc(held, func(has bool) bool { return !has })); n >= most {
			best, most = i, n
		}
	}
	for _, i := range e.sentences {
		if i < best && !says(i) {
			e.naming = append(e.naming, i)
		}
	}
}
