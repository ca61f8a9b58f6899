package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/figure"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

// Verify judges each part of a statement. Lines of the form "subject | predicate | object" are judged by the graph's
// facts alone, and need no model. Usage is set even with an error.
func (o Oracle) Verify(ctx context.Context, text string) (v graph.Verification, err error) {
	if text, err = plan.Tidy("statement", text); err != nil {
		return v, err
	}
	j, err := o.open(ctx)
	if err != nil {
		return v, err
	}
	defer func() { v.Usage = j.usage }()
	parts := typedParts(text)
	switch {
	case parts != nil:
		v.Findings, err = j.judgeAll(ctx, parts)
	case o.Tiny:
		if parts, err = j.split(ctx, text); err == nil {
			v.Findings, err = j.judgeAll(ctx, parts)
			v.Findings = append(v.Findings, unjudged(uncovered(text, parts), tinyNote+"no triple was made of this")...)
		}
	default:
		v.Findings, err = (&inquiry{job: j, asked: text}).verify(ctx)
	}
	for i := 0; err == nil && i < len(v.Findings); i++ {
		err = store.MarkCitedOCR(ctx, j.env.Store.Metadata, v.Findings[i].Evidence)
	}
	if err != nil {
		return graph.Verification{}, err
	}
	has := func(support graph.Support) bool {
		return slices.ContainsFunc(v.Findings, func(f graph.Finding) bool { return f.Support == support })
	}
	switch v.Support = graph.Supported; {
	case has(graph.Contradicted):
		v.Support = graph.Contradicted
	case has(graph.Unknown) || !has(graph.Supported):
		v.Support = graph.Unknown
	}
	return v, nil
}

func (q *inquiry) verify(ctx context.Context) (findings []graph.Finding, err error) {
	linked, err := plan.Link(ctx, q.env.Store, q.schema, q.asked)
	if err != nil {
		return nil, err
	}
	queries := []string{q.asked}
	if spans := sentence.Split(q.asked); len(spans) > 1 {
		for _, span := range spans[:min(len(spans), maxQueries)] {
			queries = append(queries, q.asked[span.Start:span.End])
		}
	}
	if err := q.begin(ctx, verdictInstructions, linked, queries, "Statement: "+q.asked); err != nil {
		return nil, err
	}
	q.request.Schema = []byte(verdictSchema)
	// A model that is refused twice has nothing better, and code then has the last word.
	refusals := 0
	err = q.pursue(ctx, func(r reply, last bool) (err error) {
		if err = q.compute(ctx, r.Program); err == nil {
			findings, err = q.checkVerdicts(r, last || refusals == repairs)
		}
		refusals++
		return err
	})
	if _, refused := errors.AsType[objection](err); refused {
		return nil, fmt.Errorf("the model gave no usable verdict in %d replies: %w", maxTurns, err)
	}
	return findings, err
}

// checkVerdicts objects to a verdict that fails the checks or, if it is final, makes that part unknown.
func (q *inquiry) checkVerdicts(r reply, final bool) ([]graph.Finding, error) {
	if r.Action != actJudge || len(r.Parts) == 0 {
		return nil, objectf(`reply with the action "judge" and its "parts"`)
	}
	var findings []graph.Finding
	var parts []part
	c := q.citer()
	for _, judged := range r.Parts {
		finding := judged.finding()
		judged.Reason = flat(ownMarks.ReplaceAllString(judged.Reason, ""))
		if _, missing, _ := q.bearOut(judged.Reason, judged.Sources, q.asked); missing != nil && final {
			judged.Reason = "see the quotes; the model's reason had a figure that they lack"
		}
		sources, err := q.checkVerdict(judged)
		if err != nil && !final {
			return nil, objectf("the part %q: %w", judged.String(), err)
		} else if err != nil {
			finding.Reason = "the model's verdict failed a check: " + err.Error()
		} else {
			finding.Support, finding.Reason = judged.Verdict, judged.Reason
			c.against = judged.Verdict == graph.Contradicted
			if numbers := c.cite(sources, judged.String()+" "+finding.Reason); numbers != nil {
				finding.Evidence = c.evidence(numbers...)
			}
		}
		findings, parts = append(findings, finding), append(parts, judged.part)
	}
	missed := uncovered(q.asked, parts)
	contradicted := slices.ContainsFunc(findings, func(f graph.Finding) bool { return f.Support == graph.Contradicted })
	if missed != nil && !final && !contradicted {
		return nil, objectf("no part has the statement's %s", quoteAll(missed))
	}
	return append(findings, unjudged(missed, "the model did not judge this part of the statement")...), nil
}

