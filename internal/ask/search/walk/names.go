package walk

import (
	"slices"
	"unicode/utf8"
)

// span is the tokens of a text from first up to end.
type span struct{ first, end int }

// nameSpans returns what may be names in a text. Where there are capitals, those are their runs. Elsewhere each word,
// or pair of unspaced characters, is one, and the index tells which are rare enough to matter.
func nameSpans(tokens phrase) (spans []span) {
	capitals := slices.ContainsFunc(tokens, func(t token) bool { return t.letters == capital && t.before < stop })
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.letters == unspaced:
			if i+1 < len(tokens) && tokens[i+1].letters == unspaced && tokens[i+1].before == space {
				spans = append(spans, span{i, i + 2})
			}
		case t.letters == capital:
			runs := joinedRuns(tokens, i)
			spans = appendRuns(spans, tokens, runs)
			i = runs[len(runs)-1].end - 1
		case t.letters == caseless || t.letters == lower && !capitals:
			if utf8.RuneCountInString(t.term) > 2 {
				spans = append(spans, span{i, i + 1})
			}
		}
	}
	return spans
}

// joinedRuns returns the run of capitalised words at a token, and those that short words such as "of" or "van der" join
// to it.
func joinedRuns(tokens phrase, first int) (runs []span) {
	const longestJoin, longestJoiner = 2, 3
	for {
		end := first + 1
		for end < len(tokens) && tokens[end].before == space && tokens[end].letters == capital {
			end++
		}
		runs = append(runs, span{first, end})
		for first = end; first < min(len(tokens), end+longestJoin) && tokens[first].before == space &&
			tokens[first].letters == lower && utf8.RuneCountInString(tokens[first].term) <= longestJoiner; {
			first++
		}
		if first == len(tokens) || tokens[first].before != space || tokens[first].letters != capital {
			return runs
		}
	}
}

// appendRuns adds each run and each pair of neighbours. A run's first word may be a rank, or only start a sentence, so
// it is tried without that too.
func appendRuns(spans []span, tokens phrase, runs []span) []span {
	for i, run := range runs {
		// A lone letter is a pronoun, an article or a label.
		if run.end-run.first > 1 || utf8.RuneCountInString(tokens[run.first].term) > 1 {
			spans = append(spans, run)
		}
		if length := run.end - run.first; length > 2 || length > 1 && tokens[run.first].before >= stop {
			spans = append(spans, span{run.first + 1, run.end})
		}
		if i > 0 {
			spans = append(spans, span{runs[i-1].first, run.end})
		}
	}
	return spans
}

// inLongerName reports whether a capitalised word adjoins a span, other than one that starts a sentence.
func (p phrase) inLongerName(s span) bool {
	return s.first > 0 && p[s.first].before == space && p[s.first-1].letters == capital && p[s.first-1].before < stop ||
		s.end < len(p) && p[s.end].before == space && p[s.end].letters == capital
}

// subjects returns the names of what a passage is likely to be about: its heading if it has one, and the name that
// its first sentence starts with.
func subjects(tokens phrase) (all []phrase) {
	const longestHeading = 14
	body := tokens
	head := tokens[:min(len(tokens), longestHeading+1)]
	for i := 1; i < len(head); i++ {
		if head[i].before < line {
			continue
		}
		// A heading may end in what tells namesakes apart: "Mercury (planet)", "Paris, Texas".
		for end := 1; end <= i; end++ {
			if head[end].before > space {
				all = append(all, head[:end])
			}
		}
		body = tokens[i:]
		break
	}
	if len(body) == 0 || body[0].letters != capital {
		return all
	}
	runs := joinedRuns(body, 0)
	for _, run := range runs {
		// One capitalised word at the start may be any word.
		if run.end > 1 || all == nil {
			all = append(all, body[:run.end])
		}
	}
	return all
}

// likeness is 1 for equal names, and falls quickly with each word that one of them lacks.
func likeness(a, b phrase) float64 {
	shared := float64(min(a.shared(b), b.shared(a)))
	dice := 2 * shared / float64(len(a)+len(b))
	return dice * dice
}
