// Package programtest builds the small graph that programs and questions are tested on.
package programtest

import (
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/storetest"
	"github.com/relata/relata/internal/text/value"
)

func joins(subject, object string) []graph.Arguments {
	return []graph.Arguments{{Subject: subject, Object: object}}
}

// Schema is that of Ledger.
var Schema = graph.Schema{
	Types: []graph.Type{{Name: "Company"}, {Name: "Person"}, {Name: "City"}, {Name: "Region"}},
	Relations: []graph.Relation{
		{Name: "supplies", Arguments: joins("Company", "Company")},
		{Name: "partners with", Arguments: joins("Company", "Company"), Symmetric: true},
		{Name: "based in", Arguments: joins("Company", "City"), Single: true},
		{Name: "lies in", Arguments: joins("City", "Region")},
		{Name: "runs", Arguments: joins("Person", "Company")},
		{Name: "reports to", Arguments: joins("Person", "Person")},
		{Name: "lives in", Arguments: joins("Person", "City")},
		{Name: "founded", Arguments: joins("Company", "date"), Single: true},
		{Name: "staff", Arguments: joins("Company", "number")},
		{Name: "raised", Arguments: joins("Company", "money")},
	},
}

// Says makes a document of claims, each written "subject|relation|object" and then perhaps "|from|until".
func Says(id graph.DocumentID, lines ...string) ledger.Batch {
	var claims []graph.Claim
	for _, line := range lines {
		parts := append(strings.Split(line, "|"), "", "")
		c := storetest.Claim(parts[0], parts[1], parts[2])
		for _, r := range Schema.Relations {
			if r.Name == c.Predicate {
				c.SubjectType, c.ObjectType = r.Arguments[0].Subject, r.Arguments[0].Object
			}
		}
		if kind, ok := value.KindOf(c.ObjectType); ok {
			c.Value = new(value.Read(kind, c.Object))
		}
		for i, name := range []string{graph.From, graph.Until} {
			if date := parts[3+i]; date != "" {
				c.Qualifiers = append(c.Qualifiers, graph.Qualifier{Name: name, Value: value.Parse(graph.Date, date)})
			}
		}
		claims = append(claims, c)
	}
	return storetest.Says(id, claims...)
}

// Ledger holds a few invented firms and people in real cities.
func Ledger(t testing.TB) *ledger.Ledger {
	t.Helper()
	l := storetest.Ledger(t)
	storetest.Must(t, l.SetSchema(t.Context(), Schema))
	audit := Says("audits/2021.txt", "Velm Yarns|supplies|Orlo Mills", "Velm Yarns|raised|€2 million",
		"Tarn Dyes|raised|€500,000", "Kest Wool|raised|£1 million")
	audit.Documents[0].Metadata = map[string]string{"author": "Auditor"}
	storetest.Commit(t, l, audit,
		Says("orlo.txt", "Orlo Mills Ltd|based in|Lyon", "Orlo Mills|founded|12 March 1987", "Orlo Mills|staff|120",
			"Ilse Roth|runs|Orlo Mills|2010", "Jon Abel|runs|Orlo Mills|1990|2009", "Piet Vos|reports to|Ilse Roth"),
		Says("trade.txt", "Velm Yarns|supplies|Orlo Mills", "Tarn Dyes|supplies|Orlo Mills",
			"Kest Wool|supplies|Orlo Mills", "Kest Wool|supplies|Tarn Dyes", "Velm Yarns|partners with|Tarn Dyes"),
		Says("firms.txt", "Velm Yarns|based in|Turin", "Tarn Dyes|based in|Geneva", "Kest Wool|based in|Perth",
			"Perth|lies in|Scotland", "Velm Yarns|staff|40", "Tarn Dyes|staff|40", "Kest Wool|staff|9",
			"Velm Yarns|founded|1999", "Tarn Dyes|founded|March 2004"),
		Says("people.txt", "Marlow|lives in|Marlow", "Ilse Roth|lives in|Paris"))
	return l
}

// Gazetteer is a table of Ledger's cities and some namesakes.
const Gazetteer = `name,region,country,population,lat,lon
Lyon,Rhône,France,520000,45.76,4.84
Paris,Île-de-France,France,2100000,48.86,2.35
Paris,Texas,United States,25000,33.66,-95.56
Turin,Piedmont,Italy,850000,45.07,7.69
Geneva,Geneva,Switzerland,200000,46.2,6.15
Perth,Western Australia,Australia,2100000,-31.95,115.86
Perth,Scotland,United Kingdom,47000,56.4,-3.43
`
