package export

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

const (
	// statementBytes bounds what the server parses at once, and pendingBytes the rows that wait for a statement.
	statementBytes = 128 << 10
	pendingBytes   = 8 << 20
)

// The script has labels and ids of its own, so Relata never takes its nodes for those of a graph that it manages.
const cypherHead = "" +
	"CREATE CONSTRAINT exported_entity IF NOT EXISTS FOR (n:ExportedEntity) REQUIRE n.id IS UNIQUE;\n" +
	"CREATE CONSTRAINT exported_value IF NOT EXISTS FOR (n:ExportedValue) REQUIRE n.id IS UNIQUE;\n"

// A statement holds its rows as one text, with tabs between cells, and takes it apart as c. Neo4j plans every literal,
// so a list of maps costs it dozens of times more than the writes do.
const (
	splitCells = `, '\n') AS line WITH [x IN split(line, '\t') | CASE x WHEN '' THEN null ` +
		`ELSE replace(replace(replace(x, '%09', '\t'), '%0A', '\n'), '%25', '%') END] AS c `

	mergeEntity = `MERGE (n:ExportedEntity {id: c[0]}) ` +
		`SET n.name = c[1], n.type = c[2], n.aliases = CASE WHEN size(c) > 3 THEN c[3..] END`
	mergeSubject = `MERGE (s:ExportedEntity {id: c[1]}) `
	mergeObject  = `MERGE (o:ExportedEntity {id: c[3]}) `
	mergeValue   = `MERGE (o:ExportedValue {id: c[0]}) SET o.name = c[4], o.type = c[5], o.date = date(c[6]), ` +
		`o.date_text = c[6], o.number = toFloat(c[7]), o.unit = c[8] `
	setEdge = `SET r.predicate = c[2], r.from = date(c[9]), r.until = date(c[10]), r.qualifiers = c[11], ` +
		`r.accepted = toBoolean(c[12]), r.conflict = toBoolean(c[13]), r.sources = toInteger(c[14]), ` +
		`r.stance = c[15], r.occurrences = c[16], r.confidence = toFloat(c[17]), ` +
		`r.evidence = [i IN range(18, size(c) - 1, 5) | c[i]], ` +
		`r.evidence_documents = [i IN range(19, size(c) - 1, 5) | c[i]], ` +
		`r.evidence_spans = [i IN range(18, size(c) - 1) WHERE (i - 18) % 5 > 1 | toInteger(c[i])]`
)

var escapeCell = strings.NewReplacer("%", "%25", "\t", "%09", "\n", "%0A").Replace

// cypher writes a statement a line. Each merges on ids, so it can be repeated, and in any order.
type cypher struct {
	out *output
	// rows wait under the clauses that will take them, because a label or a type cannot come from a row.
	rows    map[string][]byte
	pending int
}

func beginCypher(out *output) encoder {
	out.print(cypherHead)
	return &cypher{out: out, rows: map[string][]byte{}}
}

func (e *cypher) entity(entity graph.Entity) {
	cells := append([]string{string(entity.ID), entity.Name, entity.Type}, aliasNames(entity)...)
	e.add(mergeEntity+setLabel(entity.Type), cells)
}

func (e *cypher) fact(f graph.Fact) {
	object, v := mergeObject, graph.Value{}
	if f.Value != nil {
		object, v = mergeValue, *f.Value
	}
	from, until := period(f)
	cells := []string{
		string(f.ID), string(f.SubjectID), f.Predicate, string(f.ObjectID), v.Text,
		string(v.Kind), v.Date, decimal(exact(v)), v.Unit, from,
		until, jsonList(e.out, f.Qualifiers), mark(f.Accepted), mark(f.Conflict), strconv.Itoa(f.Sources),
		string(f.Stance), jsonList(e.out, several(f)), confidence(f.Confidence),
	}
	var recognised []string
	for i, q := range f.Evidence {
		if q.OCR {
			recognised = append(recognised, strconv.Itoa(i))
		}
		cells = append(cells, q.Quote, string(q.Document),
			strconv.Itoa(q.Start), strconv.Itoa(q.End), strconv.Itoa(q.Page))
	}
	set := setEdge
	if recognised != nil {
		set += ", r.evidence_ocr = [" + strings.Join(recognised, ", ") + "]"
	}
	kind := store.RelationshipType(string(f.Stance) + " " + f.Predicate)
	e.add(mergeSubject+object+"MERGE (s)-[r:`"+kind+"` {id: c[0]}]->(o) "+set, cells)
}

// mark is empty for false, which the Neo4j store leaves out too.
func mark(set bool) string {
	if set {
		return "true"
	}
	return ""
}

func (e *cypher) add(clauses string, cells []string) {
	row := strings.Join(each(cells, escapeCell), "\t") + "\n"
	e.rows[clauses] = append(e.rows[clauses], row...)
	if e.pending += len(row); len(e.rows[clauses]) >= statementBytes {
		e.flush(clauses)
	}
	if e.pending >= pendingBytes {
		e.end()
	}
}

func (e *cypher) flush(clauses string) {
	rows := e.rows[clauses]
	// Semicolons are escaped too, for the many tools that split a script at each one.
	e.out.print("UNWIND split(", quoted(string(rows[:len(rows)-1]), '\'', ";"), splitCells, clauses, ";\n")
	e.pending -= len(rows)
	delete(e.rows, clauses)
}

func (e *cypher) end() {
	for _, clauses := range slices.Sorted(maps.Keys(e.rows)) {
		e.flush(clauses)
	}
}

// reservedLabel matches the labels of this script, of Relata under any prefix, and of GraphRAG tools.
var reservedLabel = regexp.MustCompile(
	`^(Exported(Entity|Value)|Document|Chunk|__Entity__|.*Relata(Graph|Document|Chunk|Entity|Value|Statement))$`)

func setLabel(entityType string) string {
	label := store.Token(entityType)
	if label == "" {
		return ""
	} else if reservedLabel.MatchString(label) {
		label += "_"
	}
	return ", n:`" + label + "`"
}
