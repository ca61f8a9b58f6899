// Package occurrence tells apart the events and periods that one fact stands for, and says when they held. It is pure.
package occurrence

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// MostCompared is the number of accounts past which each is an occurrence of its own, as in a table of payments.
const MostCompared = 200

// Group sorts distinct accounts of one fact, each a list of qualifiers, into occurrences, and returns the indexes of
// each one's accounts, the earliest first. Accounts that agree share one. An account that fits several, as "in 2019"
// fits two payments of that year, is in none: it adds no event. An undated account takes no date from one with which it
// has nothing in common. Amount is set for a fact whose object is one, which is itself in common.
// The day on which an account was given tells nothing apart.
func Group(accounts [][]graph.Qualifier, amount bool) [][]int {
	isStated := func(q graph.Qualifier) bool { return q.Name == graph.Stated }
	if len(accounts) < 2 || !slices.ContainsFunc(accounts, func(a []graph.Qualifier) bool { return slices.ContainsFunc(a, isStated) }) {
		return group(accounts, amount)
	}
	var distinct [][]graph.Qualifier
	var keys []string
	tellings := map[string][]int{}
	for i, account := range accounts {
		account, key := slices.DeleteFunc(slices.Clone(account), isStated), ""
		for _, q := range account {
			key += q.Name + "\x00" + value.Key(q.Value) + "\x00"
		}
		if tellings[key] = append(tellings[key], i); len(tellings[key]) == 1 {
			distinct, keys = append(distinct, account), append(keys, key)
		}
	}
	groups := group(distinct, amount)
	for g, members := range groups {
		groups[g] = nil
		for _, i := range members {
			groups[g] = append(groups[g], tellings[keys[i]]...)
		}
	}
	return groups
}

func group(accounts [][]graph.Qualifier, amount bool) (groups [][]int) {
	timings, order := make([]timing, len(accounts)), make([]int, len(accounts))
	for i, qualifiers := range accounts {
		timings[i], order[i] = timingOf(qualifiers), i
	}
	// The fullest accounts found the occurrences, and the vaguer ones join them.
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(precision(timings[b])-precision(timings[a]), len(accounts[b])-len(accounts[a]),
			cmp.Compare(timings[a].until.last, timings[b].until.last))
	})
	for _, i := range order {
		var fitting []int
		for g := 0; g < len(groups) && (len(accounts) <= MostCompared || len(accounts[i]) == 0); g++ {
			if !slices.ContainsFunc(groups[g], func(j int) bool {
				return !agree(accounts[i], accounts[j], timings[i], timings[j], amount)
			}) && (amount || !timings[groups[g][0]].dated() || timings[i].dated() || overlaps(accounts, i, groups[g])) {
				fitting = append(fitting, g)
			}
		}
		switch {
		case len(fitting) == 0:
			groups = append(groups, []int{i})
		case len(fitting) == 1 || timings[i].until.known():
			// An end belongs to the last period that began before it.
			g := slices.MaxFunc(fitting, func(a, b int) int {
				return cmp.Compare(timings[groups[a][0]].reach().first, timings[groups[b][0]].reach().first)
			})
			groups[g] = append(groups[g], i)
		}
	}
	slices.SortFunc(groups, func(a, b []int) int {
		return cmp.Or(cmp.Compare(timings[a[0]].start(), timings[b[0]].start()), a[0]-b[0])
	})
	return groups
}

// overlaps reports whether an account has no qualifier, or shares one with a group that it agrees with.
func overlaps(accounts [][]graph.Qualifier, i int, members []int) bool {
	return len(accounts[i]) == 0 || slices.ContainsFunc(members, func(j int) bool {
		return slices.ContainsFunc(accounts[j], func(p graph.Qualifier) bool {
			return slices.ContainsFunc(accounts[i], func(q graph.Qualifier) bool { return p.Name == q.Name })
		})
	})
}

func (t timing) dated() bool { return t.start() != "" }

func (t timing) start() string { return cmp.Or(t.from, t.when(), t.other, t.until).first }

// precision is higher the more closely a start or an event is dated.
func precision(t timing) int {
	s := cmp.Or(t.from, t.when(), t.other)
	shared := 0
	for shared < len(s.first) && s.first[shared] == s.last[shared] {
		shared++
	}
	return shared
}

// Agree reports whether two accounts may be of one occurrence.
func Agree(a, b []graph.Qualifier, amount bool) bool {
	return agree(a, b, timingOf(a), timingOf(b), amount)
}

func agree(a, b []graph.Qualifier, ta, tb timing, amount bool) bool {
	if !ta.reach().meets(tb.reach()) {
		return false
	}
	// Two documents describe one payment in their own words, so on the very same day only figures tell two apart.
	sameDay := amount && ta.on == tb.on && precision(timing{on: ta.on}) == len(time.DateOnly)
	for _, p := range a {
		rival := false
		for _, q := range b {
			if q.Name == p.Name {
				if rival = !alike(p, q, sameDay); !rival {
					break
				}
			}
		}
		if rival {
			return false
		}
	}
	return true
}

// alike reports whether two values of a qualifier may be one: equal, or one a finer date than the other.
func alike(p, q graph.Qualifier, anyWords bool) bool {
	a, b := p.Value, q.Value
	switch x, y := stretchOf(a), stretchOf(b); {
	case x.known() && y.known():
		// A quarter's figure is not the year's, although they may be equal.
		return x == y || p.Name != graph.Period && (x.within(y) || y.within(x))
	case a.Number != nil && b.Number != nil:
		// "€2m in cash" is "€2m" told more fully.
		if a.Basis == "" || b.Basis == "" {
			a.Basis, b.Basis = "", ""
		}
		return value.Key(a) == value.Key(b)
	case anyWords && !strings.ContainsFunc(a.Text+b.Text, unicode.IsDigit):
		return true
	}
	return slices.Equal(names.Terms(a.Text), names.Terms(b.Text))
}
