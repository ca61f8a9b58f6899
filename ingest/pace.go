package ingest

import "time"

// pacer spreads the workers' starts over the time that a commit takes, while they are faster than the committer. Left
// alone they would fill the next batch in a burst, starving the committer of CPU, and then stand idle.
type pacer struct {
	gap         time.Duration // between starts
	taken, next time.Time
}

// batchTaken is told of each batch of chunks, and whether it had filled up.
func (p *pacer) batchTaken(chunks int, full bool) {
	now := time.Now()
	if p.gap = 0; full && chunks > 0 && !p.taken.IsZero() {
		// Somewhat faster than the committer was, so that it never waits.
		p.gap = min(now.Sub(p.taken)*3/4/time.Duration(chunks), longestGap)
	}
	p.taken, p.next = now, now
}

// longestGap keeps one slow commit from holding up a run. Beyond it, the workers take little of the CPU anyway.
const longestGap = 5 * time.Millisecond

// delay returns how long the next chunk should wait.
func (p *pacer) delay() time.Duration {
	p.next = p.next.Add(p.gap)
	return time.Until(p.next)
}
