package relata

import "slices"

// Waiting says what calls to the model are waiting for, as words to follow "waiting": a slow reply, a pause that the
// server asked for, a retry or a rate limit. It is empty while replies come.
func (w *Workspace) Waiting() string {
	client, err := w.client()
	if err != nil {
		return ""
	}
	return client.Waiting()
}

// explainingWaits adds Waiting to a run's progress.
func (w *Workspace) explainingWaits(options RunOptions) RunOptions {
	if show := options.Progress; show != nil {
		options.Progress = func(p Progress) {
			p.Waiting = w.Waiting()
			show(p)
		}
	}
	return options
}

// stepDowns says how a run's requests had to be weakened, here or on its workers.
func (s *writer) stepDowns() []string {
	var all []string
	for _, source := range s.callers {
		all = append(all, source.StepDowns()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// caller makes a run's calls to the model.
type caller interface{ StepDowns() []string }