// checkVerdict returns the sources that a verdict rests on.
func (q *inquiry) checkVerdict(judged judgement) ([]int, error) {
	sources, missing, err := q.bearOut(judged.Reason, judged.Sources, q.asked)
	switch {
	case err != nil:
		return nil, err
	case missing != nil:
		return nil, fmt.Errorf("its reason has %s, which its sources lack and no program has computed", quoteAll(missing))
	case judged.Verdict == graph.Unknown:
		return sources, nil
	case judged.Verdict != graph.Supported && judged.Verdict != graph.Contradicted:
		return nil, fmt.Errorf("there is no verdict %q", judged.Verdict)
	case q.citer().cite(sources, "") == nil:
		return nil, errors.New("it cites no fact or passage")
	// "It did not pay 5" is borne out by a source that says 3.
	case judged.Verdict == graph.Contradicted || judged.Denied:
		return sources, nil
	}
	var bounds []string
	for _, c := range judged.Comparisons {
		if sources, missing, _ = q.bearOut(c.Source, sources, ""); missing != nil {
			return nil, fmt.Errorf("its sources lack %s", quoteAll(missing))
		}
		sign, ordered := figure.Compare(c.Source, c.Statement)
		if !ordered {
			return nil, fmt.Errorf("%q and %q are not two dates or two amounts", c.Source, c.Statement)
		} else if !strings.Contains(c.Is, [...]string{"<", "=", ">"}[sign+1]) {
			return nil, fmt.Errorf("%s %s %s is false", c.Source, c.Is, c.Statement)
		}
		bounds = append(bounds, c.Statement)
	}
	if sources, missing, _ = q.bearOut(judged.String(), sources, strings.Join(bounds, "; ")); missing != nil {
		return nil, fmt.Errorf("its sources lack %s, and no program or comparison bears it out", quoteAll(missing))
	}
	return sources, nil
}

// uncovered returns the sentences, figures and capitalised words of a statement that no part has, so that a statement
// is never supported in part.
func uncovered(statement string, parts []part) (missed []string) {
	var all strings.Builder
	for _, p := range parts {
		all.WriteString(p.String() + "\n")
	}
	var figures figure.Sources
	figures.Add(all.String())
	terms := names.Terms(all.String())
	covered := func(term string) bool { return slices.Contains(terms, term) }
	for _, span := range sentence.Split(statement) {
		text := statement[span.Start:span.End]
		if !slices.ContainsFunc(names.Terms(text), covered) {
			missed = append(missed, text)
			continue
		}
		missed = append(missed, figures.Lacks(text)...)
		stated := figure.Stated(text)
		for _, token := range program.Tokens(text) {
			word := text[token.Start:token.End]
			inDate := slices.ContainsFunc(stated, func(f figure.Figure) bool { return strings.Contains(f.Text, word) })
			if token.Start > 0 && strings.IndexFunc(word, unicode.IsUpper) == 0 && !inDate && !covered(names.Fold(word)) {
				missed = append(missed, word)
			}
		}
	}
	return missed
}

func unjudged(missed []string, reason string) (findings []graph.Finding) {
	for _, words := range missed {
		finding := part{Subject: words}.finding()
		finding.Reason = reason
		findings = append(findings, finding)
	}
	return findings
}
