package ledger

import (
	"context"
	"fmt"

	"github.com/relata/relata/internal/digest"
)

// Edition names the present state of the documents, the graph and the decisions. The decisions are counted because
// one that keeps two names apart changes nothing that the log records.
func (l *Ledger) Edition(ctx context.Context) (string, error) {
	var head int64
	var made, undone int
	err := l.read(ctx, func(t *tx) {
		head = t.logState().Head
		t.query("SELECT count(*), count(decision ->> 'undone') FROM decisions").one(&made, &undone)
	})
	return digest.Of(l.id, fmt.Sprint(head, made, undone)).String(), err
}
