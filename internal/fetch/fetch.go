// Package fetch downloads files that are pinned by checksum into the user's cache, once.
package fetch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// stall is how long a server may send nothing. A mirror can be silent while it fetches the file itself.
const stall = 3 * time.Minute

// File is a download that is known in advance.
type File struct {
	Name   string
	SHA256 string
	Size   int64
}

// Cached returns the path of a file in the cache. If it is not there, write is called to make it, by one process at a
// time, and a failure leaves nothing.
func Cached(ctx context.Context, name string, write func(*os.File) error) (string, error) {
	path, err := Path(name)
	if err != nil || exists(path) {
		return path, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", fmt.Errorf("%w; set RELATA_CACHE to a folder that can be written", err)
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }() // the system lets go of it in the end
	if exists(path) {
		return path, nil
	}
	part, err := os.Create(path + ".part")
	if err != nil {
		return "", err
	}
	if err = errors.Join(write(part), part.Sync(), part.Close()); err != nil {
		return "", errors.Join(err, os.Remove(part.Name()))
	}
	return path, os.Rename(part.Name(), path)
}

// Path returns where the cache keeps a file, whose name has slashes.
func Path(name string) (string, error) {
	root := variable("RELATA_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; set RELATA_CACHE to a folder for downloads", err)
		}
		root = filepath.Join(user, "relata")
	}
	return filepath.Abs(filepath.Join(root, filepath.FromSlash(name)))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// variable returns the first of the environment's variables that is set.
func variable(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, strings.TrimSpace(os.Getenv(name)))
	}
	return value
}

// copy fails unless what it read was the file.
func (f File) copy(to io.Writer, from io.Reader, source string) error {
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, sum), io.LimitReader(from, f.Size+1)); err != nil {
		return fmt.Errorf("read %s from %s: %w", f.Name, source, err)
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != f.SHA256 {
		return fmt.Errorf("%s from %s has the SHA-256 %s instead of %s, so it is not used", f.Name, source, got, f.SHA256)
	}
	return nil
}

func (f File) copyFile(to io.Writer, path string) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.copy(to, from, filepath.Dir(path)), from.Close())
}

func (f File) download(ctx context.Context, to io.Writer, address *url.URL, header http.Header) error {
	return get(ctx, address, header, func(body io.Reader, _ *url.URL) error { return f.copy(to, body, address.Host) })
}

// get hands a body, and the address that it came from in the end, to read. Its errors name only the host, since an
// address may hold a token.
func get(ctx context.Context, address *url.URL, header http.Header, read func(io.Reader, *url.URL) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(stall, func() { cancel(fmt.Errorf("it sent nothing for %v", stall)) })
	defer silence.Stop()
	request := (&http.Request{Method: http.MethodGet, URL: address, Header: header}).WithContext(ctx)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("reach %s: %w", address.Host, errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", address.Host, response.Status)
	}
	return read(watched{response.Body, silence}, response.Request.URL)
}

// watched puts off a timer for as long as bytes keep coming.
type watched struct {
	io.Reader
	silence *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	w.silence.Reset(stall)
	return w.Reader.Read(p)
}

// server parses the address that a setting gives, without showing it.
func server(setting, address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("%s must be an address that starts with https:// or http://", setting)
	}
	u.Path = cmp.Or(u.Path, "/") // or what is joined to it would be relative
	return u, nil
}

// enabled reads a switch as pip and the hub's client do.
func enabled(value string) bool {
	switch strings.ToLower(value) {
	case "1", "true", "yes", "on":
		return true
	}
	return false
}
