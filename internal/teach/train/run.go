package train

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// event is a line that python/job.py reports.
type event struct {
	Progress
	Stage   string `json:"stage"`
	Device  string `json:"device"`
	Message string `json:"message"`
}

// run has Python work on the job in dir. An error from each stops it.
func run(ctx context.Context, python, dir string, each func(event) error) (err error) {
	scripts, logName := filepath.Join(dir, workDir, "python"), filepath.Join(dir, workDir, "log")
	if err := unpack(scripts); err != nil {
		return err
	}
	log, err := os.Create(logName)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, log.Close()) }()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	command := exec.CommandContext(ctx, python, filepath.Join(scripts, "main.py"), dir)
	// Left alone, glibc hands every step's gradients back to the kernel, and faults them in again.
	command.Env = append(os.Environ(), "MALLOC_MMAP_THRESHOLD_=33554432", "MALLOC_TRIM_THRESHOLD_=2000000000")
	command.Stderr = log
	// If this process is killed, Python ends when it next writes to the pipe.
	events, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot start Python: %w", err)
	}
	for lines := bufio.NewScanner(events); lines.Scan(); {
		var e event
		if json.Unmarshal(lines.Bytes(), &e) != nil {
			continue // a library's chatter
		}
		if err := each(e); err != nil {
			cancel(err)
		}
	}
	if err = command.Wait(); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		output, _ := os.ReadFile(logName) // the failure matters more than its log
		return fmt.Errorf("the trainer failed (%w); %s ends:%s", err, logName, lastLines(output))
	}
	return nil
}

func unpack(dir string) error {
	scripts, err := fs.Sub(sources, "python")
	if err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.CopyFS(dir, scripts)
}
