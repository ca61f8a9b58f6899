// Package mark sorts errors into kinds without changing their words.
package mark

import (
	"errors"
	"fmt"
)

// ErrUsage means that the arguments or settings make no sense, and that nothing was done.
var ErrUsage = errors.New("wrong usage")

// ErrInput is pipeline.ErrInput, which questions and teaching share: what the caller gave cannot be used.
var ErrInput = errors.New("wrong input")

// Usagef returns an ErrUsage with words of its own.
func Usagef(format string, args ...any) error { return As(ErrUsage, fmt.Errorf(format, args...)) }

// As returns an error that reads like err and, to errors.Is, is kind and nothing else.
func As(kind, err error) error { return marked{err, kind} }

type marked struct {
	error
	kind error
}

func (m marked) Is(target error) bool { return target == m.kind }
