package themes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/relata/relata/internal/digest"
)

const (
	// sketchSize is how many of a theme's least keys stand for all of them.
	sketchSize = 64
	// sameTheme is the share of passages that a theme must have in common with the one that a summary was written for.
	sameTheme = 0.5
)

// record is one thing that is stored: a summary or a layout.
type record struct {
	Summary *summary `json:"summary,omitempty"`
	Layout  *layout  `json:"layout,omitempty"`
}

func decode(records []json.RawMessage) (summaries []summary, layouts []*layout, err error) {
	for _, encoded := range records {
		var r record
		if err := json.Unmarshal(encoded, &r); err != nil {
			return nil, nil, fmt.Errorf("the stored themes are damaged: %w", err)
		} else if r.Summary != nil {
			summaries = append(summaries, *r.Summary)
		} else if r.Layout != nil {
			layouts = append(layouts, r.Layout)
		}
	}
	return summaries, layouts, nil
}

// summary is what a model wrote of a theme, as it is stored.
type summary struct {
	Title  string  `json:"title"`
	Points []point `json:"points"`
	// Inputs are the keys of the passages that the model was shown, and Sketch is the theme's at that time.
	Inputs []digest.Key `json:"inputs"`
	Sketch []digest.Key `json:"sketch"`
}

type point struct {
	Text   string  `json:"text"`
	Quotes []quote `json:"quotes"`
}

// quote has its offsets within a passage, which may since have moved.
type quote struct {
	Passage digest.Key `json:"passage"`
	Start   int        `json:"start"`
	End     int        `json:"end"`
	Text    string     `json:"text"`
}

// sketch returns a cluster's least keys. Keys are hashes, so those are a fair sample, and one that an edit hardly changes.
func (c *Corpus) sketch(k *cluster) (keys []digest.Key) {
	for _, i := range k.leaves {
		if key := c.leaves[i].key; len(keys) < sketchSize && (keys == nil || keys[len(keys)-1] != key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// overlap estimates, from their sketches, the share of two sets' members that both have.
func overlap(a, b []digest.Key) float64 {
	both, either := 0, 0
	for ; either < sketchSize && len(a)+len(b) > 0; either++ {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0] < b[0]:
			a = a[1:]
		case len(a) == 0 || b[0] < a[0]:
			b = b[1:]
		default:
			a, b, both = a[1:], b[1:], both+1
		}
	}
	return float64(both) / float64(max(1, either))
}

// find returns the place of a passage with a key.
func (c *Corpus) find(key digest.Key) (int, bool) {
	return slices.BinarySearchFunc(c.leaves, key, func(l leaf, key digest.Key) int { return cmp.Compare(l.key, key) })
}

// adopt gives each theme the stored summary that fits it best, if one does. All that it was written from must still
// be in the corpus, and the theme must be much the same. A top theme that is shown whole may have nothing new.
func (c *Corpus) adopt(themes []*theme, stored []summary) {
	type fit struct {
		theme, summary int
		overlap        float64
	}
	holding := map[digest.Key][]int{}
	for i, t := range themes {
		for _, key := range t.sketch {
			holding[key] = append(holding[key], i)
		}
	}
	var fits []fit
	for j, s := range stored {
		if slices.ContainsFunc(s.Inputs, func(key digest.Key) bool { _, found := c.find(key); return !found }) {
			continue
		}
		var near []int
		for _, key := range s.Sketch {
			near = append(near, holding[key]...)
		}
		slices.Sort(near)
		for _, i := range slices.Compact(near) {
			sketch := themes[i].sketch
			unseen := func(key digest.Key) bool { return !slices.Contains(s.Inputs, key) }
			grown := themes[i].level == 1 && len(sketch) <= shown && slices.ContainsFunc(sketch, unseen)
			if o := overlap(sketch, s.Sketch); o >= sameTheme && !grown {
				fits = append(fits, fit{i, j, o})
			}
		}
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.overlap, a.overlap) })
	taken := make([]bool, len(stored))
	for _, f := range fits {
		if t := themes[f.theme]; t.summary == nil && (!taken[f.summary] || f.overlap == 1) {
			t.summary, taken[f.summary] = &stored[f.summary], true
		}
	}
}
