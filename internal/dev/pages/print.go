package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// printSet writes the sources, their PDFs and scans in documents, and the truth.
func printSet(set int, folder string) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	sources, printed := filepath.Join(folder, "sources"), filepath.Join(folder, "documents")
	if err := errors.Join(os.MkdirAll(sources, 0o755), os.MkdirAll(printed, 0o755)); err != nil {
		return err
	}
	office := []string{"-env:UserInstallation=file://" + filepath.Join(sources, "profile"), "--headless",
		"--convert-to", "pdf", "--outdir", printed}
	var truths, scans []truth
	for i, language := range []string{"en", "en", "en", "en", "en", "en", "ar", "ar", "zh", "zh"} {
		for j, printer := range []string{"chromium", "office"} {
			d := write(set, 2*i+j, language, 1+(i+j*(i/6))%3)
			d.name = fmt.Sprintf("%s-%s-%d", printer, language, i)
			if printer == "office" {
				office = append(office, d.name+".docx")
				err = saveDOCX(d, sources)
			} else {
				err = printHTML(d, sources, printed)
			}
			if err != nil {
				return err
			}
			if truths = append(truths, d.truth("printed")); i < 3 {
				scans = append(scans, d.truth("scanned"))
			}
		}
	}
	if _, err := run(sources, "soffice", office...); err != nil {
		return err
	}
	for i, t := range scans {
		if err := scan(sources, printed, t.File, rand.New(rand.NewPCG(uint64(set), uint64(i)))); err != nil {
			return err
		}
		scans[i].File = "scan-" + t.File
	}
	data, err := json.Marshal(append(truths, scans...))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, truthFile), data, 0o644)
}

func saveDOCX(d document, sources string) error {
	data, err := d.docx()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(sources, d.name+".docx"), data, 0o644)
}

func printHTML(d document, sources, printed string) error {
	if err := os.WriteFile(filepath.Join(sources, d.name+".html"), []byte(d.html()), 0o644); err != nil {
		return err
	}
	_, err := run(sources, "chromium", "--headless", "--no-sandbox", "--disable-background-networking",
		"--no-pdf-header-footer", "--user-data-dir="+filepath.Join(sources, "browser"),
		"--print-to-pdf="+filepath.Join(printed, d.name+".pdf"), d.name+".html")
	return err
}

// scan makes a PDF of pictures of the pages: at 200 dpi, up to 0.6 degrees askew, with grain, as JPEG.
func scan(sources, printed, name string, random *rand.Rand) error {
	if _, err := run(sources, "pdftoppm", "-r", "200", "-gray", "-png", filepath.Join(printed, name),
		name); err != nil {
		return err
	}
	paths, err := filepath.Glob(filepath.Join(sources, name+"-*.png"))
	if err != nil {
		return err
	}
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}, ""
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		clean, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			return err
		}
		var picture bytes.Buffer
		if err := jpeg.Encode(&picture, roughen(clean, random), &jpeg.Options{Quality: 70}); err != nil {
			return err
		}
		size, n := clean.Bounds().Size(), len(objects)
		width, height := float64(size.X)*72/200, float64(size.Y)*72/200
		content := fmt.Sprintf("%g 0 0 %g 0 0 cm /I Do", width, height)
		kids += fmt.Sprintf("%d 0 R ", n+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 %g %g]/Contents %d 0 R/Resources<</XObject<</I %d 0 "+
				"R>>>>>>",
				width, height, n+2, n+3),
			fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(content), content),
			fmt.Sprintf("<</Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/DCTDecode"+
				"/Length %d>>stream\n%s\nendstream", size.X, size.Y, picture.Len(), picture.Bytes()))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(paths), kids)
	data, table := []byte("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(data))
		data = fmt.Appendf(data, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	data = fmt.Appendf(data, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n",
		len(objects)+1, table, len(data))
	return os.WriteFile(filepath.Join(printed, "scan-"+name), data, 0o644)
}

func roughen(clean image.Image, random *rand.Rand) *image.Gray {
	out := image.NewGray(clean.Bounds())
	sin, cos := math.Sincos((random.Float64() - 0.5) * 1.2 * math.Pi / 180)
	at := func(x, y float64) float64 {
		if !image.Pt(int(x), int(y)).In(out.Rect) {
			return 255
		}
		r, _, _, _ := clean.At(int(x), int(y)).RGBA()
		return float64(r >> 8)
	}
	for i := range out.Pix {
		column, row := float64(i%out.Stride), float64(i/out.Stride)
		x, dx := math.Modf(cos*column - sin*row)
		y, dy := math.Modf(sin*column + cos*row)
		grey := (1-dy)*((1-dx)*at(x, y)+dx*at(x+1, y)) + dy*((1-dx)*at(x, y+1)+dx*at(x+1, y+1))
		out.Pix[i] = uint8(min(255, max(0, 20+0.88*grey+4*random.NormFloat64())))
	}
	return out
}
