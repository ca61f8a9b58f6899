//go:build unix

package read_test

import (
	"testing"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/ingest/internal/read"
)

func TestConverters(t *testing.T) {
	by := func(output string, command ...string) read.Options {
		return read.Options{Converters: []config.Converter{{Extensions: []string{"RTF", ".pdf"}, Command: command,
			Output: output}}}
	}
	slow := by("", "sh", "-c", "sleep 60; true")
	slow.Converters[0].Timeout = 50 * time.Millisecond
	runFiles(t, []fileCase{
		{name: "input.rtf", data: "# one", options: by("", "tr", "a-z", "A-Z"), want: []string{"# ONE"}},
		{name: "--version $(x) {dir}.rtf", data: "One", options: by("", "cat", "{file}"), want: []string{"One"}},
		{name: "built in.pdf", data: "<p>One", options: by("html", "cp", "{file}", "{dir}/a.html"),
			want: []string{"One"}},
		{name: "attached.eml", data: withFile("Subject: a\n\n", "a.rtf", "One"), options: by("", "cat"),
			want: []string{"Subject: a…", "#a.rtf One…"}},
		{name: "failed.eml", data: withFile("Subject: a\n\n", "a.rtf", "One"), options: by("", "false"),
			want: []string{"error: the converter false failed"}},
		{name: "fails.rtf", data: "x", options: by("", "sh", "-c", "echo part; echo no font >&2; exit 3"),
			want: []string{"error: exit status 3 (it said: no font)"}},
		{name: "silent.rtf", data: "x", options: by("", "true"), want: []string{"error: printed nothing"}},
		{name: "no file.rtf", data: "x", options: by("", "true", "{dir}"), want: []string{"error: wrote 0 .md files"}},
		{name: "missing.rtf", data: "x", options: by("", "no-such-converter"), want: []string{"error: not found"}},
		{name: "slow.rtf", data: "x", options: slow, want: []string{"error: did not end within 50ms"}},
		{name: "endless.rtf", data: "x", options: by("", "yes"), want: []string{"error: the limit of 64 MiB"}},
	})
	if newReader(t, by("", "cat")).Version("a.rtf") == newReader(t, by("", "cat", "-s")).Version("a.rtf") {
		t.Error("another command has the same version")
	}
	if _, err := read.New(by("rtf", "cat")); err == nil {
		t.Error("an output that has no parser was accepted")
	}
}
