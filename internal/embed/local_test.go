package embed_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/internal/embed"
	"github.com/relata/relata/internal/extract/encoder/encodertest"
	"github.com/relata/relata/internal/onnx/onnxtest"
)

func vectors(t *testing.T, setting string, texts ...string) ([][]float32, error) {
	local := embed.NewLocal(setting, func(string) {})
	all, _, err := local.Embed(t.Context(), "", texts)
	if err := local.Close(); err != nil {
		t.Error(err)
	}
	return all, err
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

func TestMiniLMFindsMeaningAndGivesATextOneVector(t *testing.T) {
	onnxtest.Need(t)
	onnxtest.Without(t, embed.NewLocal("local", nil).Pending())
	const question = "Who leads the firm?"
	v, err := vectors(t, "local", question, "Ilse Roth is the company's chief executive.", "The river froze in January.", "", question)
	if err != nil {
		t.Fatal(err)
	}
	if near, far := dot(v[0], v[1]), dot(v[0], v[2]); near < far+0.2 {
		t.Errorf("the answer has a cosine of %v, and another text %v", near, far)
	}
	if len(v[3]) != 384 || math.Abs(dot(v[3], v[3])-1) > 1e-4 || !slices.Equal(v[0], v[4]) {
		t.Errorf("size %d, length %v, repeatable %v", len(v[3]), dot(v[3], v[3]), slices.Equal(v[0], v[4]))
	}
}

func TestTheEndOfALongTextCounts(t *testing.T) {
	v, err := vectors(t, "local:"+encodertest.Folder(t), "owns", "supplies", strings.Repeat("so ", 600)+"owns")
	if err != nil || dot(v[0], v[2]) < dot(v[1], v[2])+0.3 {
		t.Errorf("got %v and %v", v, err)
	}
}

func TestAFoldersPoolingIsKeptTo(t *testing.T) {
	dir := encodertest.Folder(t)
	pooled := func(settings string) ([][]float32, error) {
		if err := os.MkdirAll(filepath.Join(dir, "1_Pooling"), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "1_Pooling", "config.json"), []byte(settings), 0o666); err != nil {
			t.Fatal(err)
		}
		return vectors(t, "local:"+dir, "owns")
	}
	if v, err := pooled(`{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`); err != nil ||
		!slices.Equal(v[0], []float32{0, 0, 1}) {
		t.Errorf("by the first token: %v and %v", v, err)
	}
	if v, err := pooled(`{"pooling_mode_max_tokens": true, "pooling_mode_mean_tokens": false}`); len(v) > 0 || err == nil {
		t.Errorf("by the maximum: %v and %v", v, err)
	}
}
