package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/net/html"
)

const (
	defaultIndex = "https://pypi.org/simple"
	maxListing   = 64 << 20
)

// Wheel writes a Python package's file, which it looks for where pip would: in the folders of find-links, and then in
// the index.
func Wheel(ctx context.Context, to io.Writer, wheel File) error {
	for folder := range strings.FieldsSeq(pipSetting("find-links")) {
		if local := filepath.Join(strings.TrimPrefix(folder, "file://"), wheel.Name); exists(local) {
			return wheel.copyFile(to, local)
		}
	}
	if enabled(pipSetting("no-index")) {
		return fmt.Errorf("pip is set to use no index, and no folder in PIP_FIND_LINKS has %s", wheel.Name)
	}
	index, err := server("the package index (PIP_INDEX_URL)",
		cmp.Or(variable("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"), pipSetting("index-url"), defaultIndex))
	if err != nil {
		return err
	}
	project, _, _ := strings.Cut(wheel.Name, "-")
	var address *url.URL
	err = get(ctx, index.JoinPath(project+"/"), http.Header{"Accept": {"text/html"}},
		func(listing io.Reader, base *url.URL) (err error) {
			address, err = link(io.LimitReader(listing, maxListing), base, wheel.Name)
			return err
		})
	if err != nil {
		return err
	}
	if address.Scheme == index.Scheme && address.Host == index.Host {
		address.User = index.User
	}
	return wheel.download(ctx, to, address, http.Header{})
}

// link finds a file in an index's page.
func link(listing io.Reader, base *url.URL, name string) (*url.URL, error) {
	page := html.NewTokenizer(listing)
	for page.Next() != html.ErrorToken {
		for _, attribute := range page.Token().Attr {
			if address, err := base.Parse(attribute.Val); attribute.Key == "href" && err == nil &&
				path.Base(address.Path) == name {
				return address, nil
			}
		}
	}
	if err := page.Err(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("read the index at %s: %w", base.Host, err)
	}
	return nil, fmt.Errorf("the index at %s does not list %s", base.Host, name)
}

// pipSetting returns one of pip's options, from the environment or else from the last of its files to have it.
func pipSetting(name string) (value string) {
	home, _ := os.UserHomeDir()     // without one, its files are not found
	config, _ := os.UserConfigDir() // likewise
	files := []string{
		"/etc/xdg/pip/pip.conf", "/etc/pip.conf", filepath.Join(os.Getenv("ProgramData"), "pip", "pip.ini"),
		filepath.Join(home, ".pip", "pip.conf"), filepath.Join(home, ".config", "pip", "pip.conf"),
		filepath.Join(config, "pip", "pip.conf"), filepath.Join(config, "pip", "pip.ini"),
	}
	if chosen := variable("PIP_CONFIG_FILE"); chosen == os.DevNull {
		files = nil
	} else if chosen, err := filepath.Abs(chosen); err == nil {
		files = append(files, chosen)
	}
	for _, file := range files {
		if content, err := os.ReadFile(file); err == nil && filepath.IsAbs(file) {
			value = cmp.Or(iniValue(string(content), name), value)
		}
	}
	return cmp.Or(variable("PIP_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))), value)
}

// iniValue returns an option of the sections that bear on installing. Indented lines continue a value.
func iniValue(content, name string) (value string) {
	var section, key string
	for line := range strings.Lines(strings.TrimPrefix(content, "\uFEFF")) {
		text, sign := strings.TrimSpace(line), strings.IndexAny(line, "=:")
		switch {
		case text == "" || text[0] == '#' || text[0] == ';':
		case text[0] == '[':
			section, key = strings.Trim(text, "[]"), ""
		case section != "global" && section != "install":
		case key != "" && text[0] != line[0]:
			if key == name {
				value += " " + text
			}
		case sign > 0:
			if key = strings.ReplaceAll(strings.TrimSpace(line[:sign]), "_", "-"); key == name {
				value = line[sign+1:]
			}
		}
	}
	return strings.TrimSpace(value)
}
