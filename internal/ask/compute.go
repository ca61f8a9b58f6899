package ask

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/figure"
	"github.com/relata/relata/internal/ask/grade"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/text/names"
)

// run is a program of the model's, and its result.
type run struct {
	program.Result
	// computed holds the values of its steps.
	computed string
	// operands are its constants that come from sources.
	operands []operand
}

// operand is a constant, and the numbers of the sources that have it.
type operand struct {
	text    string
	holders []int
}

// conversions are the factors that a program may bring in itself: for means, percentages, scales and units of time.
var conversions = []float64{1, 2, 3, 4, 7, 10, 12, 24, 52, 60, 100, 365, 1e3, 1e6, 1e9}

// compute runs a program, if there is one, and adds its result as a source.
func (q *inquiry) compute(ctx context.Context, text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	parsed, err := program.Parse(text)
	if err != nil {
		return objectf("the program is faulty:\n%w", err)
	}
	if _, last := q.lastRun(); last != nil && last.Program == parsed.String() {
		return nil
	}
	checked, err := program.Check(parsed, q.known, q.env)
	if err != nil {
		return objectf("the program is faulty:\n%w", err)
	}
	r := new(run)
	if r.operands, err = q.locate(checked.Given()); err != nil {
		return err
	}
	q.doing("Running a program")
	if r.Result, err = checked.Run(ctx); isProblem(err) {
		return objectf("the program failed:\n%w", err)
	} else if err != nil {
		return err
	}
	if r.Outcome == graph.Unclear {
		q.unclear = r.Clarification
		return objectf("a name in the program fits each of %q. If the question shows which, "+
			"give that as the name; if not, ask",
			r.Clarification.Choices)
	}
	q.all = append(q.all, r.source())
	return nil
}

// lastRun returns the latest program's number as a source, and its result; or nil.
func (q *inquiry) lastRun() (int, *run) {
	for i, s := range slices.Backward(q.all) {
		if s.run != nil {
			return i + 1, s.run
		}
	}
	return 0, nil
}

// locate finds the sources of a program's constants, so that a step cannot make an invented number a computed one.
func (q *inquiry) locate(givens []program.Given) (operands []operand, err error) {
	if len(givens) == 0 {
		return nil, nil
	}
	var asked figure.Sources
	asked.Add(q.asked)
	each := make([]*figure.Sources, len(q.all))
	for i := range q.all {
		each[i] = q.figures([]int{i + 1})
	}
	for _, given := range givens {
		sourced := given.Mixed
		for _, text := range given.Values {
			o := operand{text: text}
			for i, s := range q.all {
				if holds(s.text, each[i], text) {
					o.holders = append(o.holders, i+1)
				}
			}
			number, _ := strconv.ParseFloat(text, 64) // anything else is no conversion
			conversion, own := slices.Contains(conversions, number), holds(q.asked, &asked, text)
			if o.holders == nil && !own && !conversion {
				return nil, objectf("the program has %q, which is in no source; use the sources' own words and numbers", text)
			}
			if sourced = sourced || own || o.holders != nil; !conversion && !own {
				operands = append(operands, o)
			}
		}
		if !sourced {
			return nil, objectf("the program computes from %q alone, which are in no source", given.Values)
		}
	}
	return operands, nil
}

// holds reports whether a source has a constant's figures or, if it has none, its words.
func holds(text string, figures *figure.Sources, constant string) bool {
	if len(figure.Stated(constant)) > 0 {
		return figures.Lacks(constant) == nil
	}
	return names.NewFinder(text).All(constant) != nil
}

// source shows each step's value, and the first of the facts that the result rests on.
func (r *run) source() source {
	const stepBytes, resultBytes, quoteBytes, allQuoteBytes = 300, 2500, 200, 1200
	var shown, stated strings.Builder
	shown.WriteString("Your program's result:\n")
	for i, step := range r.Steps {
		limit := stepBytes
		if i == len(r.Steps)-1 {
			limit, step.Value = resultBytes, r.Value
		}
		text := describeValue(step.Value)
		r.computed += text + "\n"
		if len(text) > limit || step.Size > len(grade.Texts(graph.Answer{Value: step.Value})) && isList(step.Value) {
			text = fmt.Sprintf("%s (%d in all)", clip(text, limit), step.Size)
		}
		if isList(step.Value) {
			r.computed += strconv.Itoa(step.Size) + "\n"
		}
		fmt.Fprintf(&shown, "%s = %s\n", step.Variable, text)
	}
	if r.Table != nil {
		rows := jsonText(r.Table)
		fmt.Fprintf(&shown, "%s\n", clip(rows, resultBytes))
		stated.WriteString(strings.ReplaceAll(rows, `","`, " ; ") + "\n")
	}
	for _, note := range r.Notes[:min(len(r.Notes), 5)] {
		fmt.Fprintf(&shown, "note: %s\n", flat(note))
	}
	start := shown.Len()
	for i, c := range r.Evidence {
		stated.WriteString(c.Statement + "\n" + c.Quote + "\n")
		if shown.Len()-start > allQuoteBytes || i > 0 && c.Number == r.Evidence[i-1].Number {
			continue
		} else if search.Written(c.Document) {
			fmt.Fprintf(&shown, "from %s: \"%s\"\n", flat(string(c.Document)), clip(flat(c.Quote), quoteBytes))
		} else {
			fmt.Fprintf(&shown, "from %s\n", flat(c.Statement))
		}
	}
	return source{shown: shown.String(), text: stated.String(), run: r}
}

func isList(value any) bool {
	switch value.(type) {
	case []string, []graph.Triple, []graph.Measure:
		return true
	}
	return false
}

func describeValue(value any) string {
	var each []string
	switch v := value.(type) {
	case nil:
		return "nothing"
	case []graph.Measure:
		for _, m := range v {
			each = append(each, m.Name+": "+strconv.FormatFloat(m.Value, 'f', -1, 64))
		}
	case []graph.Triple:
		for _, t := range v {
			text := t.Subject + " | " + t.Predicate + " | " + t.Object
			if len(t.Qualifiers) > 0 {
				text += " " + jsonText(t.Qualifiers)
			}
			each = append(each, text)
		}
	default:
		each = grade.Texts(graph.Answer{Value: value})
	}
	return flat(strings.Join(each, "; "))
}
