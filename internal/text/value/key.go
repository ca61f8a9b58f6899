package value

import (
	"cmp"
	"strconv"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// Key is equal for values that mean the same.
func Key(v graph.Value) string {
	switch {
	case v.End != "":
		return "date:" + v.Date + "/" + v.End
	case v.Date != "":
		return "date:" + v.Date
	case v.Number != nil:
		key := "number:" + strconv.FormatFloat(*v.Number, 'g', -1, 64) + ":" + names.Fold(v.Unit)
		if v.Upper != nil {
			key += ":" + strconv.FormatFloat(*v.Upper, 'g', -1, 64)
		}
		if v.Bound != "" || v.Basis != "" {
			key += ":" + string(v.Bound) + ":" + cmp.Or(Rate(v), names.Fold(v.Basis))
		}
		return key
	}
	return "text:" + names.Fold(v.Text)
}

// Same reports whether two values mean the same, or are the same words, of which one may have been left unread.
func Same(a, b graph.Value) bool { return Key(a) == Key(b) || names.Fold(a.Text) == names.Fold(b.Text) }
