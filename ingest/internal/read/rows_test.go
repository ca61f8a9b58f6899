package read_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/relata/relata/ingest/internal/read"
)

func TestJSON(t *testing.T) {
	two := []string{"#1 One", "#2 Two"}
	runFiles(t, []fileCase{
		{
			name: "fields.jsonl",
			data: `{"id":12345678901234567890,"text":" One\n","year":1.10,"ok":true,"no":null,"spo_list":[{}]}`,
			want: []string{"#12345678901234567890  One\n {ok=true} {year=1.10}"},
		},
		{name: "blank lines.jsonl", data: "\r\n{\"Text\":\"One\"}\r\n\r\n\ufeff{\"text\":\"Two\"}", want: two},
		{
			name:    "chosen fields.jsonl",
			data:    `{"key":"k","id":7,"body":"Two","title":"One"}`,
			options: read.Options{TextFields: []string{"title", "body"}, IDField: "key"},
			want:    []string{"#k One\n\nTwo {id=7}"},
		},
		{
			name: "bad rows.jsonl",
			data: "{\"body\":1}\n{\"text\":\"Two\"}\n{\"text\":\n[1]\n" +
				"{\"text\":[]}\n{\"id\":2,\"text\":\"\"}\n{\"text\":null}",
			want: []string{
				"error: line 1: no field", "#2 Two", "error: line 3: not valid JSON", "error: line 4:",
				"error: line 5: the field", `error: line 6: the id "2" was already used on line 2`, "#7 ",
			},
		},
		{
			name: "no text anywhere.jsonl", data: strings.Repeat("{\"body\":\"One\"}\n", 50),
			want: []string{`error: among ["body"] [hint: name the one that holds the text with --text-field`},
		},
		{name: "list.json", data: `[{"text":"One"}, {"text":"Two"}]`, want: two},
		{name: "list.jsonl", data: "[\n{\"text\":\"One\"},\n{\"text\":\"Two\"}\n]", want: two},
		{name: "formatted.jsonl", data: "{\n\"text\":\"One\"\n}\n{\n\"text\":\"Two\"\n}", want: two},
		{name: "lines.json", data: "{\"text\":\"One\"}\n{\"text\":\"Two\"}\n", want: two},
		{name: "wrapped.json", data: `{"links":[{"a":1}],"rows":[{"text":"One"},{"text":"Two"}]}`, want: two},
		{name: "one object.json", data: `{"text":"One","by":"Ilse"}`, want: []string{"One {by=Ilse}"}},
		{
			name: "two lists.json", data: `{"a":[{"text":"1"}],"b":[{"text":"2"}]}`,
			want: []string{"error: several lists"},
		},
		{name: "bad item.json", data: "[\n7,\n{\"text\":\"Two\"}]", want: []string{"error: line 2:", "#2 Two"}},
		{
			name: "broken.json", data: "[\n{\"text\":\"One\"},\n{text}\n]",
			want: []string{"error: line 3: not valid JSON"},
		},
		{name: "stray bracket.json", data: "[]\n]", want: []string{"error: line 2: not valid JSON"}},
		{name: "empty.jsonl"},
	})
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	var cases []fileCase
	for name, data := range map[string]string{
		"plain.csv":          "id,text\na,\"One, more\"\nb,Two\n",
		"semicolons.csv":     "id;text\r\na;One, more\r\nb;Two",
		"separator line.csv": "sep=|\nid|text\na|One, more\nb|Two",
		"titles.csv":         "Notes,\nKept by Ilse,\n,\nID, Text \na, \"One, more\"\n\n,\nb,Two\n",
		"preamble.csv":       "Exported,today\n\nid,text\na,\"One, more\"\nb,Two\n",
		"joined.csv":         "id,text,,\na,\"One, more\",,\nid,text,,\nb,Two,,\n",
		"tabs.tsv":           "text\tid\nOne, more\ta\nTwo\tb\n",
	} {
		cases = append(cases, fileCase{name: name, data: data, want: []string{"#a One, more", "#b Two"}})
	}
	runFiles(t, cases)
}

func TestTableRows(t *testing.T) {
	runFiles(t, []fileCase{
		{
			name: "fields.csv", data: "text,by,by,\n\"One\r\nmore\",Ilse,Piet,x\n",
			want: []string{"#1 One\nmore {by=Ilse} {by column 3=Piet} {column 4=x}"},
		},
		{name: "inches.csv", data: "text,n\nA 5\" pipe,\"1,2\"\n", want: []string{`#1 A 5" pipe {n=1,2}`}},
		{
			name: "quotes.tsv", data: "text\n\"Go\" he said\n\"Stay\nTwo\n",
			want: []string{`#1 "Go" he said`, `#2 "Stay`, "#3 Two"},
		},
		{
			name: "bad rows.csv", data: "id,text\na,One, more\nb,\"Open\nc,Three\nc,Again\nSource: Ilse\n",
			want: []string{
				"error: line 2: 3 cells", "error: line 3: a quoted cell", "#c Three", "error: line 5: the id",
				"error: line 6: one cell",
			},
		},
		{name: "index column.csv", data: ",Name\n0,Ilse\n", want: []string{"|  | Name |\n| 0 | Ilse |"}},
		{name: "too wide.csv", data: strings.Repeat("a,", 20000), want: []string{"error: more columns than the limit"}},
		{name: "two texts.csv", data: "text,Text\n1,2\n", want: []string{"error: two columns"}},
		{
			name: "misspelt.csv", data: "id,body\na,One\n", options: read.Options{TextFields: []string{"bdy"}},
			want: []string{`error: did you mean "body"`},
		},
		{
			name: "no text column.csv", data: "Fields\nName;Kind\nA|B;text\n",
			want: []string{"Fields\n\n| Name | Kind |\n| A\\|B | text |"},
		},
	})
}

