// Package storetest is the one suite that defines a store. Its graphs are built through the real ledger.
package storetest

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
)

// Open gives the store that follows a new ledger, and a function that brings it up to date.
type Open func(t *testing.T, l *ledger.Ledger) (r store.Reader, sync func())

// Run tests a store.
func Run(t *testing.T, open Open) {
	for name, test := range map[string]func(*subject){
		"AnEmptyGraphAnswersEverything":       emptyGraph,
		"EntitiesAreFoundByIDNameAndType":     lookups,
		"SearchPutsTheExactNameFirst":         searchRanking,
		"AnyTextIsAValidArgument":             anyText,
		"AHubIsCappedAndCountedExactly":       hub,
		"ValuesAndQualifiersSurvive":          values,
		"EachOccurrenceKeepsItsOwnQuotes":     occurrences,
		"AFactHasItsClaimsHighestConfidence":  confidences,
		"OnlyAssertedStatementsAreFacts":      stances,
		"ALaterPeriodEndsAnOpenOne":           handovers,
		"AwkwardTypesAndPredicatesAreKept":    awkwardWords,
		"EvidenceComesFromTheFirstSources":    evidence,
		"EvidenceMayLieInAnotherChunk":        headings,
		"PassagesAndMetadataFollowTheirFiles": passages,
		"TheIndexFindsWordsWithoutAccents":    index,
		"RandomEditsKeepEveryAnswerRight":     randomEdits,
	} {
		t.Run(name, func(t *testing.T) {
			s := &subject{T: t, ledger: Ledger(t)}
			s.Reader, s.sync = open(t, s.ledger)
			test(s)
		})
	}
}

// subject is a store under test.
type subject struct {
	*testing.T
	store.Reader
	ledger *ledger.Ledger
	sync   func()
}

func (s *subject) commit(batches ...ledger.Batch) {
	s.Helper()
	Commit(s, s.ledger, batches...)
	s.sync()
}

// got unwraps a result: got(s.List(...))(s).
func got[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		Must(t, err)
		return value
	}
}

// Equal fails the test unless two values are deeply equal.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		g, _ := json.Marshal(got)
		w, _ := json.Marshal(want)
		t.Fatalf("%s:\n got %.3000s\nwant %.3000s", what, g, w)
	}
}

// Facts returns all of a store's facts, as an export has them.
func Facts(t testing.TB, r store.Reader) (facts []graph.Fact) {
	t.Helper()
	for f, err := range store.Facts(t.Context(), r) {
		Must(t, err)
		facts = append(facts, f)
	}
	return facts
}

// Same fails the test unless a store holds the ledger's graph.
func Same(t testing.TB, l *ledger.Ledger, r store.Reader) {
	t.Helper()
	Equal(t, "differences from the ledger", got(store.Compare(t.Context(), l.Graph(), r, 10))(t), nil)
}

func (s *subject) id(name string) graph.EntityID {
	s.Helper()
	named := got(s.Named(s.Context(), []string{name}))(s)
	if len(named) != 1 {
		s.Fatalf("%q names %v, want one entity", name, named)
	}
	return named[0].ID
}

func (s *subject) search(words string, limit int) []string {
	s.Helper()
	return entityNames(got(s.Search(s.Context(), words, limit))(s))
}

func entityNames(entities []graph.Entity) (list []string) {
	for _, e := range entities {
		list = append(list, e.Name)
	}
	return list
}
