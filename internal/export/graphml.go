package export

import (
	"encoding/xml"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
)

// Gephi and Cytoscape show the attribute that is called label.
const graphMLHead = xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="node_label" for="node" attr.name="label" attr.type="string"/>
<key id="name" for="node" attr.name="name" attr.type="string"/>
<key id="type" for="node" attr.name="type" attr.type="string"/>
<key id="aliases" for="node" attr.name="aliases" attr.type="string"/>
<key id="date" for="node" attr.name="date" attr.type="string"/>
<key id="number" for="node" attr.name="number" attr.type="double"/>
<key id="unit" for="node" attr.name="unit" attr.type="string"/>
<key id="edge_label" for="edge" attr.name="label" attr.type="string"/>
<key id="predicate" for="edge" attr.name="predicate" attr.type="string"/>
<key id="from" for="edge" attr.name="from" attr.type="string"/>
<key id="until" for="edge" attr.name="until" attr.type="string"/>
<key id="qualifiers" for="edge" attr.name="qualifiers" attr.type="string"/>
<key id="stance" for="edge" attr.name="stance" attr.type="string"/>
<key id="occurrences" for="edge" attr.name="occurrences" attr.type="string"/>
<key id="confidence" for="edge" attr.name="confidence" attr.type="double"/>
<key id="accepted" for="edge" attr.name="accepted" attr.type="boolean"/>
<key id="conflict" for="edge" attr.name="conflict" attr.type="boolean"/>
<key id="sources" for="edge" attr.name="sources" attr.type="int"/>
<key id="document" for="edge" attr.name="document" attr.type="string"/>
<key id="quote" for="edge" attr.name="quote" attr.type="string"/>
<key id="evidence" for="edge" attr.name="evidence" attr.type="string"/>
<graph id="relata" edgedefault="directed">
`

type graphML struct{ out *output }

func beginGraphML(out *output) encoder {
	out.print(graphMLHead)
	return graphML{out}
}

func (e graphML) entity(entity graph.Entity) {
	e.openNode(string(entity.ID), entity.Name, entity.Type)
	e.data("aliases", jsonList(e.out, aliasNames(entity)))
	e.out.print("</node>\n")
}

func (e graphML) fact(f graph.Fact) {
	target := string(f.ObjectID)
	if v := f.Value; v != nil {
		target = "value-" + string(f.ID)
		e.openNode(target, v.Text, string(v.Kind))
		e.data("date", v.Date)
		e.data("number", decimal(exact(*v)))
		e.data("unit", v.Unit)
		e.out.print("</node>\n")
	}
	e.out.print(`<edge id="`, string(f.ID), `" source="`, string(f.SubjectID), `" target="`, target, `">`)
	e.data("edge_label", strings.TrimSpace(string(f.Stance)+" "+f.Predicate))
	e.data("predicate", f.Predicate)
	from, until := period(f)
	e.data("from", from)
	e.data("until", until)
	e.data("qualifiers", jsonList(e.out, f.Qualifiers))
	e.data("stance", string(f.Stance))
	e.data("occurrences", jsonList(e.out, several(f)))
	e.data("confidence", confidence(f.Confidence))
	e.data("accepted", strconv.FormatBool(f.Accepted))
	e.data("conflict", strconv.FormatBool(f.Conflict))
	e.data("sources", strconv.Itoa(f.Sources))
	if len(f.Evidence) > 0 {
		e.data("document", string(f.Evidence[0].Document))
		e.data("quote", f.Evidence[0].Quote)
	}
	e.data("evidence", jsonList(e.out, f.Evidence))
	e.out.print("</edge>\n")
}

func (e graphML) end() { e.out.print("</graph>\n</graphml>\n") }

func (e graphML) openNode(id, name, nodeType string) {
	e.out.print(`<node id="`, id, `">`)
	e.data("node_label", name)
	e.data("name", name)
	e.data("type", nodeType)
}

// data leaves out an empty value. Characters that XML cannot hold become U+FFFD.
func (e graphML) data(key, value string) {
	if value == "" {
		return
	}
	if e.out.print(`<data key="`, key, `">`); e.out.err == nil {
		e.out.err = xml.EscapeText(e.out.w, []byte(value))
	}
	e.out.print("</data>")
}
