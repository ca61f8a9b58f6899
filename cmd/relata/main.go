// Command relata turns a corpus into a knowledge graph in which every fact shows the words it came from.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

// version is set by scripts/release.
var version string

// Exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitPartial
)

func main() { os.Exit(execute()) }

func execute() int {
	tuneRuntime()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first Ctrl-C stops cleanly; a second one kills.
	context.AfterFunc(ctx, stop)

	a := &app{out: os.Stdout, log: os.Stderr}
	command, err := a.commands().ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	a.warn("%v", err)
	switch {
	case !a.began:
		a.say("Run `%s --help` for usage.", command.CommandPath())
		return exitUsage
	case errors.Is(err, relata.ErrUsage), errors.Is(err, relata.ErrUnconfirmed):
		return exitUsage
	case errors.Is(err, relata.ErrIncomplete):
		return exitPartial
	}
	return exitFailed
}

func (a *app) commands() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "relata",
		Short: "Turn documents into a knowledge graph in which every fact shows its evidence",
		Long: "Relata turns documents into a knowledge graph in which every fact shows the words it came from.\n\n" +
			"The model is set by OPENAI_BASE_URL, OPENAI_API_KEY and RELATA_MODEL.\n" +
			"Exit status: 0 done; 1 failed; 2 wrong usage; 3 partly done, and a rerun continues.",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	a.globalFlags(root)
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Build the graph",
		a.ingest(), a.refresh(), a.remove(), a.importTriples(), a.worker(),
	)
	group("Ask it", a.ask(), a.run(), a.verify(), a.themes(), a.programs(), a.embed())
	group("Query it",
		a.entity(), a.search(), a.path(), a.facts(), a.documents(), a.cypher(), a.export(),
	)
	group("Correct it",
		a.accept(), a.reject(), a.add(), a.correct(), a.merge(), a.split(), a.rename(), a.retype(), a.undo(), a.decisions(),
	)
	group("Teach it", a.initialise(), a.label(), a.learn(), a.eval(), a.why(), a.memory(), a.forget(), a.distill(),
		a.train())
	group("Connect it", a.serve(), a.mcp())
	group("Look after it",
		a.status(), a.changes(), a.doctor(), a.check(), a.backup(), a.rebuild(),
	)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
