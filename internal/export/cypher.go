package export

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
)

const (
	// statementBytes bounds what the server parses at once, and pendingBytes the rows that wait for a statement.
	statementBytes = 128 << 10
	pendingBytes   = 8 << 20
	maxTokenRunes  = 100
)

// The script has labels and ids of its own, so Relata never takes its nodes for those of a graph that it manages.
const cypherHead = "" +
	"CREATE CONSTRAINT exported_entity IF NOT EXISTS FOR (n:ExportedEntity) REQUIRE n.id IS UNIQUE;\n" +
	"CREATE CONSTRAINT exported_value IF NOT EXISTS FOR (n:ExportedValue) REQUIRE n.id IS UNIQUE;\n"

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
	p := properties{}.text("id", string(entity.ID)).text("name", entity.Name).text("type", entity.Type)
	if len(entity.Aliases) > 0 {
		p = p.list("aliases", each(aliasNames(entity), cypherString))
	}
	e.add("MERGE (n:ExportedEntity {id: row.id}) SET n = row"+setLabel(entity.Type), p.String())
}

func (e *cypher) fact(f graph.Fact) {
	from, until := period(f)
	edge := properties{}.text("id", string(f.ID)).text("predicate", f.Predicate).date("from", from).date("until", until).
		text("qualifiers", jsonList(e.out, f.Qualifiers)).mark("accepted", f.Accepted).mark("conflict", f.Conflict).
		set("sources", strconv.Itoa(f.Sources)).
		list("evidence", each(f.Evidence, func(e graph.Evidence) string { return cypherString(e.Quote) })).
		list("evidence_documents", each(f.Evidence, func(e graph.Evidence) string { return cypherString(string(e.Document)) })).
		list("evidence_spans", each(f.Evidence, func(e graph.Evidence) string {
			return strconv.Itoa(e.Start) + ", " + strconv.Itoa(e.End) + ", " + strconv.Itoa(e.Page)
		}))
	row := properties{}.text("s", string(f.SubjectID)).set("r", edge.String())
	object := "MERGE (o:ExportedEntity {id: row.o})"
	if v := f.Value; v == nil {
		row = row.text("o", string(f.ObjectID))
	} else {
		object = "MERGE (o:ExportedValue {id: row.r.id}) SET o = row.o"
		row = row.set("o", properties{}.text("id", string(f.ID)).text("name", v.Text).text("type", string(v.Kind)).
			date("date", v.Date).text("date_text", v.Date).float("number", v.Number).text("unit", v.Unit).String())
	}
	e.add("MERGE (s:ExportedEntity {id: row.s}) "+object+
		" MERGE (s)-[r:`"+relationshipType(f.Predicate)+"` {id: row.r.id}]->(o) SET r = row.r", row.String())
}

func (e *cypher) add(clauses, row string) {
	rows := append(append(e.rows[clauses], row...), ", "...)
	e.pending += len(rows) - len(e.rows[clauses])
	if e.rows[clauses] = rows; len(rows) >= statementBytes {
		e.flush(clauses)
	}
	if e.pending >= pendingBytes {
		e.end()
	}
}

func (e *cypher) flush(clauses string) {
	rows := e.rows[clauses]
	e.out.print("UNWIND [", strings.TrimSuffix(string(rows), ", "), "] AS row ", clauses, ";\n")
	e.pending -= len(rows)
	delete(e.rows, clauses)
}

func (e *cypher) end() {
	for _, clauses := range slices.Sorted(maps.Keys(e.rows)) {
		e.flush(clauses)
	}
}

// properties are the entries of a map literal. Empty texts and false marks are left out.
type properties []string

func (p properties) String() string { return "{" + strings.Join(p, ", ") + "}" }

func (p properties) set(key, expression string) properties { return append(p, key+": "+expression) }

func (p properties) list(key string, items []string) properties {
	return p.set(key, "["+strings.Join(items, ", ")+"]")
}

func (p properties) text(key, text string) properties {
	if text == "" {
		return p
	}
	return p.set(key, cypherString(text))
}

func (p properties) date(key, date string) properties {
	if date == "" {
		return p
	}
	return p.set(key, "date("+cypherString(date)+")")
}

func (p properties) float(key string, n *float64) properties {
	if n == nil {
		return p
	}
	digits := decimal(n)
	if !strings.Contains(digits, ".") {
		digits += ".0" // an integer could overflow
	}
	return p.set(key, digits)
}

func (p properties) mark(key string, set bool) properties {
	if !set {
		return p
	}
	return p.set(key, "true")
}

// cypherString escapes semicolons too, for the many tools that split a script at each one.
func cypherString(s string) string { return quoted(s, '\'', ";") }

// reservedLabel matches the labels that mean something to this script, to Relata under any prefix, or to GraphRAG tools.
var reservedLabel = regexp.MustCompile(
	`^(Exported(Entity|Value)|Document|Chunk|__Entity__|.*Relata(Graph|Document|Chunk|Entity|Value))$`)

func setLabel(entityType string) string {
	label := token(entityType)
	if label == "" {
		return ""
	} else if reservedLabel.MatchString(label) {
		label += "_"
	}
	return ", n:`" + label + "`"
}

// relationshipType is the type that the Neo4j store gives, so that one query suits both.
func relationshipType(predicate string) string {
	switch name := strings.ToUpper(token(predicate)); name {
	case "":
		return "RELATED_TO"
	case "FROM_DOCUMENT", "FROM_CHUNK", "NEXT_CHUNK":
		return name + "_"
	default:
		return name
	}
}

// token joins the words of s with underscores, so that nothing in it can end a quoted name.
func token(s string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}), "_"))
	return string(runes[:min(len(runes), maxTokenRunes)])
}
