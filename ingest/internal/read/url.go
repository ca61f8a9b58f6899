package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"net/http"
	"net/url"
	"time"
)

const downloadTimeout = 5 * time.Minute

// URL downloads one address and reads it in the format that the server names, or else that of its extension.
func (r *Reader) URL(ctx context.Context, address string) iter.Seq2[Item, error] {
	return documents(ctx, func(out sink[Item]) error {
		download, cancel := context.WithTimeoutCause(ctx, downloadTimeout,
			fmt.Errorf("not downloaded within %v; save it as a file and ingest that", downloadTimeout))
		defer cancel()
		response, err := r.get(download, address)
		if urlErr, ok := errors.AsType[*url.Error](err); ok {
			return urlErr.Err // the address may hold a token
		} else if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()

		mediaType, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
		_, attachment, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
		f := cmp.Or(r.formats[mediaType], r.formatOf(attachment["filename"]), r.formatOf(response.Request.URL.Path))
		switch {
		case response.StatusCode != http.StatusOK:
			return fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
		case response.ContentLength > maxFile:
			return errTooLarge
		case f == nil && mediaType != "text/plain":
			return errUnsupported(cmp.Or(mediaType, "no content type"))
		}
		// The download ends before the first row is handed on, since the caller may take hours over the rows.
		return spool(response.Body, func(data *io.SectionReader) error {
			return r.whole(ctx, cmp.Or(f, r.formats[".txt"]), data, parameters["charset"], out)
		})
	})
}

func (r *Reader) get(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Relata (https://github.com/relata/relata)")
	return r.options.HTTPClient.Do(request)
}
