package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	_ "image/png" // for image.Decode
	"io"
	"os"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// drawnSide is the longer side of a PDF's page, in pixels.
	drawnSide = 2000
	// maxDrawnPixels bounds the memory that a picture takes.
	maxDrawnPixels = 40_000_000
)

// ErrNoPage marks a page that a file does not have, or that cannot be drawn.
var ErrNoPage = errors.New("the page cannot be shown")

// Draw returns a page of a PDF, a PNG or a JPEG, counted from 1, as a JPEG. A picture is encoded anew, since browsers
// would turn it by its Exif tags, which OCR and so the boxes ignore.
func (r *Reader) Draw(ctx context.Context, path string, page int) ([]byte, error) {
	var drawn bytes.Buffer
	encode := func(img image.Image) error { return jpeg.Encode(&drawn, img, &jpeg.Options{Quality: 85}) }
	err := withFile(path, func(f *os.File, size int64) error {
		data := io.NewSectionReader(f, 0, size)
		if checkPDFEnds(data) == nil {
			return r.drawPDF(ctx, data, page, encode)
		}
		return drawPicture(data, page, encode)
	})
	return drawn.Bytes(), err
}

func (r *Reader) drawPDF(ctx context.Context, data *io.SectionReader, page int, use func(image.Image) error) error {
	d, err := r.pdf.open(ctx, data)
	if err != nil {
		return err
	}
	defer d.close()
	if page < 1 || page > d.pages {
		return fmt.Errorf("%w: the last one is page %d", ErrNoPage, d.pages)
	}
	rendered, err := d.RenderPageInPixels(&requests.RenderPageInPixels{
		Page:  requests.Page{ByIndex: &requests.PageByIndex{Document: d.ref, Index: page - 1}},
		Width: drawnSide, Height: drawnSide, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
		RenderForm: d.form != "", Document: &d.ref,
	})
	if err != nil {
		return errDamaged(err)
	}
	defer rendered.Cleanup()
	return use(onWhite(rendered.Result.RenderedImage))
}

func drawPicture(data *io.SectionReader, page int, use func(image.Image) error) error {
	size, _, err := image.DecodeConfig(io.NewSectionReader(data, 0, data.Size()))
	switch {
	case err != nil:
		return fmt.Errorf("%w: only PDF, PNG and JPEG files are drawn", ErrNoPage)
	case page != 1:
		return fmt.Errorf("%w: the last one is page 1", ErrNoPage)
	case int64(size.Width)*int64(size.Height) > maxDrawnPixels:
		return fmt.Errorf("%w: it has over %d million pixels", ErrNoPage, maxDrawnPixels/1_000_000)
	}
	img, _, err := image.Decode(data)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoPage, err)
	}
	return use(onWhite(img))
}

// onWhite keeps what is transparent from turning black.
func onWhite(img image.Image) image.Image {
	if o, ok := img.(interface{ Opaque() bool }); ok && o.Opaque() {
		return img
	}
	paper := image.NewRGBA(img.Bounds())
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, img, paper.Rect.Min, draw.Over)
	return paper
}
