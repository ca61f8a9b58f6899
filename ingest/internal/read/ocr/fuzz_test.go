package ocr

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/relata/relata/ingest/internal/read/layout"
)

func FuzzMeasure(f *testing.F) {
	// One page, whose directory points back to itself.
	f.Add([]byte("II*\x00\x08\x00\x00\x00\x01\x00\x00\x01\x04\x00\x01\x00\x00\x00\xff\xff\xff\xff\x08\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		pixels, err := measure(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), 10)
		if err == nil && (len(pixels) == 0 || len(pixels) > 10 || pixels[0] < 0) {
			t.Fatal(pixels)
		}
	})
}

func FuzzHOCR(f *testing.F) {
	f.Add(`<div class="ocr_page" title="bbox 0 0 90 90"><p class="ocr_par"><span class="ocr_line" title="bbox 1 1 50 ` +
		`9; ` +
		`baseline 0.01 -2; textangle 90; x_size 9"><span class="ocrx_word" title="bbox 1 1 9 9; x_wconf 90">Orlo</` +
		`span></span></p></div>`)
	f.Fuzz(func(t *testing.T, hocr string) {
		page, err := parse(strings.NewReader(hocr))
		if err != nil {
			return
		}
		words := page.Layout(0)
		if len(words.Glyphs) > page.Words() {
			t.Fatalf("%d words became %d", page.Words(), len(words.Glyphs))
		}
		layout.Read([]layout.Sheet{layout.Prepare(1, words)}, func(_, raised string) string { return raised })
	})
}
