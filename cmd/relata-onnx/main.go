// Command relata-onnx runs ONNX Runtime for a program that does not load it itself, such as a static relata.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/relata/relata/internal/onnx"
	_ "github.com/relata/relata/ort"
)

func main() {
	// Ctrl-C and a service's stop reach both processes, and the parent may still have chunks to finish.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	if err := onnx.Serve(os.Args[1:], os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "relata-onnx:", err)
		os.Exit(2)
	}
}
