package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// why says, for people, how a passage was found.
func (w *walk) why(s *step) string {
	var reasons []string
	if s.named != nil {
		reasons = append(reasons, fmt.Sprintf("is about “%s”", oneLine(s.named.in(s.Text))))
	}
	if a := s.alias; a != nil {
		reasons = append(reasons, fmt.Sprintf("has “%s”, another name of “%s”", oneLine(a.spelling), oneLine(a.stands.in(w.question.text))))
	}
	if l := cmp.Or(s.via, s.onlyLink()); l != nil {
		reasons = append(reasons, l.describe(s.passage))
	}
	if words := w.question.matched(s.passage); words != nil {
		reasons = append(reasons, "has the words "+strings.Join(words, ", "))
	}
	if s.meaning > 0 {
		reasons = append(reasons, "is close in meaning")
	}
	return strings.Join(reasons, "; ")
}

// onlyLink returns a link of a passage that has nothing of the question itself.
func (s *step) onlyLink() *link {
	if s.direct > 0 || len(s.links) == 0 {
		return nil
	}
	return &s.links[0]
}

func (l *link) describe(to *passage) string {
	name := l.lead.spelling
	if at := to.tokens.index(l.lead.name); at >= 0 && l.lead.at >= 0 && l.lead.name[0].letters != capital {
		name = l.lead.sharedRun(l.from.passage, to, at).in(l.from.Text)
	}
	text := fmt.Sprintf("shares the name “%s” with %s", oneLine(name), l.from.Document)
	if l.lead.known != "" {
		text += " (" + oneLine(l.lead.known) + ")"
	}
	return text
}

// matched returns the few words of the question that count most in a passage, leaving out those of its subject.
func (q *question) matched(p *passage) (words []string) {
	const most = 4
	var found []int
	for i := range q.terms {
		pair := i >= q.words
		if p.cover[i] > 0 && pair == unspacedText(q.terms[i].spelling) {
			found = append(found, i)
		}
	}
	if found == nil {
		for i := range q.words {
			if p.cover[i] > 0 {
				found = append(found, i)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(p.cover[b], p.cover[a]) })
	found = slices.DeleteFunc(slices.Clone(found), func(i int) bool {
		is := func(t token) bool { return t.asked == i }
		absent := i < q.words && !slices.ContainsFunc(p.tokens, func(t token) bool { return is(t) || t.form == i })
		return absent || p.cover[i] < p.cover[found[0]]/8 || slices.ContainsFunc(p.named, is)
	})
	found = found[:min(len(found), most)]
	slices.Sort(found)
	for _, i := range found {
		words = append(words, oneLine(q.terms[i].spelling))
	}
	return words
}

func unspacedText(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return wordRune(r) && lettersOf(r) == unspaced })
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
