package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/text/names"
)

// bind makes a program of the steps, for the question's entities. It keeps their variables' names.
func (s steps) bind(q *Question, schema graph.Schema) program.Program {
	var body []program.Line
	var texts []string
	for i, slot := range q.slots {
		texts = append(texts, slotName(i), slot.name)
	}
	for _, line := range s {
		function, _ := program.Lookup(line.Function)
		line.Args = slices.Clone(line.Args)
		for i, arg := range line.Args {
			// Where only text will do, e1 stands for its name.
			if param, _ := function.Param(arg.Name); param.Literal == program.Words && param.Takes == 0 {
				words := strings.Fields(cmp.Or(arg.Variable, arg.Constant))
				for n, word := range words {
					if at := slices.Index(texts, word); at >= 0 && at%2 == 0 {
						words[n] = texts[at+1]
					}
				}
				line.Args[i] = program.Arg{Name: arg.Name, Constant: strings.Join(words, " ")}
			}
		}
		body = append(body, line)
	}
	var p program.Program
	for i, slot := range q.slots {
		if !steps(body).uses(slotName(i)) {
			continue
		}
		line := program.Line{Variable: slotName(i), Function: "entity"}
		line.Args = []program.Arg{{Name: "name", Constant: slot.name}}
		// The type lets the checker see a relation that is followed the wrong way.
		typed := slices.ContainsFunc(schema.Types, func(t graph.Type) bool { return t.Name == slot.entityType() })
		if typed && len(schema.Types) > 1 && slot.entityType() != "" {
			line.Args = append(line.Args, program.Arg{Name: "type", Constant: slot.entityType()})
		}
		p.Lines = append(p.Lines, line)
	}
	p.Lines = append(p.Lines, body...)
	for i := range p.Lines {
		p.Lines[i].Number = i + 1
	}
	return p
}

var resultNames = map[string]string{
	"entity": "start", "follow": "neighbours", "geocode": "places", "search": "passages", "web_search": "pages",
	"facts": "known", "entities": "every", "within": "nearby", "tour": "route", "count": "number",
}

// readable names a bound program's variables after what they hold.
func readable(p program.Program) program.Program {
	renamed, taken := map[string]string{}, map[string]bool{"answer": true}
	lines := slices.Clone(p.Lines)
	for i := range lines {
		line := &lines[i]
		base := cmp.Or(program.Identifier(line.Arg("relation").Constant), program.Identifier(line.Arg("type").Constant),
			resultNames[line.Function], "items")
		name := base
		for n := 2; taken[name]; n++ {
			name = base + strconv.Itoa(n)
		}
		if i == len(lines)-1 {
			name = "answer"
		}
		line.Args = slices.Clone(line.Args)
		for n, arg := range line.Args {
			line.Args[n].Variable = renamed[arg.Variable]
		}
		renamed[line.Variable], taken[name], line.Variable = name, true, name
	}
	return program.Program{Lines: lines}
}

// abstract is the reverse of bind: it takes the names that a question and its program share out of both.
func abstract(text string, p program.Program) (*Question, steps) {
	q, finder := &Question{text: text}, names.NewFinder(text)
	constants := p.Parameters()
	constant := func(arg program.Arg) (string, bool) {
		sets := func(l program.Line) bool { return l.Variable == arg.Variable && l.Function == "" }
		if slices.ContainsFunc(p.Lines, sets) {
			return constants[arg.Variable], true
		}
		return arg.Constant, arg.Variable == ""
	}
	for _, line := range p.Lines {
		for _, arg := range line.Args {
			if name, ok := constant(arg); ok && namesEntity(line, arg) {
				for _, span := range finder.All(name) {
					q.slots = append(q.slots, slot{program.Mention{Span: span}, name})
				}
			}
		}
	}
	q.mask()
	var s steps
	renamed := map[string]string{}
	for _, line := range p.Lines {
		if line.Function == "" {
			continue
		}
		step := program.Line{Variable: stepName(len(s)), Function: line.Function}
		for _, arg := range line.Args {
			text, ok := constant(arg)
			i := slices.IndexFunc(q.slots, func(s slot) bool { return s.name == text })
			switch {
			case !ok:
				arg.Variable = renamed[arg.Variable]
			case i >= 0 && namesEntity(line, arg):
				arg.Variable, arg.Constant = slotName(i), ""
			default:
				arg.Variable, arg.Constant = "", text
			}
			step.Args = append(step.Args, arg)
		}
		if name := step.Arg("name").Variable; line.Function == "entity" && name != "" {
			renamed[line.Variable] = name
			continue
		}
		renamed[line.Variable], s = step.Variable, append(s, step)
		if line.Variable == "answer" {
			break
		}
	}
	return q, s
}

// namesEntity reports whether an argument is the name of an entity or a place.
func namesEntity(line program.Line, arg program.Arg) bool {
	function, _ := program.Lookup(line.Function)
	param, _ := function.Param(arg.Name)
	return line.Function == "entity" && arg.Name == "name" || param.Takes&program.Places != 0
}
