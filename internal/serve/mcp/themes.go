package mcp

import (
	"context"
	"errors"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/relata/relata"
)

func (t tools) addThemes(server *sdk.Server) {
	add(server, tool{
		name: "themes", title: "Outline the corpus", outward: true,
		description: "List what the documents as a whole are about: clusters of passages, each with its words, typical " +
			"documents and a summary with quotes. Use it for questions that no one passage answers. Summaries that are " +
			"missing are written by Relata's own model, if it has one, and kept; dry_run only estimates that.",
		rules: map[string]rule{"levels": number(1, 1, 3)},
	}, t.themes)
}

type themesInput struct {
	Levels int      `json:"levels,omitempty" jsonschema:"how many levels, from the top"`
	In     []string `json:"in,omitempty" jsonschema:"use only these documents: ids, folders or globs"`
	DryRun bool     `json:"dry_run,omitempty" jsonschema:"call no model"`
}

type themesResult struct {
	relata.Outline
	Stopped string `json:"stopped,omitempty"`
	omissions
}

func (t tools) themes(ctx context.Context, in themesInput) (themesResult, error) {
	caps, stopped := t.options.Ask, ""
	outline, err := t.workspace.In(in.In...).Themes(ctx,
		relata.ThemeOptions{Levels: in.Levels, DryRun: in.DryRun, MaxTokens: caps.MaxTokens, MaxCost: caps.MaxCost})
	if errors.Is(err, relata.ErrIncomplete) {
		stopped = err.Error()
	} else if err != nil {
		return themesResult{}, err
	}
	return fit(func(c *cutter) themesResult {
		shown := outline
		shown.Themes = cut(c, "themes", outline.Themes)
		for i, theme := range shown.Themes {
			points := slices.Clone(theme.Summary)
			for j := range points {
				points[j].Evidence = cutTo(c, 1, "quotes of theme "+theme.ID, points[j].Evidence)
			}
			shown.Themes[i].Summary = points
		}
		return themesResult{shown, stopped, c.omissions()}
	})
}
