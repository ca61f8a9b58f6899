//go:build amd64 || arm64

package ort

import (
	"fmt"
	"syscall"
	"unsafe"
)

func symbol(path, name string) (uintptr, error) {
	library, err := syscall.LoadLibrary(path)
	if err != nil {
		return 0, fmt.Errorf("%w; it needs the Microsoft Visual C++ Redistributable", err)
	}
	return syscall.GetProcAddress(library, name)
}

// cPath is wide here, as the library's ORTCHAR_T is.
func cPath(path string) (unsafe.Pointer, error) {
	text, err := syscall.UTF16PtrFromString(path)
	return unsafe.Pointer(text), err
}