func TestTableHeaderTravelsWithItsRows(t *testing.T) {
	item := only(t, newReader(t, read.Options{}), "a.csv", "Name,Firm\n"+strings.Repeat("Ilse,Orlo\n", 50))
	expect(t, lastContext(item, 100), "| Name | Firm |")
}

// xlsx makes a workbook whose sheets are named Sheet1, Sheet2 and so on.
func xlsx(t testing.TB, sheets ...[][]any) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	book := excelize.NewFile()
	date, err := book.NewStyle(&excelize.Style{NumFmt: 14})
	must(err)
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, err := book.NewSheet(name)
		must(err)
		for j, row := range rows {
			must(book.SetSheetRow(name, fmt.Sprint("A", j+1), &row))
		}
		must(book.SetCellStyle(name, "C1", "C9", date))
	}
	data, err := book.WriteToBuffer()
	must(err)
	return data.String()
}

func TestWorkbook(t *testing.T) {
	day := time.Date(1999, 3, 4, 0, 0, 0, 0, time.UTC)
	notes := [][]any{{"Notes"}, {}, {"id", "text", "day"}, {1, "One", day}, {1, "Again"}}
	staff := [][]any{{"Name", "Age"}, {"Ilse", 42}}
	runFiles(t, []fileCase{
		{name: "sheets.xlsx", data: xlsx(t, notes, staff, nil, notes[:4]), want: []string{
			"#1 One {day=1999-03-04}", `error: sheet "Sheet1", row 5: the id`, "#Sheet4!1 One {day=1999-03-04}",
			"# Sheet2\n\n| Name | Age |\n| Ilse | 42 |",
		}},
		{name: "cut.xlsx", data: xlsx(t, staff)[:900], want: []string{"error: damaged"}},
		{name: "renamed.xlsx", data: docx(t, para("One")), want: []string{"error: damaged"}},
		{name: "locked.xlsx", data: "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", want: []string{"error: password"}},
	})
}

func TestTriples(t *testing.T) {
	const plain, typed = "{Ilse  runs Orlo  map[]}", "{Ilse Person runs Orlo Firm map[from:1999 until:2004]}"
	for _, c := range []fileCase{
		{name: "bare.tsv", data: "Ilse\truns\tOrlo\nIlse\truns\tOrlo\n", want: []string{plain, plain}},
		{name: "bare.txt", data: "Ilse\truns\tOrlo\n", want: []string{plain}},
		{name: "synonyms.csv", data: "Facts\nTail;Relation;Head;Note\nOrlo; runs ;Ilse;x\n", want: []string{plain}},
		{name: "edges.csv", data: "from,to,type\nIlse,Orlo,runs\n", want: []string{plain}},
		{
			name: "typed.csv", want: []string{typed},
			data: "Subject,Subject Type,predicate,object,object_type,from,to\nIlse,Person,runs,Orlo,Firm,1999,2004\n",
		},
		{name: "sheet.xlsx", data: xlsx(t, [][]any{{"s", "p", "o"}, {"Ilse", "runs", "Orlo"}}), want: []string{plain}},
		{
			name: "export.jsonl", want: []string{typed},
			data: `{"subject":"Ilse","subject_type":"Person","predicate":"runs","object":"Orlo","object_type":"Firm",` +
				`"until":2004,"qualifiers":[{"name":"from","value":{"kind":"date","text":"1999"}}],"evidence":[]}`,
		},
		{
			name: "bad rows.tsv", data: "a\tb\nIlse\truns\tOrlo\na\t\tc\na\tb\tc\td\n",
			want: []string{
				"error: line 1: the object", plain, "error: line 3: the predicate", "error: line 4: 4 cells",
			},
		},
		{
			name: "bad rows.jsonl", data: "{\"text\":1}\n{\"s\":1,\"p\":2,\"o\":[]}",
			want: []string{"error: line 1", "error: line 2"},
		},
		{
			name: "half a header.csv", data: "subject,verb,object\nIlse,runs,Orlo\n",
			want: []string{"error: mend the header"},
		},
		{
			name: "no subject.csv", data: "employee,predicate,object,from\nIlse Roth,runs,Orlo Mills,2019-03-14\n",
			want: []string{`error: no column names the subject, and "from" holds dates; rename the right one of ["employee"]`},
		},
		{
			name: "no object.csv", data: "subject,relation,firm,to\nIlse,runs,Orlo,\nPiet,ran,Tarn,02/11/20\n",
			want: []string{"error: no column names the object"},
		},
		{
			name: "neither.jsonl", data: `{"who":"Ilse","relation":"runs","firm":"Orlo","from":2001,"to":2004}`,
			want: []string{"error: no column names the subject"},
		},
		{name: "weights.csv", data: "from,relation,to,weight\nIlse,runs,Orlo,0.5\n", want: []string{plain}},
		{name: "ids.csv", data: "from,relation,to,weight\n1901,cites,1902,1\n",
			want: []string{"{1901  cites 1902  map[]}"}},
		{name: "two columns.csv", data: "Ilse,Orlo\n", want: []string{"error: line 1: expected subject"}},
		{name: "graph.ttl", want: []string{"error: unsupported"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for triple, err := range newReader(t, c.options).Triples(t.Context(), writeFile(t, c.name, c.data),
				ignore) {
				if err != nil {
					got = append(got, "error: "+err.Error())
				} else {
					got = append(got, fmt.Sprintf("{%s %s %s %s %s %v}", triple.Subject, triple.SubjectType,
						triple.Predicate, triple.Object, triple.ObjectType, triple.Qualifiers))
				}
			}
			expect(t, got, c.want...)
		})
	}
}
