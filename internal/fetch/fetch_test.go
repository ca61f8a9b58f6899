package fetch_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/relata/relata/internal/fetch"
)

const content = "the real thing"

var wheel = fetch.File{Name: "pack-1.0-any.whl", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), Size: int64(len(content))}

// mirror serves an index and a hub that want a password or a token, and clears the settings that could lead elsewhere.
func mirror(t *testing.T, body string) (address string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch path := r.URL.Path; {
		case password != "secret" && r.Header.Get("Authorization") != "Bearer secret":
			http.Error(w, "", http.StatusUnauthorized)
		case path == "/simple/pack/":
			_, _ = fmt.Fprintf(w, `<a href="../../files/pack-0.9-any.whl">old</a><a href="http://%s/files/%s#sha256=0">new</a>`, r.Host, wheel.Name)
		case path == "/files/"+wheel.Name || path == "/maker/model/resolve/abc/"+wheel.Name:
			_, _ = fmt.Fprint(w, body)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	for _, name := range []string{"PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_FIND_LINKS", "PIP_NO_INDEX", "HF_HUB_OFFLINE"} {
		t.Setenv(name, "")
	}
	t.Setenv("PIP_CONFIG_FILE", os.DevNull)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_TOKEN", "secret")
	return strings.Replace(server.URL, "://", "://me:secret@", 1)
}

func write(t *testing.T, content string, path ...string) string {
	name := filepath.Join(path...)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestAWheelIsFoundWherePipWouldFindIt(t *testing.T) {
	for name, set := range map[string]func(t *testing.T, index string){
		"pip's variable": func(t *testing.T, index string) { t.Setenv("PIP_INDEX_URL", index+"/") },
		"uv's variable":  func(t *testing.T, index string) { t.Setenv("UV_DEFAULT_INDEX", index) },
		"pip's file": func(t *testing.T, index string) {
			t.Setenv("PIP_CONFIG_FILE", write(t, "\uFEFF[global]\r\n# ours\r\nindex_url =\r\n  "+index+"\r\ntimeout: 3\r\n"+
				"[search]\r\nindex-url = "+index+"/other\r\n", t.TempDir(), "pip.ini"))
		},
		"a folder": func(t *testing.T, _ string) {
			t.Setenv("PIP_NO_INDEX", "1")
			t.Setenv("PIP_FIND_LINKS", t.TempDir()+" "+filepath.Dir(write(t, content, t.TempDir(), wheel.Name)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			set(t, mirror(t, content)+"/simple")
			var got bytes.Buffer
			if err := fetch.Wheel(t.Context(), &got, wheel); err != nil || got.String() != content {
				t.Errorf("got %q and %v", &got, err)
			}
		})
	}
}

func TestAFailedDownloadSaysWhyAndLeavesNothing(t *testing.T) {
	for _, c := range []struct{ body, index, noIndex, file, want string }{
		{"the fake thing", "/simple", "", wheel.Name, "has the SHA-256"},
		{content + " and more", "/simple", "", wheel.Name, "has the SHA-256"},
		{content, "/elsewhere", "", wheel.Name, "404"},
		{content, "/simple", "", "pack-2.0-any.whl", "does not list pack-2.0-any.whl"},
		{content, "/simple", "true", wheel.Name, "no index"},
		{content, "%", "", wheel.Name, "must be an address"},
	} {
		t.Setenv("PIP_INDEX_URL", mirror(t, c.body)+c.index)
		t.Setenv("PIP_NO_INDEX", c.noIndex)
		cache, file := t.TempDir(), wheel
		t.Setenv("RELATA_CACHE", cache)
		file.Name = c.file
		_, err := fetch.Cached(t.Context(), "pack", func(to *os.File) error { return fetch.Wheel(t.Context(), to, file) })
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, c.want)
		}
		if left, _ := os.ReadDir(cache); len(left) != 1 || left[0].Name() != "pack.lock" {
			t.Errorf("after %q, the cache has %v", c.want, left)
		}
	}
}

func TestCallersAtOneTimeShareOneDownload(t *testing.T) {
	mirror(t, content)
	t.Setenv("RELATA_CACHE", t.TempDir())
	var downloads atomic.Int32
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			path, err := fetch.Cached(t.Context(), "a/b", func(to *os.File) error {
				downloads.Add(1)
				return fetch.Hub(t.Context(), to, "maker/model", "abc", wheel)
			})
			if got, _ := os.ReadFile(path); err != nil || string(got) != content {
				t.Errorf("got %q and %v", got, err)
			}
		})
	}
	if callers.Wait(); downloads.Load() != 1 {
		t.Errorf("%d downloads", downloads.Load())
	}
}

func TestOfflineTheHubsCacheIsAllThereIs(t *testing.T) {
	mirror(t, content)
	t.Setenv("HF_HUB_OFFLINE", "1")
	var got bytes.Buffer
	if err := fetch.Hub(t.Context(), &got, "maker/model", "abc", wheel); err == nil || !strings.Contains(err.Error(), "HF_HUB_OFFLINE") {
		t.Errorf("got %v", err)
	}
	write(t, content, os.Getenv("HF_HUB_CACHE"), "models--maker--model", "snapshots", "abc", wheel.Name)
	if err := fetch.Hub(t.Context(), &got, "maker/model", "abc", wheel); err != nil || got.String() != content {
		t.Errorf("got %q and %v", &got, err)
	}
}
