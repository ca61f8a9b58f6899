package curate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// Words says what a decision does, in one line.
func Words(d graph.Decision) string {
	parts := []string{"", d.Predicate}
	if len(d.Subject) > 0 {
		parts[0] = d.Subject[0].Name
	}
	switch {
	case d.To != "":
		parts = append(parts, d.To, d.Type)
	case d.Value != nil:
		parts = append(parts, d.Value.Text)
	case d.Object[0] != d.Subject[0] || d.Predicate != "":
		parts = append(parts, d.Object[0].Name)
	}
	words := []string{fmt.Sprintf("Decision %d: %s", d.ID, d.Action), quoted(parts...)}
	if r := d.Replacement; r != nil {
		var object string
		if r.Value != nil {
			object = r.Value.Text
		} else {
			object = r.Object[0].Name
		}
		words = append(words, details(d.Stance, d.Qualifiers), "to", quoted(r.Subject[0].Name, r.Predicate, object),
			details(r.Stance, r.Occurrences...))
	}
	if d.Document != "" {
		words = append(words, "in", string(d.Document))
	}
	if d.Undone {
		words = append(words, "(undone)")
	}
	return join(words, " ")
}

func quoted(parts ...string) string {
	for i, part := range parts {
		if part != "" {
			parts[i] = strconv.Quote(part)
		}
	}
	return join(parts, " ")
}

func details(stance graph.Stance, occurrences ...[]graph.Qualifier) string {
	parts := []string{string(stance)}
	for _, qualifiers := range occurrences {
		parts = append(parts, qualifierWords(qualifiers))
	}
	if words := join(parts, "; "); words != "" {
		return "(" + words + ")"
	}
	return ""
}

func join(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// Search keeps the decisions that have all of some words, whatever their case and accents, in what they do, their
// entities' other names, who made them, or their date. A word may be cut short.
func Search(decisions []graph.Decision, words string) []graph.Decision {
	wanted := strings.Fields(plain(words))
	if len(wanted) == 0 {
		return decisions
	}
	return slices.DeleteFunc(decisions, func(d graph.Decision) bool {
		parts := []string{strings.TrimPrefix(Words(d), "Decision "), d.By}
		if !d.At.IsZero() {
			parts = append(parts, d.At.Format(time.DateOnly))
		}
		for _, m := range slices.Concat(d.Subject, d.Object) {
			parts = append(parts, m.Name)
		}
		text := plain(strings.Join(parts, " "))
		return slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) })
	})
}

func plain(text string) string { return names.Unaccented(names.Fold(text)) }
