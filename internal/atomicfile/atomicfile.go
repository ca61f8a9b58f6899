// Package atomicfile replaces files in one step.
package atomicfile

import (
	"crypto/rand"
	"os"
)

// Write leaves the old content or the new, never a part of it.
func Write(path string, content []byte) error {
	next := path + "." + rand.Text()
	err := os.WriteFile(next, content, 0o666)
	if err == nil {
		err = os.Rename(next, path)
	}
	if err != nil {
		_ = os.Remove(next) // it may not exist
	}
	return err
}
