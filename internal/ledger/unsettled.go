package ledger

import "context"

// Causes of failure after which the graph holds what no version of the source ever said.
const (
	UnfinishedImport = "the import did not finish, so only part of its triples are in; import it again"
	ChangedWhileRead = "the file changed while it was read, so its facts may be of two versions; ingest it again"
)

// Unsettled describes the sources that have such a failure.
func (l *Ledger) Unsettled(ctx context.Context) (problems []string, err error) {
	failures, err := l.Failures(ctx)
	for _, f := range failures {
		if f.Cause == UnfinishedImport || f.Cause == ChangedWhileRead {
			problems = append(problems, f.Source+": "+f.Cause)
		}
	}
	return problems, err
}
