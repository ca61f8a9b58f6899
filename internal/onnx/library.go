package onnx

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/relata/relata/internal/fetch"
	"github.com/relata/relata/internal/hint"
)

// libraryVariable names a library to use instead of the pinned one.
const libraryVariable = "RELATA_ONNXRUNTIME"

// release is one of Microsoft's Python packages. Only the C library in it is used, which needs no Python.
type release struct {
	library string
	wheel   fetch.File
}

// Intel Macs have no release after 1.23. Before raising the others, note that later ones report usage to their makers.
var releases = map[string]release{
	"linux/amd64": {"libonnxruntime.so.1.24.4", fetch.File{
		Name:   "onnxruntime-1.24.4-cp311-cp311-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl",
		SHA256: "e54ad52e61d2d4618dcff8fa1480ac66b24ee2eab73331322db1049f11ccf330", Size: 17222993}},
	"linux/arm64": {"libonnxruntime.so.1.24.4", fetch.File{
		Name:   "onnxruntime-1.24.4-cp312-cp312-manylinux_2_27_aarch64.manylinux_2_28_aarch64.whl",
		SHA256: "1a5c5a544b22f90859c88617ecb30e161ee3349fcc73878854f43d77f00558b5", Size: 15172485}},
	"darwin/amd64": {"libonnxruntime.1.23.2.dylib", fetch.File{
		Name:   "onnxruntime-1.23.2-cp312-cp312-macosx_13_0_x86_64.whl",
		SHA256: "218295a8acae83905f6f1aed8cacb8e3eb3bd7513a13fe4ba3b2664a19fc4a6b", Size: 19157705}},
	"darwin/arm64": {"libonnxruntime.1.24.4.dylib", fetch.File{
		Name:   "onnxruntime-1.24.4-cp312-cp312-macosx_14_0_arm64.whl",
		SHA256: "cad1c2b3f455c55678ab2a8caa51fb420c25e6e3cf10f4c23653cdabedc8de78", Size: 17341875}},
	"windows/amd64": {"onnxruntime.dll", fetch.File{
		Name:   "onnxruntime-1.24.4-cp312-cp312-win_amd64.whl",
		SHA256: "535b29475ca42b593c45fbb2152fbf1cdf3f287315bf650e6a724a0a1d065cdb", Size: 12596856}},
	"windows/arm64": {"onnxruntime.dll", fetch.File{
		Name:   "onnxruntime-1.24.4-cp312-cp312-win_arm64.whl",
		SHA256: "e6214096e14b7b52e3bee1903dc12dc7ca09cb65e26664668a4620cc5e6f9a90", Size: 12270275}},
}

func (r release) version() string { return strings.Split(r.wheel.Name, "-")[1] }

func (r release) cached() string {
	return path.Join("onnxruntime", r.version()+"-"+runtime.GOOS+"-"+runtime.GOARCH, r.library)
}

// findLibrary returns the library's path or, if it is yet to be fetched, its release.
func findLibrary() (string, *release, error) {
	if given := strings.TrimSpace(os.Getenv(libraryVariable)); given != "" {
		if info, err := os.Stat(given); err != nil || info.IsDir() {
			return "", nil, hint.Add(fmt.Errorf("ONNX Runtime's library is said to be %s, which is not a file", given),
				"correct %s, or unset it to have the library fetched", libraryVariable)
		}
		library, err := filepath.Abs(given)
		return library, nil, err
	}
	r, ok := releases[runtime.GOOS+"/"+runtime.GOARCH]
	if !ok {
		return "", nil, fmt.Errorf("there is no release of ONNX Runtime for %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	library, err := fetch.Path(r.cached())
	if _, missing := os.Stat(library); err == nil && missing != nil {
		return "", &r, nil
	}
	return library, nil, err
}

// Pending says what the first Open will download, or is empty.
func Pending() string {
	if _, r, _ := findLibrary(); r != nil { // Ready reports the error
		return fmt.Sprintf("ONNX Runtime %s (%d MB)", r.version(), r.wheel.Size/1e6)
	}
	return ""
}

// Library returns the path of ONNX Runtime, which it fetches if need be.
func Library(ctx context.Context, notice func(string)) (string, error) {
	library, r, err := findLibrary()
	if r == nil {
		return library, err
	}
	library, err = fetch.Cached(ctx, r.cached(), func(to *os.File) error {
		notice(fmt.Sprintf("Fetching %s into %s, once.", Pending(), filepath.Dir(to.Name())))
		return r.unpack(ctx, to)
	})
	if err != nil {
		return "", hint.Add(fmt.Errorf("fetch ONNX Runtime: %w", err),
			"PIP_INDEX_URL names another package index, and %s a library that you have", libraryVariable)
	}
	return library, nil
}

func (r release) unpack(ctx context.Context, to io.Writer) error {
	var wheel bytes.Buffer
	if err := fetch.Wheel(ctx, &wheel, r.wheel); err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(wheel.Bytes()), int64(wheel.Len()))
	if err != nil {
		return err
	}
	library, err := archive.Open("onnxruntime/capi/" + r.library)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, library)
	return errors.Join(err, library.Close())
}
