package read

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
)

// Stance is the qualifier under which a triple carries its stance, if it is not asserted.
const Stance = "stance"

// occurrences returns a row's triple, or one for each of the occurrences that an export lists.
func (r record) occurrences() ([]graph.Triple, error) {
	t, err := r.triple()
	if err != nil {
		return nil, err
	}
	var stance graph.Stance
	if i := column(columnKeys(r.names()), []string{Stance}); i >= 0 {
		stance = graph.Stance(strings.ToLower(strings.TrimSpace(r.fields[i].value)))
	}
	if stance == graph.Asserted {
		stance = ""
	} else if stance != "" && !slices.Contains(graph.Unasserted(), stance) {
		return nil, fmt.Errorf("the stance %q is not asserted, denied, planned, conditional or claimed", stance)
	}
	delete(t.Qualifiers, Stance) // only the column, which was checked, may set it
	var listed []graph.Occurrence
	if f, _ := r.get("occurrences"); f.nested && json.Unmarshal([]byte(f.value), &listed) != nil {
		return nil, errors.New(`"occurrences" is not a list as export writes it`)
	}
	if len(listed) < 2 {
		t.Qualifiers = withField(t.Qualifiers, Stance, string(stance))
		return []graph.Triple{t}, nil
	}
	triples := make([]graph.Triple, len(listed))
	for i, o := range listed {
		t.Qualifiers = nil
		for _, q := range o.Qualifiers {
			t.Qualifiers = withField(t.Qualifiers, q.Name, wordsOf(q.Value))
		}
		delete(t.Qualifiers, Stance)
		t.Qualifiers = withField(t.Qualifiers, Stance, string(stance))
		triples[i] = t
	}
	return triples, nil
}

// wordsOf gives an inferred date in full, since its own words need their document.
func wordsOf(v graph.Value) string {
	if v.Inferred && v.Date != "" && v.End == "" {
		return v.Date
	}
	return v.Text
}
