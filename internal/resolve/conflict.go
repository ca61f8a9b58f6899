package resolve

import (
	"strings"

	"github.com/relata/relata/graph"
)

// Period is when a fact holds. An empty end is open.
type Period struct{ From, Until string }

// PeriodOf spans all that the sources say, so that a doubt shows as a conflict instead of hiding one.
func PeriodOf(qualifiers []graph.Qualifier) Period {
	var p Period
	lastFrom := ""
	for _, q := range qualifiers {
		switch date := q.Value.Date; {
		case date == "":
		case q.Name == graph.From:
			if p.From == "" || date < p.From {
				p.From = date
			}
			lastFrom = max(lastFrom, date)
		case q.Name == graph.Until:
			p.Until = max(p.Until, date)
		}
	}
	if lastFrom > p.Until && !strings.HasPrefix(lastFrom, p.Until) {
		p.Until = ""
	}
	return p
}

// Overlaps reports whether both may hold at once. A handover within one year, month or day is no overlap.
func (p Period) Overlaps(q Period) bool { return !p.endsBefore(q) && !q.endsBefore(p) }

func (p Period) endsBefore(q Period) bool {
	return p.Until != "" && q.From != "" && (p.Until <= q.From || strings.HasPrefix(p.Until, q.From))
}
