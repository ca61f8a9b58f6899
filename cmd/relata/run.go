package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/decode"
)

func (a *app) run() *cobra.Command {
	var flags answerFlags
	var settings []string
	var question string
	command := a.command("run PROGRAM", "Run a program: a file, a saved one's name, or - for standard input",
		cobra.ExactArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			parameters := map[string]string{}
			for _, setting := range settings {
				name, value, ok := strings.Cut(setting, "=")
				if !ok {
					return usagef("--set takes NAME=VALUE, not %q", setting)
				}
				parameters[strings.TrimSpace(name)] = strings.TrimSpace(value)
			}
			program, err := findProgram(ctx, w, args[0])
			if err != nil {
				return err
			}
			answer, err := w.Run(ctx, program.Text, parameters)
			if errors.Is(err, relata.ErrProgram) {
				return fmt.Errorf("%s:\n%w", args[0], err)
			} else if err != nil {
				return err
			}
			if len(parameters) > 0 {
				program.Question = "" // it has the old names
			}
			question = cmp.Or(question, program.Question)
			if err := a.answer(w, cmp.Or(question, args[0]), answer, flags); err != nil || flags.save == "" {
				return err
			}
			return a.saveProgram(ctx, w, graph.Program{Name: flags.save, Question: question, Text: answer.Program})
		})
	command.Example = "  relata run suppliers.py --save suppliers --question \"Who supplies Orlo Mills?\"\n" +
		"  relata run suppliers --set firm=\"Tarn Bank\""
	flags.declare(a, command)
	command.Flags().StringArrayVar(&settings, "set", nil, "give a parameter another value, as `NAME=VALUE`")
	command.Flags().StringVar(&question, "question", "",
		"the `question` that it answers, which makes a saved one an example")
	return command
}

// findProgram prefers a file to a saved program.
func findProgram(ctx context.Context, w *relata.Workspace, name string) (graph.Program, error) {
	const most = 1 << 20 // far above what the parser takes, and it says so
	file := os.Stdin
	if name != "-" {
		if info, err := os.Stat(name); err != nil && errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			program, err := w.Program(ctx, name)
			if errors.Is(err, graph.ErrNotFound) {
				err = fmt.Errorf("there is no file %s; %w", name, err)
			}
			return program, err
		}
		var err error
		if file, err = os.Open(name); err != nil {
			return graph.Program{}, err
		}
		defer func() { _ = file.Close() }()
	}
	decoded, err := decode.Reader(file, "")
	if err != nil {
		return graph.Program{}, err
	}
	text, err := io.ReadAll(io.LimitReader(decoded, most))
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return graph.Program{Text: string(text)}, err
}

func (a *app) saveProgram(ctx context.Context, w *relata.Workspace, program graph.Program) error {
	saved, err := w.SaveProgram(ctx, program)
	if err == nil {
		a.say("Saved. Run it with: %s", invocation(saved))
	}
	return err
}

func invocation(p graph.Program) string {
	words := "relata run " + shellWord(p.Name)
	for _, name := range slices.Sorted(maps.Keys(p.Parameters)) {
		words += " --set " + name + "=" + shellWord(p.Parameters[name])
	}
	return words
}

// shellWord quotes text, which may come from a document, for pasting into a shell.
func shellWord(text string) string {
	if text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-.") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
