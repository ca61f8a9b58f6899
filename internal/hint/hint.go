// Package hint sets off the part of a message that is for whoever runs the program: the flag, setting, header or
// command that would help. Commands and the API print it, and the page leaves it out, so the rest of the message must
// stand alone.
//
// A hint is marked in the text, and not by an error's type, because messages are also stored with a file's failure,
// sent by workers, and listed as warnings and notes.
package hint

import (
	"fmt"
	"strings"
)

// Of returns " [hint: …]", to put after a message.
func Of(format string, args ...any) string { return aside("hint", fmt.Sprintf(format, args...)) }

// Add returns an error that wraps err, and has a hint after its words.
func Add(err error, format string, args ...any) error {
	return fmt.Errorf("%w%s", err, Of(format, args...))
}

// Detail is Of for a cause that is worded for a programmer or a model.
func Detail(cause error) string { return aside("detail", cause.Error()) }

var rounded = strings.NewReplacer("[", "(", "]", ")")

// aside has no bracket inside, so that its end can be found. The page's api.js relies on this form.
func aside(label, text string) string { return " [" + label + ": " + rounded.Replace(text) + "]" }
