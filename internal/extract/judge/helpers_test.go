package judge_test

import (
	"github.com/relata/relata/internal/extract/extracttest"
)

var (
	connect      = extracttest.Connect
	newExtractor = extracttest.New
	saying       = extracttest.Saying
)
