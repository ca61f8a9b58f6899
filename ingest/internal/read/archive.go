package read

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
)

// archive is a zip file of parts: an Office, OpenDocument or EPUB file.
type archive struct {
	ctx   context.Context
	parts map[string]*zip.File // by name in lower case
	left  *allowance
}

// openArchive opens a zip file. Its ctx is for the files inside it, which share its allowance.
func openArchive(ctx context.Context, data *io.SectionReader) (*archive, error) {
	files, err := zip.NewReader(data, data.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no part is written to disk
		magic := make([]byte, 4)
		if _, err := data.ReadAt(magic, 0); err == nil && bytes.Equal(magic, []byte("\xd0\xcf\x11\xe0")) {
			return nil, errors.New("locked with a password, or in the old Office format; save an unlocked copy as " +
				"DOCX, XLSX or PPTX")
		}
		return nil, errDamaged(err)
	}
	a := &archive{parts: map[string]*zip.File{}}
	a.ctx, a.left = withAllowance(ctx)
	for _, part := range files.File {
		a.parts[partKey(part.Name)] = part
	}
	return a, nil
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func (a *archive) has(name string) bool { return a.parts[partKey(name)] != nil }

// open charges a part each time it is read. Package zip refuses one that outgrows the size charged.
func (a *archive) open(name string) (io.ReadCloser, error) {
	const overhead = 4 << 10
	part := a.parts[partKey(name)]
	if part == nil {
		return nil, errDamaged(fmt.Errorf("its part %.80q is missing", name))
	}
	if err := a.ctx.Err(); err != nil {
		return nil, err
	}
	if err := a.left.spend(max(part.UncompressedSize64, overhead)); err != nil {
		return nil, err
	}
	in, err := part.Open()
	if err != nil {
		return nil, errDamaged(err)
	}
	return in, nil
}

func (a *archive) bytes(name string) ([]byte, error) {
	in, err := a.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	data, err := io.ReadAll(io.LimitReader(in, maxText+1))
	switch {
	case err != nil:
		return nil, errDamaged(err)
	case len(data) > maxText:
		return nil, errTooLong
	}
	return data, nil
}

// resolve returns the part that a link in another part leads to.
func (a *archive) resolve(from, link string) string {
	if !strings.HasPrefix(link, "/") {
		link = path.Join(path.Dir(from), link)
	}
	if plain, err := url.PathUnescape(link); err == nil && !a.has(link) {
		link = plain
	}
	return strings.TrimPrefix(link, "/")
}

// links are the relationships of a part of an Office file.
type links struct {
	byID map[string]string
	// byType is keyed by the last word of the type, such as "styles".
	byType map[string]string
}

// links returns those of a part, or of the whole file if part is "".
func (a *archive) links(part string) (links, error) {
	folder, name := path.Split(part)
	root, err := a.optionalTree(folder + "_rels/" + name + ".rels")
	l := links{map[string]string{}, map[string]string{}}
	for e := range root.all("Relationship") {
		if e.attr("TargetMode") != "External" {
			target := a.resolve(part, e.attr("Target"))
			l.byID[e.attr("Id")], l.byType[path.Base(e.attr("Type"))] = target, target
		}
	}
	return l, err
}

// mainPart finds the part that an Office file starts from, which lies in the same folder as the usual one.
func (a *archive) mainPart(usual, kind string) (string, links, error) {
	top, err := a.links("")
	if err != nil {
		return "", links{}, err
	}
	part := usual
	if named := top.byType["officeDocument"]; named != "" {
		part = named
	}
	if !a.has(part) || path.Dir(partKey(part)) != path.Dir(usual) {
		return "", links{}, errDamaged(errors.New("it holds no " + kind))
	}
	l, err := a.links(part)
	return part, l, err
}
