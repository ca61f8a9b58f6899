//go:build !static

package main

// Releases for Linux are built without this, to stay static, and come with relata-onnx instead.
import _ "github.com/relata/relata/ort"
