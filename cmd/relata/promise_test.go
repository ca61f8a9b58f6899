package main

import (
	"fmt"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/relata/relata/internal/dev/promised"
)

func TestEveryCommandAndFlagIsPromised(t *testing.T) {
	var lines []string
	var list func(command *cobra.Command)
	list = func(command *cobra.Command) {
		lines = append(lines, command.CommandPath())
		command.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("%s --%s %s", command.CommandPath(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				lines = append(lines, command.CommandPath()+" -"+f.Shorthand)
			}
		})
		for _, sub := range command.Commands() {
			list(sub)
		}
	}
	list(new(app).commands())
	promised.Check(t, "../../api/commands.txt", lines)
}
