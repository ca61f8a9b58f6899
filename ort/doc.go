// Package ort lets a program run trained readers and local embeddings in its own process:
//
//	import _ "github.com/relata/relata/ort"
//
// It needs no cgo, and ONNX Runtime is neither fetched nor loaded until it is used. But on Linux the program then
// needs the system's C library. One that must stay static leaves the import out, and has relata-onnx beside it or on
// PATH.
package ort
