package program

import (
	"fmt"
	"strings"
)

// Signature shows the function's parameters, the optional ones with a question mark.
func (f Function) Signature() string {
	return f.Name + "(" + strings.Join(namesOf(f.Params, func(p Param) string {
		if p.Required {
			return p.Name
		}
		return p.Name + "?"
	}), ", ") + ")"
}

// Reference documents every function, in Markdown.
func Reference() string {
	var b strings.Builder
	for _, stage := range []Stage{Gather, Locate, Decide, Present, AnyStage} {
		title := stage.String()
		fmt.Fprintf(&b, "### %s%s\n\n| Function | Parameters | Gives | Meaning |\n|---|---|---|---|\n",
			strings.ToUpper(title[:1]), title[1:])
		for _, f := range table {
			if f.Stage != stage {
				continue
			}
			gives := f.Gives.String()
			if f.Gives == 0 {
				gives = "the same kind"
			}
			meaning := strings.TrimSpace(strings.ToUpper(f.Brief[:1]) + f.Brief[1:] + ". " + f.Details)
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", f.Name, strings.Join(namesOf(f.Params, Param.describe), "<br>"),
				gives, meaning)
		}
		b.WriteString("\n")
	}
	return b.String()
}

func (p Param) describe() string {
	var takes []string
	if p.Takes != 0 {
		takes = append(takes, p.Takes.String())
	}
	if p.Literal != NoLiteral {
		takes = append(takes, map[Literal]string{
			Words: "text", Amount: "number", Whole: fmt.Sprintf("1 to %d", p.Max), Day: "date", Formula: "formula",
			RelationName: "relation", TypeName: "entity type", Choice: "`" + strings.Join(p.Choices, "` `") + "`",
		}[p.Literal])
	}
	name := p.Name
	if p.Default != "" {
		name += "=" + quote(p.Default, p.Numeric())
	} else if !p.Required {
		name += "?"
	}
	return fmt.Sprintf("`%s`: %s", name, strings.Join(takes, " or "))
}
