//go:build (linux || darwin) && (amd64 || arm64)

package ort

import (
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
)

func symbol(path, name string) (uintptr, error) {
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return 0, err
	}
	return purego.Dlsym(library, name)
}

func cPath(path string) (unsafe.Pointer, error) {
	text, err := syscall.BytePtrFromString(path)
	return unsafe.Pointer(text), err
}
