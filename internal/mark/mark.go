// Package mark sorts errors into kinds without changing their words.
package mark

// As returns an error that reads like err and, to errors.Is, is kind and nothing else.
func As(kind, err error) error { return marked{err, kind} }

type marked struct {
	error
	kind error
}

func (m marked) Is(target error) bool { return target == m.kind }
