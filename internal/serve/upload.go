package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/relata/relata/internal/hint"
)

const maxFiles = 1000

// uploadRequest takes the body unread, so that a refusal costs nothing and no file is held in memory.
type uploadRequest struct {
	Spending
	Confirmation
	IndexOnly bool `query:"index_only" doc:"Make the files searchable with no model, and read them later"`
	request   *http.Request
	reply     http.ResponseWriter
}

// Resolve implements huma.Resolver.
func (u *uploadRequest) Resolve(ctx huma.Context) []error {
	u.request, u.reply = humago.Unwrap(ctx)
	return nil
}

func (s *Server) uploadOperation() huma.Operation {
	op := starting("POST /jobs/ingest", "ingest", "Upload documents, and start a job that reads them")
	op.Description = "A file replaces an earlier upload of the same name, and its extension gives its format."
	op.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{"multipart/form-data": {Schema: &huma.Schema{
		Type: huma.TypeObject, Required: []string{"file"},
		Properties: map[string]*huma.Schema{
			"file": {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		},
	}}}}
	return op
}

// upload is files that wait in a folder. They are stored by number, so no name from a request is a path.
type upload struct {
	Folder string   `json:"folder,omitempty"`
	Names  []string `json:"names,omitempty"`
}

func (u upload) path(i int) string { return filepath.Join(u.Folder, strconv.Itoa(i)) }

// left returns the numbers of the files that still wait.
func (u upload) left() (numbers []int) {
	for i := range u.Names {
		if _, err := os.Stat(u.path(i)); err == nil {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// drop deletes the files that have one of the names.
func (u upload) drop(names []string) (err error) {
	for i, name := range u.Names {
		if slices.Contains(names, name) {
			err = errors.Join(err, os.RemoveAll(u.path(i)))
		}
	}
	return err
}

// remove deletes the folder, if there is one.
func (u upload) remove() error { return os.RemoveAll(u.Folder) }

func (s *Server) startIngest(_ context.Context, in *uploadRequest) (_ job, err error) {
	limit := s.options.MaxUpload
	tooLarge := huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf(
		"the upload is over the limit of %d MiB; send fewer files%s",
		limit>>20, hint.Of("or start the server with a higher --max-upload"),
	))
	switch {
	case s.options.ReadOnly:
		return job{}, errReadOnly
	case s.jobs.running():
		return job{}, errRunning
	case in.request.ContentLength > limit:
		return job{}, tooLarge
	}
	in.request.Body = http.MaxBytesReader(in.reply, in.request.Body, limit)
	parts, err := in.request.MultipartReader()
	if err != nil {
		return job{}, huma.Error415UnsupportedMediaType(
			"send the files as multipart/form-data, as `curl -F file=@notes.md` does",
		)
	}
	var u upload
	if u.Folder, err = s.jobs.folder.newUpload(in.DryRun); err != nil {
		return job{}, err
	}
	defer func() {
		if err != nil {
			_ = u.remove() // the first error matters more
		}
	}()
	err = u.receive(parts)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return job{}, tooLarge
	} else if _, ours := errors.AsType[*os.PathError](err); ours {
		return job{}, err
	} else if err != nil {
		return job{}, huma.Error422UnprocessableEntity("the upload was not taken: " + err.Error())
	}
	return s.jobs.start(plan{
		upload: u, DryRun: in.DryRun, MaxTokens: in.MaxTokens, IndexOnly: in.IndexOnly, Missing: in.Missing,
	})
}

func (u *upload) receive(parts *multipart.Reader) error {
	for {
		part, err := parts.NextPart()
		if err == io.EOF && len(u.Names) > 0 { //nolint:errorlint // a wrapped EOF means a body that was cut short
			return nil
		} else if errors.Is(err, io.EOF) {
			return errors.New("it has no file, or was cut short")
		} else if err != nil {
			return err
		}
		name := path.Base(strings.ReplaceAll(part.FileName(), `\`, "/"))
		switch {
		case part.FileName() == "":
			return fmt.Errorf("the part %q is not a file; the server takes files, never paths or URLs", part.FormName())
		case len(name) > 255 || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
			return errors.New("a file's name is up to 255 bytes of printable text")
		case slices.Contains(u.Names, name):
			return fmt.Errorf("two files are named %q, and one would replace the other; rename one", name)
		case len(u.Names) == maxFiles:
			return fmt.Errorf("it has over %d files; send fewer at a time%s", maxFiles, hint.Of("or use `relata ingest`"))
		}
		file, err := os.Create(u.path(len(u.Names)))
		if err != nil {
			return err
		}
		_, err = io.Copy(file, part)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
		u.Names = append(u.Names, name)
	}
}
