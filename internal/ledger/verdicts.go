package ledger

import (
	"context"
	"database/sql"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/verdict"
)

// Unjudged returns the pairs that have no verdict and were not set aside, the likeliest first. With a model's name it
// returns instead all that this model has not answered.
func (l *Ledger) Unjudged(ctx context.Context, model string) (pairs []verdict.Pair, err error) {
	err = l.read(ctx, func(t *tx) {
		var p verdict.Pair
		t.query(`SELECT kind, a, b FROM pairs LEFT JOIN verdicts v USING (a, b, kind)
			WHERE v.model IS NULL OR ?1 != '' AND v.model != ?1 GROUP BY a, b, kind ORDER BY min(rank), a, b, kind`, model).
			each(func() { pairs = append(pairs, p) }, &p.Kind, &p.A, &p.B)
	})
	return pairs, err
}

// SetAside returns the likeliest of the pairs that no allowance has reached.
func (l *Ledger) SetAside(ctx context.Context, limit int) (pairs []verdict.Pair, err error) {
	err = l.read(ctx, func(t *tx) {
		var p verdict.Pair
		t.query(`SELECT kind, a, b FROM verdicts CROSS JOIN pairs USING (a, b, kind) WHERE model = '' AND answer = ''
			GROUP BY a, b, kind ORDER BY min(rank), a, b, kind LIMIT ?`, limit).
			each(func() { pairs = append(pairs, p) }, &p.Kind, &p.A, &p.B)
	})
	return pairs, err
}

// StaleVerdicts counts the pairs that another model judged, or that were set aside.
func (l *Ledger) StaleVerdicts(ctx context.Context, model string) (n int, err error) {
	err = l.read(ctx, func(t *tx) {
		t.query(`SELECT count(*) FROM verdicts v WHERE (model = '' OR ?1 != '' AND (model < ?1 OR model > ?1))
			AND EXISTS (SELECT 1 FROM pairs p WHERE (p.a, p.b, p.kind) = (v.a, v.b, v.kind))`, model).one(&n)
	})
	return n, err
}

// Spent returns the tokens that the workspace has spent on judging, and on all else.
func (l *Ledger) Spent(ctx context.Context) (judging, other int, err error) {
	err = l.read(ctx, func(t *tx) {
		var total graph.Usage
		t.get(keyUsage, &total)
		t.get(keyJudging, &judging)
		other = total.InputTokens + total.OutputTokens - judging
	})
	return judging, other, err
}

// Judgements are a model's verdicts, and the tokens that they took. A verdict without an answer sets its pair aside,
// and replaces none.
type Judgements struct {
	Model    string
	Verdicts []verdict.Verdict
	Tokens   int
}

func (d *derivation) judge(j Judgements) {
	if j.Tokens > 0 {
		var before int
		d.get(keyJudging, &before)
		d.set(keyJudging, before+j.Tokens)
	}
	if len(j.Verdicts) > 0 {
		defer d.remerge(d.rules().Synonyms())
	}
	for _, v := range j.Verdicts {
		if v.Answer == verdict.None {
			d.exec("INSERT OR IGNORE INTO verdicts (a, b, kind) VALUES (?, ?, ?)", v.A, v.B, v.Kind)
			continue
		}
		was := verdict.None
		d.query("SELECT answer FROM verdicts WHERE (a, b, kind) = (?, ?, ?)", v.A, v.B, v.Kind).one(&was)
		var names sql.NullString
		if v.Kind == verdict.Predicates && v.Answer.Joins() {
			names = d.encode(v.Names)
		}
		d.exec("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?)", v.A, v.B, v.Kind, v.Answer, j.Model, names)
		if was != v.Answer && (v.Kind.Heeds(was) || v.Kind.Heeds(v.Answer)) {
			d.heed(v)
		}
	}
}

// heed queues what a changed verdict bears on.
func (d *derivation) heed(v verdict.Verdict) {
	switch stem := resolve.StemIn(v.A); v.Kind {
	case verdict.Names:
		statement := deleteLink
		if v.Answer == verdict.Same {
			statement = insertLink
		}
		d.link(statement, resolve.Same(v.A, v.B), 0)
		d.exec("INSERT OR IGNORE INTO unpaired SELECT id FROM stems WHERE key IN (?, ?)", stemKey(v.A), stemKey(v.B))
	case verdict.Forms:
		d.seeds.add(stemKey(stem))
		d.ledger.rules = nil
	case verdict.Namesakes:
		d.queue.add(d.mentioning([]string{stem})...)
		d.ledger.rules = nil
	case verdict.Predicates:
		d.ledger.rules = nil
	}
}

// verdicts returns those that the rules hold. Those on names may be very many, and are links instead.
func (t *tx) verdicts() (all []verdict.Verdict) {
	var v verdict.Verdict
	t.query(`SELECT a, b, kind, answer, names FROM verdicts INDEXED BY verdicts_heeded
		WHERE kind > 0 AND answer IN ('same', 'different', 'inverse')`).
		each(func() { all = append(all, v) }, &v.A, &v.B, &v.Kind, &v.Answer, decoded(&v.Names))
	return all
}

// different returns the verdicts that part any two of the names' stems.
func (t *tx) different(all []*resolve.Name) (links []resolve.Link) {
	stems := set[string]{}
	for _, n := range all {
		stems.add(n.Stem)
	}
	if len(stems) < 3 {
		return nil // it takes three to make a chain
	}
	var a, b string
	t.query(`SELECT a, b FROM json_each(?) j CROSS JOIN verdicts ON a = j.value AND kind = 0 AND answer = 'different'`,
		t.encode(sortedKeys(stems))).each(func() {
		if stems.has(b) {
			links = append(links, resolve.Different(a, b))
		}
	}, &a, &b)
	return links
}
