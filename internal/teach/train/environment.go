package train

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/fetch"
)

//go:embed python/*.py python/requirements.txt
var sources embed.FS

// environment returns the Python of a virtual environment that has the requirements, and makes it on first use.
func environment(ctx context.Context, notice func(format string, args ...any)) (python string, err error) {
	requirements, err := sources.ReadFile("python/requirements.txt")
	if err != nil {
		return "", err
	}
	home, err := fetch.Path("python/train-" + digest.Of(string(requirements)).String())
	if err != nil {
		return "", err
	}
	system, python := "python3", filepath.Join(home, "bin", "python")
	if runtime.GOOS == "windows" {
		system, python = "python", filepath.Join(home, "Scripts", "python.exe")
	}
	if err := os.MkdirAll(filepath.Dir(home), 0o777); err != nil {
		return "", err
	}
	lock := flock.New(home + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()

	complete := filepath.Join(home, "complete")
	if _, err := os.Stat(complete); err == nil {
		return python, nil
	}
	notice("Installing PyTorch into %s. That is done once, and takes some minutes and up to 6 GB.", home)
	install := []string{python, "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"}
	for line := range bytes.FieldsSeq(requirements) {
		install = append(install, string(line))
	}
	for _, step := range [][]string{{system, "-m", "venv", "--clear", home}, install} {
		if output, err := exec.CommandContext(ctx, step[0], step[1:]...).CombinedOutput(); ctx.Err() != nil {
			return "", ctx.Err()
		} else if err != nil {
			return "", fmt.Errorf("cannot set up %s: %w%s\nTraining needs Python 3.11 or later with its venv module, or "+
				"--python with one that has %s", home, err, lastLines(output), oneLine(string(requirements)))
		}
	}
	return python, os.WriteFile(complete, nil, 0o666)
}

// lastLines returns the end of a program's output, each line on a new one.
func lastLines(output []byte) (end string) {
	const most = 5
	lines := bytes.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range lines[max(0, len(lines)-most):] {
		end += "\n  " + string(line)
	}
	return end
}
