package plan

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/relata/relata/internal/mark"
)

// maxQuestion is the longest question or statement, in characters.
const maxQuestion = 1000

// ErrInput means that what the caller gave cannot be used.
var ErrInput = errors.New("wrong input")

// Tidy trims a question or a statement, and refuses one that is empty or too long.
func Tidy(what, text string) (string, error) {
	text = strings.TrimSpace(strings.ToValidUTF8(text, ""))
	if utf8.RuneCountInString(text) > maxQuestion {
		return "", mark.As(ErrInput, fmt.Errorf("the %s is over %d characters; shorten it", what, maxQuestion))
	} else if len(wordsOf(text)) == 0 {
		return "", mark.As(ErrInput, fmt.Errorf("the %s is empty", what))
	}
	return text, nil
}
