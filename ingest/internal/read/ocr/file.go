package ocr

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"io"
	"os"
)

// File is a picture file, copied to where Tesseract can read it page by page.
type File struct {
	// Pixels has the size of each page.
	Pixels []int64
	path   string
	key    [sha256.Size]byte
}

// Open checks that data is a PNG, JPEG or TIFF picture of at most maxPages pages. The check matters: Tesseract takes
// what it does not know as a picture for a list of files and addresses to read.
func Open(data *io.SectionReader, maxPages int) (*File, error) {
	pixels, err := measure(data, maxPages)
	if err != nil {
		return nil, err
	}
	copied, err := os.CreateTemp("", "relata-*")
	if err != nil {
		return nil, err
	}
	f, hash := &File{Pixels: pixels, path: copied.Name()}, sha256.New()
	_, err = io.Copy(io.MultiWriter(copied, hash), io.NewSectionReader(data, 0, data.Size()))
	if err = errors.Join(err, copied.Close()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	hash.Sum(f.key[:0])
	return f, nil
}

// Close removes the copy.
func (f *File) Close() error { return os.Remove(f.path) }

// Page returns the page with this index.
func (f *File) Page(index int) (Picture, error) {
	if f.Pixels[index] > MaxPixels {
		return Picture{}, ErrTooLarge
	}
	return Picture{key: f.key, path: f.path, index: index}, nil
}

// ErrNotPicture marks a file that Open does not know or finds damaged.
var ErrNotPicture = errors.New("not a sound PNG, JPEG or TIFF picture")

func measure(data *io.SectionReader, maxPages int) ([]int64, error) {
	var head [8]byte
	if _, err := data.ReadAt(head[:], 0); err != nil {
		return nil, ErrNotPicture
	}
	decode := jpeg.DecodeConfig
	switch string(head[:4]) {
	case "II*\x00":
		return measureTIFF(data, binary.LittleEndian, binary.LittleEndian.Uint32(head[4:]), maxPages)
	case "MM\x00*":
		return measureTIFF(data, binary.BigEndian, binary.BigEndian.Uint32(head[4:]), maxPages)
	case "\x89PNG":
		decode = png.DecodeConfig
	}
	config, err := decode(io.NewSectionReader(data, 0, data.Size()))
	if err != nil {
		return nil, ErrNotPicture
	}
	return []int64{int64(config.Width) * int64(config.Height)}, nil
}

// measureTIFF follows the chain of page directories. The TIFF libraries for Go read only the first.
func measureTIFF(data *io.SectionReader, order binary.ByteOrder, offset uint32, maxPages int) ([]int64, error) {
	const widthTag, heightTag, short, maxTags = 256, 257, 3, 1000
	var pixels []int64
	seen := map[uint32]bool{}
	for offset != 0 && !seen[offset] {
		if seen[offset] = true; len(pixels) == maxPages {
			return nil, fmt.Errorf("more pages than the limit of %d; split it into smaller files", maxPages)
		}
		in := io.NewSectionReader(data, int64(offset), data.Size())
		var count uint16
		if binary.Read(in, order, &count) != nil || count > maxTags {
			return nil, ErrNotPicture
		}
		tags := make([]struct {
			Tag, Type uint16
			Count     uint32
			Value     [4]byte
		}, count)
		if binary.Read(in, order, tags) != nil || binary.Read(in, order, &offset) != nil {
			return nil, ErrNotPicture
		}
		size := int64(1)
		for _, t := range tags {
			side := int64(order.Uint32(t.Value[:]))
			if t.Type == short {
				side = int64(order.Uint16(t.Value[:]))
			}
			if t.Tag == widthTag || t.Tag == heightTag {
				size = min(size*side, MaxPixels+1)
			}
		}
		pixels = append(pixels, size)
	}
	if len(pixels) == 0 {
		return nil, ErrNotPicture
	}
	return pixels, nil
}
