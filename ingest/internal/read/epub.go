package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/relata/relata/internal/text/decode"
)

// readEPUB reads a book's chapters in order, as one document.
func readEPUB(ctx context.Context, data *io.SectionReader) (Item, error) {
	a, err := openArchive(ctx, data)
	if err != nil {
		return Item{}, err
	}
	container, err := a.tree("META-INF/container.xml")
	if err != nil {
		return Item{}, err
	}
	index := container.first("rootfile").attr("full-path")
	contents, err := a.tree(index)
	if err != nil {
		return Item{}, err
	}
	chapters, err := chaptersOf(a, index, contents)
	if err != nil {
		return Item{}, err
	}
	b := book{archive: a}
	for _, chapter := range chapters {
		if err := b.chapter(chapter); err != nil {
			return Item{}, fmt.Errorf("%.80s: %w", chapter, err)
		}
	}
	if b.text.Len() == 0 {
		return Item{}, errOnlyPictures
	}
	var authors []string
	for creator := range contents.first("metadata").all("creator") {
		authors = append(authors, oneLine(creator.content()))
	}
	metadata := withField(nil, "title", oneLine(contents.first("metadata").first("title").content()))
	return b.item(withField(metadata, "author", strings.Join(authors, "; ")))
}

// chaptersOf lists the parts of a book's spine, less its table of contents.
func chaptersOf(a *archive, index string, contents *element) (parts []string, err error) {
	encryption, err := a.optionalTree("META-INF/encryption.xml")
	if err != nil {
		return nil, err
	}
	locked := map[string]bool{} // fonts often are, in books that are not
	for e := range encryption.all("CipherReference") {
		locked[a.resolve("", e.attr("URI"))] = true
	}
	items := map[string]*element{}
	for item := range contents.all("item") {
		items[item.attr("id")] = item
	}
	for reference := range contents.all("itemref") {
		item := items[reference.attr("idref")]
		switch part := a.resolve(index, item.attr("href")); {
		case item == nil:
			return nil, errDamaged(fmt.Errorf("its chapter %.80q is missing", reference.attr("idref")))
		case locked[part]:
			return nil, errors.New("locked by DRM; ingest a copy without it")
		case !slices.Contains(strings.Fields(item.attr("properties")), "nav") &&
			!strings.HasPrefix(item.attr("media-type"), "image/"):
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return nil, errDamaged(errors.New("it holds no chapters"))
	}
	return parts, nil
}

type book struct {
	builder
	archive *archive
}

func (b *book) chapter(part string) error {
	source, err := b.decoded(part)
	if err != nil {
		return err
	}
	root, err := parsePage(closeTags(source))
	if err != nil {
		return err
	}
	var linkErr error
	styles := styleSheets(root, func(link string) string {
		if sheet := b.archive.resolve(part, link); b.archive.has(sheet) && linkErr == nil {
			var source []byte
			source, linkErr = b.archive.bytes(sheet)
			return string(source)
		}
		return ""
	})
	if linkErr != nil {
		return linkErr
	}
	newPage(&b.builder, root, styles).write(root)
	if b.full() {
		return errTooLong
	}
	return nil
}

func (b *book) decoded(part string) (string, error) {
	source, err := b.archive.bytes(part)
	if err != nil {
		return "", err
	}
	in, err := decode.Reader(declaredCharset(bytes.NewReader(source)))
	if err != nil {
		return "", err
	}
	return readText(in)
}
