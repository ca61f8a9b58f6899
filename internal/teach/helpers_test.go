package teach_test

import (
	"github.com/relata/relata/internal/extract/extracttest"
)

type (
	model = extracttest.Model
)

const (
	ilse = extracttest.Ilse
)

var (
	call         = extracttest.Call
	fact         = extracttest.Fact
	facts        = extracttest.Facts
	guidelines   = extracttest.Guidelines
	lastTurn     = extracttest.LastTurn
	newHub       = extracttest.NewHub
	patterned    = extracttest.Patterned
	read         = extracttest.Read
	samples      = extracttest.Samples
	saying       = extracttest.Saying
	schema       = extracttest.Schema
	wantContains = extracttest.WantContains
	wantLacks    = extracttest.WantLacks
	whole        = extracttest.Whole
)
