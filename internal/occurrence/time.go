package occurrence

import (
	"cmp"

	"github.com/relata/relata/graph"
)

// afterDates sorts after every character of a date, so a date with it appended follows all the days that it covers.
const afterDates = "~"

// stretch is the days that a date covers, as text that compares. The zero stretch is no date.
type stretch struct{ first, last string }

func stretchOf(v graph.Value) stretch {
	if v.Date == "" {
		return stretch{}
	}
	// The first day of a year or month is written out, so that it is within them at any precision.
	last := cmp.Or(v.End, v.Date)
	return stretch{v.Date + "0000-01-01"[min(len(v.Date), 10):], last + "9999-12-99"[min(len(last), 10):]}
}

func (s stretch) known() bool               { return s.first != "" }
func (s stretch) within(other stretch) bool { return other.first <= s.first && s.last <= other.last }
func (s stretch) meets(other stretch) bool  { return s.first <= other.last && other.first <= s.last }

// timing is when an occurrence is said to be.
type timing struct {
	on, period, from, until stretch
	// other is a date under any other name, such as one that a schema declares.
	other stretch
}

func timingOf(qualifiers []graph.Qualifier) (t timing) {
	for _, q := range qualifiers {
		slot := &t.other
		switch q.Name {
		case graph.Stated:
			continue // when it was said is not when it held
		case graph.On:
			slot = &t.on
		case graph.Period:
			slot = &t.period
		case graph.From:
			slot = &t.from
		case graph.Until:
			slot = &t.until
		}
		if s := stretchOf(q.Value); s.known() && (!slot.known() || s.within(*slot)) {
			*slot = s
		}
	}
	return t
}

// when is the date of an event, or else the period of a figure.
func (t timing) when() stretch { return cmp.Or(t.on, t.period) }

// reach is all the time that the occurrence may touch.
func (t timing) reach() stretch {
	return stretch{cmp.Or(t.from.first, t.when().first), cmp.Or(t.until.last, t.openEnd())}
}

func (t timing) openEnd() string {
	if t.when().known() && !t.from.known() {
		return t.when().last
	}
	return afterDates
}

// Certainty is an answer to whether something held at a date.
type Certainty int

// The answers, the least certain first.
const (
	No Certainty = iota
	Possibly
	Yes
)

// At says whether an occurrence with these qualifiers held, or happened, at some time within a date. A missing start or
// end is unknown, not endless.
func At(qualifiers []graph.Qualifier, date graph.Value) Certainty {
	t, asked := timingOf(qualifiers), stretchOf(date)
	event := cmp.Or(t.on, t.other)
	switch {
	case t.from.known() || t.until.known():
		if asked.last < t.from.first || t.until.known() && asked.first > t.until.last {
			return No
		} else if t.from.known() && t.until.known() || asked.meets(t.from) || asked.meets(t.until) {
			return Yes
		}
	case t.period.known() && asked.meets(t.period), event.known() && event.within(asked):
		return Yes
	case (t.period.known() || event.known()) && !asked.meets(event):
		return No
	}
	return Possibly
}

// Date returns when an occurrence starts, or else when it ends, as precise as its qualifiers. It is "" if none is a date.
func Date(qualifiers []graph.Qualifier) string {
	t := timingOf(qualifiers)
	start := cmp.Or(t.from, t.when(), t.other, t.until)
	for _, q := range qualifiers {
		if stretchOf(q.Value) == start && start.known() {
			return q.Value.Date
		}
	}
	return ""
}
