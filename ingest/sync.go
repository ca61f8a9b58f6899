package ingest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/ingest/internal/scan"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/text/decode"
)

// corpus is the feed of a run over files, URLs and standard input.
type corpus struct {
	*Runner
	feed
	options   Options
	locations []location
	walk      scan.Options
	root      root
	reader    *read.Reader
	// lookalike is the old root, if the run has files of its names with other text.
	lookalike string
	// format is the part of a stamp that says how the bytes were read. It is empty if the run does not say.
	format string
	// sources holds each one met: true if it was read to its end without error, so that absence means deletion.
	sources map[digest.Key]bool
	// readsUnread is set if the ledger has chunks that are only indexed, and this run reads those that it meets.
	readsUnread bool
	// streams lists the sources that are not files.
	streams []string
	// documents holds those of the sources that were read: true if one is new to the ledger.
	documents map[digest.Key]bool
	// versions holds their content.
	versions map[digest.Key]struct{}
	// outdated holds the files that another version of their parser read.
	outdated []outdatedFile
	// causes holds why pictures were passed over, so that each is said once.
	causes []string
}

func (r *Runner) newReader(files iter.Seq[string]) (*read.Reader, error) {
	c := r.Config.Corpus
	return read.New(read.Options{
		Encoding: c.Encoding, TextFields: c.TextFields, IDField: c.IDField,
		Converters: r.Config.Converters, Corpus: files,
		OCRLanguage: c.OCRLanguage, OCRCache: r.ocrCache(),
	})
}

// Sync makes the ledger hold the current documents under the paths: files, folders, URLs, and "-" for Options.Stdin.
func (r *Runner) Sync(ctx context.Context, paths []string, options Options) (_ Report, err error) {
	c := &corpus{
		Runner: r, options: options, walk: scanOptions(r.Config),
		sources: map[digest.Key]bool{}, documents: map[digest.Key]bool{}, versions: map[digest.Key]struct{}{},
	}
	if c.locations, err = locate(paths); err != nil {
		return Report{}, err
	}
	if err := c.walk.Check(); err != nil {
		return Report{}, err
	}
	if c.reader, err = r.newReader(c.files(ctx)); err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, c.reader.Close()) }()
	if s := r.Config.Corpus; s.Encoding != "" || len(s.TextFields) > 0 || s.IDField != "" {
		c.format = "/" + digest.Of(append([]string{s.Encoding, s.IDField}, s.TextFields...)...).String()
	}
	if language := r.Config.Corpus.OCRLanguage; language != "" {
		c.format += "/" + digest.Of(language).String()
	}
	if c.root, err = c.findRoot(ctx); err != nil {
		return Report{}, err
	}

	if !options.IndexOnly {
		unread, err := r.Ledger.Unread(ctx)
		if c.readsUnread = unread > 0; err != nil {
			return Report{}, err
		}
	}

	return r.do(ctx, options, nil, func(j *run) error {
		j.abort(j.phase(ctx, "read", func(f feed) error { c.feed = f; return c.all(ctx, paths) }))
		// Deletions come last, so that a run which stops early has removed nothing.
		if err := j.conclude(ctx); err != nil || !j.going() || options.Sample > 0 {
			return err
		}
		found := j.report.Added + j.report.Unchanged + j.report.Pending + len(j.report.Failures)
		return j.phase(ctx, "prune", func(f feed) error { c.feed = f; return c.prune(ctx, found) })
	})
}

func (c *corpus) all(ctx context.Context, paths []string) (err error) {
	if c.measure(); c.lookalike != "" {
		c.warn("these files have the names of those in %s but other text, so they were added beside them; "+
			"if they replace them, `relata remove` the old ones", c.lookalike)
	}
	for _, l := range c.locations {
		for file := range scan.Walk(l.path, c.walk) {
			if !c.going() {
				return nil
			}
			if err := c.file(ctx, file, !l.folder); err != nil {
				return err
			}
		}
	}
	err = c.parseAgain(ctx)
	for _, path := range paths {
		switch name := c.options.StdinName; {
		case err != nil || !c.going():
			return err
		case isURL(path):
			err = c.read(ctx, source{name: withoutUser(path)}, c.reader.URL(ctx, path))
		case path == stdinPath:
			err = c.read(ctx, source{name: stdinPrefix + name}, c.reader.Stream(ctx, name, c.options.Stdin))
		}
	}
	return err
}

// withoutUser keeps a URL's password out of the workspace.
func withoutUser(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
}

// measure sizes the corpus for the progress display.
func (c *corpus) measure() {
	if c.options.Progress == nil {
		return
	}
	var size int64
	for _, l := range c.locations {
		for file := range scan.Walk(l.path, c.walk) {
			if c.reader.Supported(file.Path) {
				size += file.Size
			}
		}
	}
	c.send(total(size))
}

