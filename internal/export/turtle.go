package export

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/relata/relata/graph"
)

const turtleHead = `@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix relata: <urn:relata:term:> .
@prefix entity: <urn:relata:entity:> .
@prefix fact: <urn:relata:fact:> .
@prefix value: <urn:relata:value:> .
`

// turtle asserts each fact, and reifies it to carry the evidence: many readers do not know RDF-star.
type turtle struct {
	out *output
	// described holds the IRIs of the types and predicates that have their label.
	described map[string]bool
}

func beginTurtle(out *output) encoder {
	out.print(turtleHead)
	return turtle{out, map[string]bool{}}
}

func (e turtle) entity(entity graph.Entity) {
	about := []string{"a relata:Entity"}
	if entity.Type != "" {
		about[0] += ", " + e.term("type", entity.Type, "rdfs:Class")
	}
	about = append(about, "rdfs:label "+turtleString(entity.Name))
	for _, alias := range entity.Aliases {
		about = append(about, "skos:altLabel "+turtleString(alias.Name))
	}
	e.describe("entity:"+string(entity.ID), about...)
}

func (e turtle) fact(f graph.Fact) {
	subject, object := "entity:"+string(f.SubjectID), "entity:"+string(f.ObjectID)
	predicate := e.term("predicate", f.Predicate, "rdf:Property")
	if v := f.Value; v != nil && v.Unit != "" {
		// A literal has no room for a unit.
		object = "value:" + string(f.ID)
		e.describe(object, valueProperties(*v)...)
	} else if v != nil {
		object = literal(*v)
	}
	if f.Stance == "" {
		e.describe(subject, predicate+" "+object)
	}

	about := []string{
		"a rdf:Statement", "rdf:subject " + subject, "rdf:predicate " + predicate, "rdf:object " + object,
		"relata:sources " + strconv.Itoa(f.Sources),
	}
	if f.Value != nil {
		about = append(about, "relata:text "+turtleString(f.Value.Text))
	}
	if f.Accepted {
		about = append(about, "relata:accepted true")
	}
	if f.Conflict {
		about = append(about, "relata:conflict true")
	}
	if f.Stance != "" {
		about = append(about, "relata:stance "+turtleString(string(f.Stance)))
	}
	about = append(about, particulars(f.Confidence, f.Qualifiers, f.Evidence)...)
	for _, o := range several(f) {
		about = append(about, "relata:occurrence "+blank(particulars(o.Confidence, o.Qualifiers, o.Evidence)))
	}
	e.describe("fact:"+string(f.ID), about...)
}

func particulars(confidence float64, qualifiers []graph.Qualifier, quotes []graph.Evidence) (about []string) {
	if confidence > 0 {
		about = append(about, "relata:confidence "+literal(graph.Value{Number: &confidence}))
	}
	for _, q := range qualifiers {
		named := append(valueProperties(q.Value), "relata:name "+turtleString(q.Name))
		about = append(about, "relata:qualifier "+blank(named))
	}
	for _, evidence := range quotes {
		where := []string{
			"relata:document " + turtleString(string(evidence.Document)),
			"relata:quote " + turtleString(evidence.Quote),
			"relata:start " + strconv.Itoa(evidence.Start), "relata:end " + strconv.Itoa(evidence.End),
		}
		if evidence.Page > 0 {
			where = append(where, "relata:page "+strconv.Itoa(evidence.Page))
		}
		if evidence.OCR {
			where = append(where, "relata:ocr true")
		}
		about = append(about, "relata:evidence "+blank(where))
	}
	return about
}

func (turtle) end() {}

func (e turtle) describe(subject string, properties ...string) {
	e.out.print("\n", subject, " ", strings.Join(properties, " ;\n    "), " .\n")
}

// term returns the IRI of a type or a predicate, and labels it on its first use.
func (e turtle) term(kind, name, class string) string {
	iri := "<urn:relata:" + kind + ":" + percentEncode(name) + ">"
	if !e.described[iri] {
		e.described[iri] = true
		e.describe(iri, "a "+class, "rdfs:label "+turtleString(name))
	}
	return iri
}

func blank(properties []string) string { return "[ " + strings.Join(properties, " ; ") + " ]" }

func valueProperties(v graph.Value) []string {
	properties := []string{"rdf:value " + literal(v), "relata:text " + turtleString(v.Text)}
	if v.Unit != "" {
		properties = append(properties, "relata:unit "+turtleString(v.Unit))
	}
	return properties
}

func literal(v graph.Value) string {
	switch {
	case len(v.Date) == len(time.DateOnly):
		return turtleString(v.Date) + "^^xsd:date"
	case strings.Contains(v.Date, "-"):
		return turtleString(v.Date) + "^^xsd:gYearMonth"
	case v.Date != "":
		return turtleString(v.Date) + "^^xsd:gYear"
	case exact(v) != nil:
		return turtleString(decimal(v.Number)) + "^^xsd:decimal"
	}
	return turtleString(v.Text)
}

// percentEncode keeps the letters and digits of every script, which an IRI may hold.
func percentEncode(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r) {
			b.WriteRune(r)
			continue
		}
		for _, c := range []byte(string(r)) {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

func turtleString(s string) string { return quoted(s, '"', "") }

// quoted makes a string literal on one line, with the escapes that Turtle and Cypher share. The characters in also are
// written as code points too.
func quoted(s string, mark rune, also string) string {
	var b strings.Builder
	b.WriteRune(mark)
	for _, r := range s {
		switch {
		case r == mark || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || strings.ContainsRune(also, r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteRune(mark)
	return b.String()
}
