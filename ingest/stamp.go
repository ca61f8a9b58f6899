package ingest

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/relata/relata/ingest/internal/scan"
	"github.com/relata/relata/internal/digest"
)

// stamp identifies a file's content. A small file is hashed, so that no edit can hide behind a kept time. A large
// one goes by size and time, unless it was written so lately that another write could share that time.
func (c *corpus) stamp(file scan.File) (string, error) {
	const small, recent = 1 << 20, 2 * time.Second
	if file.Err != nil {
		return "", file.Err
	}
	chunkSize := strconv.Itoa(c.Config.Corpus.ChunkSize)
	if file.Size > small || !c.reader.Supported(file.Path) {
		if time.Since(file.Modified).Abs() < recent {
			return "", nil
		}
		return digest.Of(chunkSize, fmt.Sprint(file.Size, file.Modified.UnixNano())).String() + c.format, nil
	}
	content, err := os.ReadFile(file.Path)
	return digest.Of(chunkSize, string(content)).String() + c.format, err
}

// storedStamp is all that the ledger keeps of a source.
func (s *source) storedStamp() string {
	return strings.TrimSpace(fmt.Sprintf("%s %d %s %s", s.stamp, s.documents, s.parser, s.depends))
}

// parseStamp reads a stored stamp. The first release kept no parser's version, and each was 1.
func parseStamp(stored string) source {
	s := source{parser: "1"}
	_, _ = fmt.Sscan(stored, &s.stamp, &s.documents, &s.parser, &s.depends) // the last fields may be missing
	return s
}

// steady reports whether a file is as it was when it was stamped. Only then does the stamp vouch for what was read.
func (c *corpus) steady(file scan.File, stamp string) bool {
	now := scan.Stat(file.Path)
	again, err := c.stamp(now)
	return err == nil && now.Same(file) && (stamp == "" || again == stamp)
}
