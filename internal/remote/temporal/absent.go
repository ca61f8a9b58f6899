//go:build notemporal

package temporal

import (
	"context"
	"errors"
	"log/slog"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/remote"
)

// The tag notemporal leaves out Temporal's SDK, so that a first build is quicker.
var errAbsent = errors.New("this binary was built with -tags notemporal; build it without that tag to use workers")

// Queue cannot be had in this build.
type Queue struct{ remote.Queue }

// Dial says how to get a build that can connect.
func Dial(context.Context, Place, slog.Handler) (*Queue, error) { return nil, errAbsent }

// Close does nothing.
func (*Queue) Close() {}

// Workers fails as Dial does.
func (*Queue) Workers(context.Context) (int, error) { return 0, errAbsent }

// Work fails as Dial does.
func (*Queue) Work(context.Context, config.Config, func(string)) error { return errAbsent }
