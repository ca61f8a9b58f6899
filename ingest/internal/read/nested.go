package read

import (
	"bytes"
	"context"
	"fmt"
	"io"
)

// allowance is what one file or message may still unpack, together with all the files inside it.
type allowance struct {
	bytes        uint64
	files, depth int
}

type allowanceKey struct{}

// withAllowance returns the allowance of the file that is being read, and starts one if this is the outermost.
func withAllowance(ctx context.Context) (context.Context, *allowance) {
	if left, ok := ctx.Value(allowanceKey{}).(*allowance); ok {
		return ctx, left
	}
	left := &allowance{bytes: maxUnpacked, files: maxNestedFiles, depth: maxNesting}
	return context.WithValue(ctx, allowanceKey{}, left), left
}

func (a *allowance) spend(bytes uint64) error {
	if bytes > a.bytes {
		a.bytes = 0
		return fmt.Errorf("unpacks to more than the limit of %d MiB; split it into smaller files", maxUnpacked>>20)
	}
	a.bytes -= bytes
	return nil
}

// nested reads a file that another holds. Charset is the encoding that the other declares for it.
func (r *Reader) nested(ctx context.Context, f *format, data []byte, charset string, out sink[Item]) error {
	ctx, left := withAllowance(ctx)
	if left.depth == 0 {
		return fmt.Errorf("nested deeper than the limit of %d files", maxNesting)
	}
	if left.files--; left.files < 0 {
		return fmt.Errorf("past the limit of %d files inside one", maxNestedFiles)
	}
	if err := left.spend(uint64(len(data))); err != nil {
		return err
	}
	left.depth--
	defer func() { left.depth++ }()
	return r.whole(ctx, f, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), charset, out)
}
