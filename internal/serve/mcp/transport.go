package mcp

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// grace is how long calls may go on after the input has ended. A client that left should not keep a model busy.
const grace = 5 * time.Second

// draining answers the calls that it has read before it reports the end of its input. The SDK drops them, which
// leaves a script that pipes its requests in with no replies.
type draining struct {
	sdk.Connection
	transport sdk.Transport
	pending   atomic.Int64
	answered  chan struct{}
}

func newTransport(in io.ReadCloser, out io.Writer) sdk.Transport {
	return &draining{transport: &sdk.IOTransport{Reader: in, Writer: unclosed{out}}, answered: make(chan struct{}, 1)}
}

func (d *draining) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	d.Connection, err = d.transport.Connect(ctx)
	return d, err
}

func (d *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		d.pending.Add(1)
	}
	if errors.Is(err, io.EOF) {
		ctx, cancel := context.WithTimeout(ctx, grace)
		defer cancel()
		for d.pending.Load() > 0 && ctx.Err() == nil {
			select {
			case <-d.answered:
			case <-ctx.Done():
			}
		}
	}
	return message, err
}

func (d *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	err := d.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		d.pending.Add(-1)
		select {
		case d.answered <- struct{}{}:
		default:
		}
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