func (c *corpus) file(ctx context.Context, file scan.File, named bool) error {
	src := source{name: c.root.name(file.Path), size: file.Size, optional: !named}
	if _, met := c.sources[digest.Of(src.name)]; met {
		return nil
	}
	c.sources[digest.Of(src.name)] = false
	if file.Err == nil && !named && !c.reader.Supported(file.Path) {
		c.send(unsupported(src.name))
		return nil
	}
	var err error
	if src.stamp, err = c.stamp(file); err != nil {
		c.retry(src.name)
		c.fail(src.name, err)
		return nil
	}
	stored, err := c.Ledger.Stamp(src.name)
	if err != nil {
		return err
	}
	owes, err := c.owesSource(src.name)
	if err != nil {
		return err
	}
	src.parser, src.depends = c.reader.Version(file.Path), c.reader.Depends(file.Path)
	old := parseStamp(stored)
	current := old.parser == src.parser && old.depends == src.depends
	// A file that needed an encoding or a text field stays read when a later run names none.
	if !owes && src.stamp != "" && strings.HasPrefix(old.stamp, src.stamp) && (current || old.stamp != src.stamp) {
		if !current {
			c.warn("%s needs parsing again; ingest it with the encoding or the fields that it was first given", src.name)
		}
		c.retry(src.name)
		c.send(unchangedFile{old.documents, file.Size})
		return nil
	}
	if stored != "" && old.parser != src.parser {
		c.outdated = append(c.outdated, outdatedFile{src, file})
		return nil
	}
	return c.read(ctx, src, c.items(ctx, file, src.stamp))
}

// items parses a file, and ends with an error if the file changed meanwhile. A file that is one document has been read
// by the time that comes, and is looked at before the wait for the workers.
func (c *corpus) items(ctx context.Context, file scan.File, stamp string) iter.Seq2[read.Item, error] {
	return func(yield func(read.Item, error) bool) {
		steady := sync.OnceValue(func() bool { return c.steady(file, stamp) })
		for item, err := range c.reader.File(ctx, file.Path) {
			if err == nil && item.Row == "" {
				steady()
			}
			if !yield(item, err) {
				return
			}
		}
		if !steady() {
			yield(read.Item{}, errChanged)
		}
	}
}

var errChanged = errors.New(ledger.ChangedWhileRead)

// maxBadRows is how many of one source's errors are listed one by one.
const maxBadRows = 50

// read sends the documents of a source.
func (c *corpus) read(ctx context.Context, from source, items iter.Seq2[read.Item, error]) (err error) {
	name, src := from.name, new(from)
	src.open = 1
	if c.retry(name); !isFile(name) {
		c.streams = append(c.streams, name)
	}
	whole, rows, retry, bad := true, true, false, 0
	for item, unreadable := range items {
		if !c.going() || err != nil {
			whole = false
			break
		}
		if from.optional && errors.Is(unreadable, read.ErrUnsupported) {
			whole = false
			c.passOver(name, unreadable)
			continue
		}
		if unreadable != nil {
			if whole, bad = false, bad+1; bad <= maxBadRows || errors.Is(unreadable, errChanged) {
				c.fail(name, withEncodingAdvice(unreadable))
			}
			continue
		}
		retry = retry || item.Retry
		if rows = item.Row != ""; !rows {
			item.Size = from.size
		}
		err = c.offer(ctx, src, name, item)
	}
	if bad > maxBadRows {
		c.fail(name, fmt.Errorf("%d more rows could not be read", bad-maxBadRows))
	}
	c.sources[digest.Of(name)] = whole && name != stdinPrefix
	owes := false
	if whole && rows && err == nil {
		owes, err = c.owesDeletion(ctx, name)
	}
	c.send(endOfSource{src, whole && !owes && !retry && err == nil})
	return err
}

func withEncodingAdvice(err error) error {
	if errors.Is(err, decode.ErrEncoding) && !strings.Contains(err.Error(), "--encoding") {
		return hint.Add(fmt.Errorf("%w; save it as UTF-8", err),
			"or ingest it alone with --encoding, such as windows-1252 or gbk")
	}
	return err
}

// offer sends an item's document, and what its parser had to say.
func (c *corpus) offer(ctx context.Context, src *source, name string, item read.Item) error {
	doc, current, err := c.document(ctx, name, item)
	if err != nil {
		return err
	}
	hash := doc.Version()
	c.documents[digest.Document(doc.ID)], c.versions[hash] = current.Version == 0, struct{}{}
	if err := c.keepOriginal(name, item, hash); err != nil {
		c.warn("the pages of %s cannot be shown, since no copy could be kept: %v", doc.ID, err)
	}
	for _, w := range item.Warnings {
		c.warn("%s", w.About(doc.ID))
	}
	if len(doc.Pieces) == 0 && item.Row == "" {
		c.warn("%s has no text", doc.ID)
	}
	owes, err := c.owesDocument(doc.ID)
	if err != nil {
		return err
	}
	if same := current.Version == hash && current.Source == doc.Source; same && !owes {
		c.send(unchangedDocument{src, item.Size})
	} else {
		c.send(&version{Document: doc, src: src, size: item.Size, replaces: current.Version != 0, indexed: same})
	}
	return nil
}

// met reports whether a document was in a source that this run read.
func (c *corpus) met(id graph.DocumentID) bool {
	_, ok := c.documents[digest.Document(id)]
	return ok
}
