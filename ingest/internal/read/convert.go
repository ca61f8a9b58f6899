package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/decode"
)

const convertTimeout = 10 * time.Minute

// errConverter marks the failure of a user's program, which may work another time.
var errConverter = errors.New("the converter")

// isPassing reports whether an error may be gone in the next run, so that it must not be stored as a warning.
func isPassing(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, errConverter))
}

// converted returns the formats that the converters read. They take the place of built-in ones.
func (r *Reader) converted(builtIn map[string]*format) (formats []format, err error) {
	for _, c := range r.options.Converters {
		suffix := dotted(cmp.Or(c.Output, "md"))
		output := builtIn[suffix]
		if output == nil {
			return nil, fmt.Errorf("converters: the output %q is no format that Relata reads", c.Output)
		}
		for _, name := range c.Extensions {
			v := converter{Converter: c, reader: r, input: "input" + dotted(name), suffix: suffix, output: output}
			f := format{names: dotted(name), binary: v.read}
			f.version = digest.Of(append([]string{suffix, output.version}, c.Command...)...).String()
			formats = append(formats, f)
		}
	}
	return formats, nil
}

func dotted(extension string) string { return "." + strings.ToLower(strings.TrimLeft(extension, "*.")) }

type converter struct {
	config.Converter
	reader        *Reader
	input, suffix string
	output        *format
}

// read gives the program a copy of the file, at an absolute path of its own making, so that no file's name can be
// taken for an option and nothing is written beside the corpus.
func (c converter) read(ctx context.Context, data *io.SectionReader, out sink[Item]) error {
	work, err := os.MkdirTemp("", "relata-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if work, err = filepath.Abs(work); err != nil {
		return err
	}
	result, err := c.run(ctx, work, data)
	if err != nil {
		return fmt.Errorf("%w %s %w", errConverter, filepath.Base(c.Command[0]), err)
	}
	return withFile(result, func(f *os.File, size int64) error {
		if c.output.text == nil || size > maxText {
			return c.reader.whole(ctx, c.output, io.NewSectionReader(f, 0, size), "", out)
		}
		in, err := decode.Reader(f, "") // the corpus's encoding is not the program's
		if err != nil {
			return err
		}
		return c.output.text(ctx, in, out)
	})
}

// run returns the path of what the program wrote: a file in {dir} if the command has that, or else its output.
func (c converter) run(ctx context.Context, work string, data io.Reader) (string, error) {
	input, folder, printed := filepath.Join(work, c.input), filepath.Join(work, "out"), filepath.Join(work, "printed")
	stdout, err := os.Create(printed)
	if err != nil {
		return "", err
	}
	defer func() { _ = stdout.Close() }()
	if err := os.Mkdir(folder, 0o700); err != nil {
		return "", err
	}
	timeout := cmp.Or(c.Timeout, convertTimeout)
	late := fmt.Errorf("did not end within %v; raise its timeout", timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, late)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	arguments := slices.Clone(c.Command[1:])
	for i, a := range arguments {
		arguments[i] = strings.NewReplacer("{file}", input, "{dir}", folder).Replace(a)
	}
	command := exec.CommandContext(ctx, c.Command[0], arguments...)
	var said lastWords
	limit := maxFile
	if c.output.text != nil {
		limit = maxText
	}
	command.Stdout = &cappedWriter{out: stdout, limit: limit, stop: stop}
	command.Stderr, command.WaitDelay = &said, time.Second
	endChildrenToo(command)
	if !c.mentions("{file}") {
		command.Stdin = data
	} else if err := copyTo(input, data); err != nil {
		return "", err
	}
	if err := command.Run(); ctx.Err() != nil {
		return "", context.Cause(ctx)
	} else if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("failed: %w%s", err, said)
	}
	if !c.mentions("{dir}") {
		if info, err := stdout.Stat(); err != nil || info.Size() == 0 {
			return "", fmt.Errorf("printed nothing; if it writes a file, give it {dir} to write in%s", said)
		}
		return printed, nil
	}
	entries, err := os.ReadDir(folder)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return extension(e.Name()) != c.suffix })
	if err != nil || len(entries) != 1 {
		return "", fmt.Errorf("wrote %d %s files into {dir}, not one; check its output setting%s",
			len(entries), c.suffix, said)
	}
	return filepath.Join(folder, entries[0].Name()), nil
}

func (c converter) mentions(placeholder string) bool {
	return slices.ContainsFunc(c.Command[1:], func(a string) bool { return strings.Contains(a, placeholder) })
}

func copyTo(path string, data io.Reader) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, data)
	return errors.Join(err, f.Close())
}

// cappedWriter stops a program that prints without end.
type cappedWriter struct {
	out         io.Writer
	limit, size int
	stop        context.CancelCauseFunc
}

func (w *cappedWriter) Write(p []byte) (int, error) {
	if w.size += len(p); w.size > w.limit {
		err := fmt.Errorf("printed more than the limit of %d MiB", w.limit>>20)
		w.stop(err)
		return 0, err
	}
	return w.out.Write(p)
}

// lastWords keeps the end of what a program says, where it gives its reason.
type lastWords []byte

func (w *lastWords) Write(p []byte) (int, error) {
	const kept = 300
	*w = append(*w, p...)
	*w = (*w)[max(0, len(*w)-kept):]
	return len(p), nil
}

func (w lastWords) String() string {
	if text := oneLine(strings.ToValidUTF8(string(w), "")); text != "" {
		return " (it said: " + text + ")"
	}
	return ""
}
