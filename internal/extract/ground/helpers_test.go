package ground_test

import (
	"github.com/relata/relata/internal/extract/extracttest"
)

type (
	model = extracttest.Model
)

const (
	ilse      = extracttest.Ilse
	ilseClaim = extracttest.IlseClaim
	ilseFact  = extracttest.IlseFact
	ilseReply = extracttest.IlseReply
)

var (
	fact         = extracttest.Fact
	facts        = extracttest.Facts
	newExtractor = extracttest.New
	read         = extracttest.Read
	saying       = extracttest.Saying
	schema       = extracttest.Schema
	wantClaims   = extracttest.WantClaims
	wantContains = extracttest.WantContains
)
