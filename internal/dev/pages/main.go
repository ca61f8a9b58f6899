// Command pages measures how much of printed and scanned documents Relata reads back whole.
//
//	go run ./internal/dev/pages print SET FOLDER    makes set number SET; needs chromium, soffice and pdftoppm
//	go run ./internal/dev/pages score RELATA FOLDER reads the set with that binary
//
// A set's number seeds its text and its styles. Odd and even sets have no phrase in common.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func main() {
	err := errors.New("usage: pages print SET FOLDER | pages score RELATA FOLDER")
	if len(os.Args) == 4 && os.Args[1] == "score" {
		err = score(os.Args[2], os.Args[3])
	} else if len(os.Args) == 4 && os.Args[1] == "print" {
		var set int
		if set, err = strconv.Atoi(os.Args[2]); err == nil {
			err = printSet(set, os.Args[3])
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

// truth is what one file says.
type truth struct {
	File, Kind      string
	Sentences, Rows []string
}

const truthFile = "truth.json"

func run(dir, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	var complaint strings.Builder
	cmd.Dir, cmd.Stderr = dir, &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, complaint.String())
	}
	return string(out), nil
}

type tally struct{ whole, all int }

var (
	noteMark = regexp.MustCompile(` \[\d+\]`)
	spaces   = regexp.MustCompile(` +`)
)

// score prints what was missed, and then the totals. A sentence or a row is whole if the stored text has it letter for
// letter on one line, apart from note marks.
func score(relata, folder string) error {
	data, err := os.ReadFile(filepath.Join(folder, truthFile))
	if err != nil {
		return err
	}
	var truths []truth
	if err := json.Unmarshal(data, &truths); err != nil {
		return err
	}
	if relata, err = filepath.Abs(relata); err != nil {
		return err
	}
	if _, err := run(folder, relata, "ingest", "documents", "--index-only"); err != nil {
		return err
	}
	totals := map[string]tally{}
	for _, t := range truths {
		text, err := run(folder, relata, "documents", t.File)
		if err != nil {
			return err
		}
		text = spaces.ReplaceAllString(noteMark.ReplaceAllString(text, ""), " ")
		count := func(what, want, around string) {
			total := totals[t.Kind+" "+what]
			if total.all++; strings.Contains(text, around+spaces.ReplaceAllString(want, " ")+around) {
				total.whole++
			} else {
				fmt.Printf("%s lacks: %s\n", t.File, want)
			}
			totals[t.Kind+" "+what] = total
		}
		for _, sentence := range t.Sentences {
			count("sentences", sentence, "")
		}
		for _, row := range t.Rows {
			count("rows", row, "\n")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		t := totals[name]
		fmt.Printf("%-28s %4d of %4d  %.1f%%\n", name, t.whole, t.all, 100*float64(t.whole)/float64(t.all))
	}
	return nil
}
