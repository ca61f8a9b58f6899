package promised

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
)

// module is the path of a Go module, and those of its packages that other programs can import.
type module struct {
	path   string
	public []*types.Package
}

// load reads the types of the module in dir from the compiler's export data, which a build leaves in its cache.
func load(dir string) (module, error) {
	paths, err := goList(dir, "./...")
	if err != nil {
		return module{}, err
	}
	var m module
	var public []string
	for _, p := range paths {
		// go test reuses a pass until something that the test itself opened has changed.
		if _, err := os.ReadDir(p.Dir); err != nil {
			return module{}, err
		}
		m.path = p.Module.Path
		if p.Name != "main" && len(p.GoFiles) > 0 && !slices.Contains(strings.Split(p.ImportPath, "/"), "internal") {
			public = append(public, p.ImportPath)
		}
	}
	built, err := goList(dir, append([]string{"-export"}, public...)...)
	if err != nil {
		return module{}, err
	}
	exports := map[string]string{}
	for _, p := range built {
		exports[p.ImportPath] = p.Export
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for _, path := range public {
		p, err := compiled.Import(path)
		if err != nil {
			return module{}, err
		}
		m.public = append(m.public, p)
	}
	return m, nil
}

type listedPackage struct {
	ImportPath, Name, Dir, Export string
	GoFiles                       []string
	Module                        struct{ Path string }
}

func goList(dir string, args ...string) ([]listedPackage, error) {
	list := exec.Command("go", "list", "-json")
	// Under the race detector, only the packages built for it are in the cache.
	if build, ok := debug.ReadBuildInfo(); ok {
		if slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
			list.Args = append(list.Args, "-race")
		}
	}
	var complaints bytes.Buffer
	list.Args, list.Dir, list.Stderr = append(list.Args, args...), dir, &complaints
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w: %s", err, &complaints)
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}
