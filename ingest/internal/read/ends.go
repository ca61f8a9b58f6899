package read

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/value"
)

// sampledRows is how many rows decide what the columns "from" and "to" hold.
const sampledRows = 100

// tripleWriter makes a triple of each record of one file or sheet. It holds the first back, to check their columns.
type tripleWriter struct {
	out     sink[graph.Triple]
	place   func(line int) string
	held    []record
	checked bool
}

func (w *tripleWriter) write(rec record) error {
	if !w.checked {
		if w.held = append(w.held, rec); len(w.held) < sampledRows {
			return nil
		}
		return w.flush()
	}
	triples, err := rec.occurrences()
	if err != nil {
		return w.out.badRow(w.place(rec.line), err)
	}
	for _, triple := range triples {
		if err := w.out(triple, nil); err != nil {
			return err
		}
	}
	return nil
}

// flush must follow the last write.
func (w *tripleWriter) flush() error {
	held := w.held
	w.held, w.checked = nil, true
	if err := checkEnds(held); err != nil {
		return err
	}
	for _, rec := range held {
		if err := w.write(rec); err != nil {
			return err
		}
	}
	return nil
}

// checkEnds refuses "from" as the subject, or "to" as the object, if it holds dates while another column is unknown:
// that column is then the real one, under a name that is not recognised.
func checkEnds(records []record) error {
	var keys, unknown []string
	values := map[string][]string{}
	known := slices.Concat(subjectNames, predicateNames, objectNames, subjectTypeNames, objectTypeNames, fromNames,
		untilNames, []string{"qualifiers"})
	hasNames := false // in an unknown column
	for _, rec := range records {
		for i, key := range columnKeys(rec.names()) {
			f, isKnown := rec.fields[i], slices.Contains(known, key)
			if _, met := values[key]; !met {
				keys, values[key] = append(keys, key), nil
				if !isKnown {
					unknown = append(unknown, f.name)
				}
			}
			if text := strings.TrimSpace(f.value); text != "" {
				values[key] = append(values[key], text)
				hasNames = hasNames || !isKnown && !isNumber(text)
			}
		}
	}
	takes := func(synonyms []string, key string) bool { i := column(keys, synonyms); return i >= 0 && keys[i] == key }
	from, to := takes(subjectNames, "from"), takes(objectNames, "to")
	// In an edge list with weights, a node may be a date, or have a number that looks like a year.
	edgeList := from && to && !hasNames
	var key, role string
	switch {
	case unknown == nil:
		return nil
	case from && mostly(values["from"], value.IsDate) && (!edgeList || !mostly(values["from"], isNumber)):
		key, role = "from", "subject"
	case to && mostly(values["to"], value.IsDate) && !edgeList:
		key, role = "to", "object"
	default:
		return nil
	}
	return fmt.Errorf("no column names the %s, and %q holds dates; rename the right one of %s to %s",
		role, key, list(unknown), role)
}

func mostly(values []string, is func(string) bool) bool {
	others := slices.DeleteFunc(slices.Clone(values), is)
	return 2*len(others) <= len(values) && len(values) > 0
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return err == nil
}
