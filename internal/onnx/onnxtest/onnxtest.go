// Package onnxtest links ONNX Runtime into a test, and skips the test where the library cannot be had.
package onnxtest

import (
	"os"
	"testing"

	"github.com/relata/relata/internal/onnx"
	_ "github.com/relata/relata/ort" // tests load models into their own process
)

// Need skips a test unless the library is at hand. With RELATA_TEST_REQUIRE=1 it fetches the library instead.
func Need(t testing.TB) {
	t.Helper()
	Without(t, onnx.Pending())
	if _, err := onnx.Library(t.Context(), func(message string) { t.Log(message) }); err != nil {
		t.Fatal(err)
	}
}

// Without skips a test that would make the given download, unless RELATA_TEST_REQUIRE=1.
func Without(t testing.TB, download string) {
	t.Helper()
	if os.Getenv("RELATA_TEST_REQUIRE") == "1" {
		return
	}
	if err := onnx.Ready(); err != nil {
		t.Skip(err)
	} else if download != "" {
		t.Skipf("RELATA_TEST_REQUIRE=1 would fetch %s", download)
	}
}
