package names_test

import (
	"testing"

	"github.com/relata/relata/internal/text/names"
)

func TestFoldGivesOneFormThatFoldsToItself(t *testing.T) {
	for name, want := range map[string]string{
		"IŞIK TEKSTİL": "işik tekstil", "Işık Tekstil": "işik tekstil", "I\u0307zmir": "izmir", "ı\u0307\u0307": "i",
		"Cafe\u00ad\u0301": "café", "ı\u0301": "í", "Żółć": "żółć",
	} {
		if got := names.Fold(name); got != want || names.Fold(got) != got {
			t.Errorf("%q folds to %q and then to %q, want %q", name, got, names.Fold(got), want)
		}
	}
}
