package read

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/relata/relata/internal/digest"
)

// readMbox gives each message as a row named by its Message-ID, which lasts when others are added or deleted.
func (r *Reader) readMbox(ctx context.Context, data *io.SectionReader, out sink[Item]) error {
	places, err := splitMbox(ctx, data)
	if err != nil {
		return err
	}
	box := &threads{}
	letters := make([]letter, len(places))
	for i, at := range places {
		letters[i] = readLetter(data, at)
		letters[i].open = func(use func(*io.SectionReader) error) error { return use(at.in(data)) }
		box.add(letters[i])
	}
	taken, seen := rowNames{}, map[digest.Key]bool{}
	for i, at := range places {
		l := letters[i]
		name := cmp.Or(strings.ReplaceAll(l.id, "/", "_"), l.key.String())
		row, isCopy := "", false
		var stopped error
		err := r.readMessage(ctx, at.in(data), box, func(item Item, _ error) error {
			if item.Row == "" {
				// A message is saved once for each folder or label that it has.
				key := digest.Of(name, item.Document.Text)
				if isCopy, seen[key] = seen[key], true; !isCopy {
					row, item.Size = taken.unique(name), at.size
				}
			}
			if item.Row = rowWithin(row, item.Row); !isCopy {
				stopped = out(item, nil)
			}
			return stopped
		})
		if err != nil && stopped == nil {
			stopped = out.badRow(fmt.Sprintf("message %d, line %d", i+1, at.line), err)
		}
		if stopped != nil {
			return stopped
		}
	}
	return nil
}

// place is where a message lies in its file.
type place struct {
	start, size int64
	line        int
}

func (p place) in(file io.ReaderAt) *io.SectionReader {
	return io.NewSectionReader(file, p.start, p.size)
}

var (
	// separator has a time of day, or is Thunderbird's bare form. Not every program escapes other lines like it.
	separator   = regexp.MustCompile(`^\x{feff}?From (?:\S+(?: at \S+)? +\w{3},? .*\d:\d\d.*|-? *)\r?\n$`)
	headerLine  = regexp.MustCompile(`^[!-9;-~]+:`)
	escapedFrom = regexp.MustCompile(`(?m)^>(>*From )`)
)

// splitMbox finds the messages, each with its separator.
func splitMbox(ctx context.Context, data *io.SectionReader) ([]place, error) {
	var places []place
	lines := bufio.NewReaderSize(io.NewSectionReader(data, 0, data.Size()), 64<<10)
	offset, number, whole := int64(0), 1, true
	for ctx.Err() == nil {
		line, err := lines.ReadSlice('\n')
		size, blank := int64(len(line)), len(places) == 0 && len(bytes.TrimSpace(line)) == 0
		if whole && bytes.Contains(line[:min(len(line), 8)], []byte("From ")) && separator.Match(line) {
			if next, _ := lines.Peek(200); headerLine.Match(next) {
				places = append(places, place{start: offset, line: number})
			}
		}
		if offset += size; len(places) > 0 {
			last := &places[len(places)-1]
			last.size = offset - last.start
		} else if !blank {
			return nil, errDamaged(errors.New(`it does not start with a "From " line; name a single message .eml`))
		}
		if whole = err == nil; whole {
			number++
		}
		switch {
		case len(places) > maxMessages:
			return nil, fmt.Errorf("more messages than the limit of %d; split it into smaller files", maxMessages)
		case errors.Is(err, io.EOF):
			return places, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// unescapeFrom undoes what an mbox does to lines that start with "From ", in a message that came from one.
func unescapeFrom(source []byte) []byte {
	if !bytes.HasPrefix(bytes.TrimPrefix(source, []byte("\ufeff")), []byte("From ")) ||
		!bytes.Contains(source, []byte(">From ")) {
		return source
	}
	return escapedFrom.ReplaceAll(source, []byte("$1"))
}
