package ingest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/ingest/internal/scan"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/decode"
)

// syncing is the feeder of a run over a corpus.
type syncing struct {
	*run
	root   root
	reader *read.Reader
	// format is the part of a stamp that says how the bytes were read. It is empty if the run does not say.
	format string
	// sources holds each one met: true if it was read to its end without error, so that absence means deletion.
	sources map[digest.Key]bool
	// streams lists the sources that are not files.
	streams []string
	// documents and versions hold those of the sources that were read.
	documents, versions map[digest.Key]struct{}
}

func (r *Runner) newReader() (*read.Reader, error) {
	c := r.Config.Corpus
	return read.New(read.Options{Encoding: c.Encoding, TextFields: c.TextFields, IDField: c.IDField})
}

// Sync makes the ledger hold the current documents under the paths: files, folders, URLs, and "-" for Options.Stdin.
func (r *Runner) Sync(ctx context.Context, paths []string, options Options) (_ Report, err error) {
	locations, err := locate(paths)
	if err != nil {
		return Report{}, err
	}
	walk := scanOptions(r.Config)
	if err := walk.Check(); err != nil {
		return Report{}, err
	}
	s := &syncing{sources: map[digest.Key]bool{}, documents: map[digest.Key]struct{}{}, versions: map[digest.Key]struct{}{}}
	if s.reader, err = r.newReader(); err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, s.reader.Close()) }()
	if s.root, err = r.findRoot(ctx, locations, !options.DryRun); err != nil {
		return Report{}, err
	}
	if c := r.Config.Corpus; c.Encoding != "" || len(c.TextFields) > 0 || c.IDField != "" {
		s.format = "/" + digest.Of(append([]string{c.Encoding, c.IDField}, c.TextFields...)...).String()
	}

	return r.do(ctx, options, nil, func(j *run) error {
		s.run = j
		s.measure(locations, walk)
		for _, l := range locations {
			for file := range scan.Walk(l.path, walk) {
				if !j.going() {
					return nil
				}
				s.file(ctx, file, !l.folder)
			}
		}
		for _, path := range paths {
			switch {
			case !j.going():
			case isURL(path):
				s.read(ctx, &source{name: withoutUser(path)}, s.reader.URL(ctx, path))
			case path == stdinPath:
				s.read(ctx, &source{name: stdinPrefix + options.StdinName}, s.reader.Stream(ctx, options.StdinName, options.Stdin))
			}
		}
		if j.plan != nil {
			j.conclude(ctx)
		}
		// A deletion waits for the workers, so that a run which stops early has removed nothing.
		j.drain()
		if !j.going() || options.Sample > 0 {
			return nil
		}
		return s.prune(ctx, locations)
	})
}

// withoutUser keeps a URL's password out of the workspace.
func withoutUser(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
}

// measure sizes the corpus for the progress display.
func (s *syncing) measure(locations []location, walk scan.Options) {
	if s.options.Progress == nil {
		return
	}
	var total int64
	for _, l := range locations {
		for file := range scan.Walk(l.path, walk) {
			if read.Supported(file.Path) {
				total += file.Size
			}
		}
	}
	s.change(func() { s.progress.Total = total })
}

func (s *syncing) file(ctx context.Context, file scan.File, named bool) {
	src := &source{name: s.root.name(file.Path), size: file.Size}
	if _, met := s.sources[digest.Of(src.name)]; met {
		return
	}
	s.sources[digest.Of(src.name)] = false
	if file.Err == nil && !named && !read.Supported(file.Path) {
		s.change(func() { s.report.Unsupported = append(s.report.Unsupported, src.name) })
		return
	}
	err := file.Err
	if err == nil {
		src.stamp, err = s.stamp(file)
	}
	if err != nil {
		s.retry(src.name)
		s.change(func() { s.fail(src.name, "", err) })
		return
	}
	stored, err := s.Ledger.Stamp(src.name)
	s.abort(ctx, err)
	// A file that needed an encoding or a text field stays read when a later run names none.
	if stamp, documents := splitStamp(stored); src.stamp != "" && strings.HasPrefix(stamp, src.stamp) {
		s.retry(src.name)
		s.change(func() { s.report.Unchanged += documents; s.progress.Done += file.Size })
		return
	}
	s.read(ctx, src, s.reader.File(ctx, file.Path))
}

// stamp identifies a file's content. A small file is hashed, so that no edit can hide behind a kept time. A large
// one goes by size and time, unless it was written so lately that another write could share that time.
func (s *syncing) stamp(file scan.File) (string, error) {
	const small, tick = 1 << 20, 2 * time.Second
	chunkSize := strconv.Itoa(s.Config.Corpus.ChunkSize)
	if file.Size > small || !read.Supported(file.Path) {
		if time.Since(file.Modified).Abs() < tick {
			return "", nil
		}
		return digest.Of(chunkSize, fmt.Sprint(file.Size, file.Modified.UnixNano())).String() + s.format, nil
	}
	content, err := os.ReadFile(file.Path)
	return digest.Of(chunkSize, string(content)).String() + s.format, err
}

// maxBadRows is how many of one source's errors are listed one by one.
const maxBadRows = 50

func (s *syncing) read(ctx context.Context, src *source, items iter.Seq2[read.Item, error]) {
	if s.retry(src.name); !isFile(src.name) {
		s.streams = append(s.streams, src.name)
	}
	size := src.size
	src.open = 1
	whole, rows, bad := true, true, 0
	for item, err := range items {
		if ctx.Err() != nil || !s.going() {
			whole = false
			break
		}
		if err != nil {
			if whole = false; errors.Is(err, decode.ErrEncoding) && !strings.Contains(err.Error(), "--encoding") {
				err = fmt.Errorf("%w; save it as UTF-8, or ingest it alone with --encoding, such as windows-1252 or gbk", err)
			}
			if bad++; bad <= maxBadRows {
				s.change(func() { s.fail(src.name, "", err) })
			}
			continue
		}
		rows = item.Row != ""
		doc := src.document(item, s.Config.Corpus.ChunkSize)
		version := doc.Version()
		s.documents[digest.Document(doc.ID)], s.versions[version] = struct{}{}, struct{}{}
		if pages := doc.Metadata["unread_pages"]; pages != "" {
			s.warn("%s: pages %s have no text and were not read; run OCR on the file to include them", doc.ID, pages)
		}
		for _, w := range item.Warnings {
			s.warn("%s", w.About(doc.ID))
		}
		if len(doc.Pieces) == 0 && !rows {
			s.warn("%s has no text", doc.ID)
		}
		if !rows {
			item.Size = size
		}
		s.offer(ctx, src, doc, version, item.Size)
	}
	if bad > maxBadRows {
		s.change(func() { s.fail(src.name, "", fmt.Errorf("%d more rows could not be read", bad-maxBadRows)) })
	}
	s.sources[digest.Of(src.name)] = whole && src.name != stdinPrefix
	sound := whole && (!rows || !s.owesDeletion(ctx, src.name))
	s.change(func() { s.release(src, sound) })
}

func (j *run) warn(format string, args ...any) {
	j.change(func() { j.report.Warnings = append(j.report.Warnings, fmt.Sprintf(format, args...)) })
}

// met reports whether a document was in a source that this run read.
func (s *syncing) met(id graph.DocumentID) bool {
	_, ok := s.documents[digest.Document(id)]
	return ok
}
