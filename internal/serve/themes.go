package serve

import (
	"context"
	"errors"

	"github.com/relata/relata"
)

type themeRequest struct {
	Levels    int      `json:"levels,omitempty" minimum:"0" doc:"How many levels, from the top; 2 unless given"`
	In        []string `json:"in,omitempty" maxItems:"100" doc:"Use only the documents that match these patterns"`
	DryRun    bool     `json:"dry_run,omitempty" doc:"Estimate the missing summaries, and call no model"`
	MaxTokens int      `json:"max_tokens,omitempty" minimum:"0"`
}

type themeList struct {
	relata.Outline
	Stopped string `json:"stopped,omitempty" doc:"Why some summaries are missing; asking again continues"`
}

func (s *Server) themeRoutes() {
	route(s, operation("POST /themes", "themes", "Outline the corpus, and write the summaries that are missing"),
		func(ctx context.Context, in *body[themeRequest]) (list themeList, err error) {
			r := in.Body
			list.Outline, err = s.workspace.In(r.In...).Themes(ctx,
				relata.ThemeOptions{Levels: r.Levels, DryRun: r.DryRun, MaxTokens: r.MaxTokens})
			if errors.Is(err, relata.ErrIncomplete) {
				list.Stopped, err = err.Error(), nil
			}
			return list, err
		})
}
