package read_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/read"
)

const scanned = "Ilse Roth has run Orlo Mills since the flood of 1998, and the firm still buys its paper from Piet " +
	"Maas in Velm."

func needTesseract(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("tesseract"); err != nil && os.Getenv("RELATA_TEST_REQUIRE") == "1" {
		t.Fatal("RELATA_TEST_REQUIRE is set, but Tesseract is not installed")
	} else if err != nil {
		t.Skip("Tesseract is not installed")
	}
}

func scanPicture(t *testing.T) *image.Gray {
	t.Helper()
	decoded, err := png.Decode(strings.NewReader(testdata(t, "scan.png")))
	if err != nil {
		t.Fatal(err)
	}
	gray := image.NewGray(decoded.Bounds())
	draw.Draw(gray, gray.Rect, decoded, image.Point{}, draw.Src)
	return gray
}

// scanPage draws a picture at 200 dpi.
func scanPage(p *image.Gray) string {
	size := p.Rect.Size()
	return fmt.Sprintf("q %f 0 0 %f 72 500 cm BI /W %d /H %d /BPC 8 /CS /G /F /AHx ID %x> EI Q\n",
		float64(size.X)*0.36, float64(size.Y)*0.36, size.X, size.Y, p.Pix)
}

// tiff stores pages without compression. A page with no pixels claims to have them.
func tiff(pages ...*image.Gray) string {
	order := binary.LittleEndian
	data := []byte("II*\x00\x00\x00\x00\x00")
	for _, p := range pages {
		start := len(data)
		data = append(data, p.Pix...)
		order.PutUint32(data[start-4:], uint32(len(data)))
		tags := [][2]int{{256, p.Rect.Dx()}, {257, p.Rect.Dy()}, {258, 8}, {259, 1}, {262, 1}, {273, start},
			{279, len(p.Pix)}}
		data = order.AppendUint16(data, uint16(len(tags)))
		for _, tag := range tags {
			data = order.AppendUint16(order.AppendUint16(data, uint16(tag[0])), 4)
			data = order.AppendUint32(order.AppendUint32(data, 1), uint32(tag[1]))
		}
		data = order.AppendUint32(data, 0)
	}
	return string(data)
}

func warned(t *testing.T, item read.Item, page int, words string) {
	t.Helper()
	if len(item.Warnings) != 1 || item.Warnings[0].Page != page || !strings.Contains(item.Warnings[0].Text, words) {
		t.Errorf("warnings %v, want %q on page %d", item.Warnings, words, page)
	}
}

func TestScans(t *testing.T) {
	needTesseract(t)
	cache := t.TempDir()
	r := newReader(t, read.Options{OCRCache: cache})
	picture := scanPicture(t)
	blank := image.NewGray(image.Rect(0, 0, 200, 200))
	mixed := pdf("", lines(600, 11, "Ada wrote this."), scanPage(picture))

	t.Run("pictures", func(t *testing.T) {
		var photo strings.Builder
		if err := jpeg.Encode(&photo, picture, nil); err != nil {
			t.Fatal(err)
		}
		expect(t, describe(r.File(t.Context(), writeFile(t, "a.JPG", photo.String()))), scanned+" {ocr_pages=1}")
		item := only(t, r, "a.png", testdata(t, "scan.png"))
		found, err := item.Boxes.Of(graph.Span{End: len("Ilse Roth")})
		if item.Document.Text != scanned || err != nil || len(found) != 1 || found[0].Left < 0.05 ||
			found[0].Right > 0.25 {
			t.Errorf("%q at %v: %v", item.Document.Text, found, err)
		}
	})
	t.Run("the pages of a TIFF, and one past the limit", func(t *testing.T) {
		item := only(t, r, "a.tif", tiff(&image.Gray{Rect: image.Rect(0, 0, 20000, 20000)}, picture))
		if item.Document.Text != scanned || pageOf(item.Document, "Ilse") != 2 || item.Retry {
			t.Errorf("%+v", item.Document)
		}
		warned(t, item, 1, "limit of 100 million pixels")
	})
	t.Run("a mixed PDF", func(t *testing.T) {
		expect(t, describe(r.File(t.Context(), writeFile(t, "a.pdf", mixed))), "Ada wrote this.\n\n"+scanned+
			" {ocr_pages=2}")
	})
	t.Run("a page without text is named", func(t *testing.T) {
		warned(t, only(t, r, "a.pdf", pdf("", lines(600, 11, "Ada wrote this."), photo)), 2, "OCR found no text")
	})
	t.Run("what holds no text is unsupported", func(t *testing.T) {
		list := writeFile(t, "b.png", testdata(t, "scan.png")) + "\n" // which Tesseract would follow
		for _, data := range []string{tiff(blank), list, "", "II*\x00\xff\xff\xff\x7f"} {
			for _, err := range r.File(t.Context(), writeFile(t, "a.tiff", data)) {
				if !errors.Is(err, read.ErrUnsupported) {
					t.Errorf("%.20q gave %v", data, err)
				}
			}
		}
	})
	t.Run("another language is not served from the cache", func(t *testing.T) {
		other := newReader(t, read.Options{OCRCache: cache, OCRLanguage: "eng+nowhere"})
		expect(t, describe(other.File(t.Context(), writeFile(t, "a.png", testdata(t, "scan.png")))),
			"error: no such language for Tesseract: nowhere")
	})
	t.Run("nothing is recognised twice", func(t *testing.T) {
		t.Setenv("PATH", "")
		again := newReader(t, read.Options{OCRCache: cache})
		expect(t, describe(again.File(t.Context(), writeFile(t, "copy.png", testdata(t, "scan.png")))), scanned+
			" {ocr_pages=1}")
	})
}

func TestScansWithoutTesseract(t *testing.T) {
	t.Setenv("PATH", "")
	r := newReader(t, read.Options{})
	for name, data := range map[string]string{
		"a.png": testdata(t, "scan.png"),
		"a.pdf": pdf("", photo+lines(30, 9, "Page 1"), photo+lines(30, 9, "Page 2")),
		"b.pdf": pdf("", "BT /U 11 Tf 72 600 Td <002500260027> Tj ET"),
	} {
		expect(t, describe(r.File(t.Context(), writeFile(t, name, data))), "error: apt install tesseract-ocr")
	}
	item := only(t, r, "a.pdf", pdf("", lines(600, 11, "Ada wrote this."), photo))
	warned(t, item, 2, "apt install tesseract-ocr")
	if !item.Retry || item.Document.Metadata["unread_pages"] != "2" {
		t.Errorf("%+v", item)
	}
	if _, err := read.New(read.Options{OCRLanguage: "../eng"}); err == nil {
		t.Error("a path was taken for a language")
	}
}
