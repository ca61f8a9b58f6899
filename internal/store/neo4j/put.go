package neo4j

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// PutEntities creates or updates entities. Properties and edges that a user added to them stay.
func (w *Writer) PutEntities(ctx context.Context, entities []graph.Entity) error {
	rows, ids := make([]row, len(entities)), make([]row, len(entities))
	types := make(map[string]string, len(entities))
	for i, e := range entities {
		var aliases, reasons, labels, keys []string
		for _, alias := range e.Aliases {
			aliases, reasons = append(aliases, text(alias.Name)), append(reasons, text(alias.Reason))
		}
		for _, match := range e.Matches {
			labels, keys = append(labels, text(match.Label)), append(keys, text(match.Key))
		}
		label := w.store.typeLabel(e.Type)
		if label == "" || w.guarded[label] {
			label = w.store.prefix + "RelataEntity" // adds nothing
		}
		terms := strings.Join(store.Terms(e), " ")
		ids[i], types[string(e.ID)], w.created[e.ID] = row{cells: string(e.ID)}, text(e.Type), true
		rows[i] = row{bytes: bytesPerRow + 4*len(terms), cells: []any{label, string(e.ID), params{
			"name": text(e.Name), "type": text(e.Type), "terms": terms,
			"aliases": orNull(aliases), "alias_reasons": orNull(reasons),
			"match_labels": orNull(labels), "match_keys": orNull(keys),
		}}}
	}

	// An old label goes first, while the node's type still tells which it is.
	existing, err := w.unwind(ctx, seek("e", "RelataEntity", "row")+`RETURN row, e.type`, ids)
	if err != nil {
		return err
	}
	var old []row
	for _, r := range existing {
		id, was := as[string](r[0]), as[string](r[1])
		delete(w.created, graph.EntityID(id))
		if label := w.store.typeLabel(was); label != "" && was != types[id] {
			old = append(old, row{cells: []any{label, id}})
		}
	}
	if _, err := w.unwindTokens(ctx, seek("e", "RelataEntity", "row[1]")+`REMOVE e:`+dynamicToken, old); err != nil {
		return err
	}
	_, err = w.unwindTokens(ctx, `MERGE (e:RelataEntity {relata_id: row[1]})
		SET e += row[2], e`+w.shared("__Entity__", "RelataEntity")+`, e:`+dynamicToken, rows)
	return err
}

// shared returns the label that other tools know a node by, or our own if the user's constraints guard that one.
func (w *Writer) shared(label, own string) string {
	if label = w.store.prefix + label; w.guarded[label] {
		return ":" + own
	}
	return ":" + quote(label)
}

// PutFacts replaces the facts' edges. Their Evidence must be that of their first QuotedSources. A fact whose entities
// are absent is left out. One Write may put a fact only once.
func (w *Writer) PutFacts(ctx context.Context, facts []store.Edge) error {
	var statements []store.Edge
	var restated []digest.Key
	var edges, values []row
	var old [][3]digest.Key
	types := map[string]any{} // by predicate
	for _, f := range facts {
		if f.Stance != "" {
			statements, restated = append(statements, f), append(restated, digest.Parse(f.ID))
			continue
		}
		if types[f.Predicate] == nil {
			types[f.Predicate] = store.RelationshipType(f.Predicate)
		}
		// A value's node outlives a subject that someone deleted, so it is always looked for.
		if f.Value != nil || !w.created[f.SubjectID] && !w.created[f.ObjectID] {
			old = append(old, [3]digest.Key{digest.Parse(f.ID), digest.Parse(f.SubjectID), digest.Parse(f.ObjectID)})
		}
		properties, bytes := edgeProperties(f)
		cells := []any{types[f.Predicate], string(f.SubjectID), string(f.ObjectID), properties}
		if f.Value == nil {
			edges = append(edges, row{cells, bytes})
			continue
		}
		cells[2] = valueProperties(f.ID, *f.Value)
		values = append(values, row{cells, bytes + bytesPerRow + len(f.Value.Text)})
	}
	// An edge cannot change its type, so a new one takes its place.
	if err := w.deleteEdges(ctx, old); err != nil {
		return err
	}
	if err := w.deleteStatements(ctx, restated); err != nil {
		return err
	}
	if err := w.putStatements(ctx, statements); err != nil {
		return err
	}
	subject := seek("s", "RelataEntity", "row[1]")
	_, err := w.unwindTokens(ctx, subject+seek("o", "RelataEntity", "row[2]")+
		`CREATE (s)-[r:`+dynamicToken+`]->(o) SET r = row[3]`, edges)
	if err == nil {
		_, err = w.unwindTokens(ctx, subject+
			`CREATE (s)-[r:`+dynamicToken+`]->(o:RelataValue) SET r = row[3], o = row[2]`, values)
	}
	return err
}

