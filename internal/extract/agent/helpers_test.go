package agent_test

import (
	"github.com/relata/relata/internal/extract/extracttest"
)

type (
	hub   = extracttest.Hub
	model = extracttest.Model
)

const (
	ilse      = extracttest.Ilse
	ilseClaim = extracttest.IlseClaim
	ilseFact  = extracttest.IlseFact
	ilseReply = extracttest.IlseReply
)

var (
	call         = extracttest.Call
	connect      = extracttest.Connect
	describe     = extracttest.Describe
	fact         = extracttest.Fact
	facts        = extracttest.Facts
	guidelines   = extracttest.Guidelines
	lastTurn     = extracttest.LastTurn
	newExtractor = extracttest.New
	newHub       = extracttest.NewHub
	patterned    = extracttest.Patterned
	read         = extracttest.Read
	samples      = extracttest.Samples
	saying       = extracttest.Saying
	schema       = extracttest.Schema
	wantClaims   = extracttest.WantClaims
	wantContains = extracttest.WantContains
	wantLacks    = extracttest.WantLacks
	whole        = extracttest.Whole
)