// storedOccurrence is an item of an edge's occurrences.
type storedOccurrence struct {
	ID         graph.OccurrenceID `json:"id"`
	Qualifiers []graph.Qualifier  `json:"qualifiers"`
	Tags       []store.Tag        `json:"tags"`
	Confidence float64            `json:"confidence,omitempty"`
}

func edgeProperties(f store.Edge) (properties params, bytes int) {
	quoted := min(f.Sources, QuotedSources)
	evidence := f.Evidence
	for ; len(evidence) > maxQuotes && quoted > 1; quoted-- {
		evidence = store.FirstSources(evidence, quoted-1)
	}
	if len(evidence) > maxQuotes {
		evidence, quoted = evidence[:maxQuotes], 0
	}
	quotes, documents := make([]string, len(evidence)), make([]string, len(evidence))
	spans := make([]int64, 0, 3*len(evidence))
	var naming []int
	for i, e := range evidence {
		if e.Naming {
			naming = append(naming, i)
		}
		quotes[i], documents[i] = text(e.Quote), text(e.Document)
		spans = append(spans, int64(e.Start), int64(e.End), int64(e.Page))
		bytes += len(e.Quote) + len(e.Document)
	}
	properties = params{
		"relata_id": string(f.ID), "predicate": text(f.Predicate), "sources": f.Sources, "quoted_sources": quoted,
		"evidence": quotes, "evidence_documents": documents, "evidence_spans": spans,
	}
	if len(naming) > 0 {
		properties["evidence_naming"] = naming
	}
	// One that has all of the qualifiers follows from them.
	if len(f.Occurrences) > 1 || len(f.Occurrences) == 1 && !reflect.DeepEqual(f.Occurrences[0].Qualifiers, f.Qualifiers) {
		var occurrences []storedOccurrence
		for _, o := range f.Occurrences {
			occurrences = append(occurrences, storedOccurrence{o.ID, o.Qualifiers, f.Tags[o.ID], o.Confidence})
		}
		encoded, _ := json.Marshal(occurrences) // they came from JSON
		properties["occurrences"], bytes = string(encoded), bytes+len(encoded)
	}
	if f.Confidence > 0 {
		properties["confidence"] = f.Confidence
	}
	if f.Accepted {
		properties["accepted"] = true
	}
	if f.Conflict {
		properties["conflict"] = true
	}
	if len(f.Qualifiers) > 0 {
		encoded, _ := json.Marshal(f.Qualifiers) // they came from JSON
		properties["qualifiers"], bytes = string(encoded), bytes+len(encoded)
	}
	// Qualifiers are sorted, so this keeps the earliest start and the latest end.
	for _, q := range f.Qualifiers {
		if date := nativeDate(q.Value.Date); date != nil &&
			(q.Name == graph.Until || q.Name == graph.From && properties[graph.From] == nil) {
			properties[q.Name] = date
		}
	}
	return properties, bytes
}

func valueProperties(fact graph.FactID, v graph.Value) params {
	properties := params{
		"relata_id": string(fact), "name": text(v.Text), "type": text(v.Kind), "date": nativeDate(v.Date),
	}
	if v.Date != "" {
		properties["date_text"] = v.Date
	}
	if v.End != "" {
		properties["date_end"] = v.End
	}
	if v.Inferred {
		properties["inferred"] = true
	}
	if v.Number != nil {
		properties["number"] = *v.Number
	}
	if v.Unit != "" {
		properties["unit"] = text(v.Unit)
	}
	if v.Bound != "" {
		properties["bound"] = text(v.Bound)
	}
	if v.Upper != nil {
		properties["upper"] = *v.Upper
	}
	if v.Basis != "" {
		properties["basis"] = text(v.Basis)
	}
	return properties
}

// nativeDate returns the first day of a year, month or day, or nil.
func nativeDate(date string) any {
	day, err := time.Parse(time.DateOnly[:min(len(date), len(time.DateOnly))], date)
	if err != nil || date == "" {
		return nil
	}
	return neo4j.DateOf(day)
}

func keyStrings(keys []digest.Key) []string {
	list := make([]string, len(keys))
	for i, key := range keys {
		list[i] = key.String()
	}
	return list
}

// orNull makes an empty list remove its property.
func orNull(list []string) any {
	if len(list) == 0 {
		return nil
	}
	return list
}
