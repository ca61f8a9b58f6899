package resolve

import (
	"strings"

	"github.com/relata/relata/internal/text/names"
)

// nicknameStart is the fewest letters that a nickname keeps of a given name.
const nicknameStart = 2

// givenName returns the first word of a person's name after any title, or "".
func (p *Profile) givenName() string {
	for _, word := range p.words {
		if p.has(person) && !titles[word] && !strings.ContainsFunc(word, names.Unspaced) {
			return word
		}
	}
	return ""
}

// nicknames reports whether a name is one word that may be short for another's given name: its start, as Bea is of
// Beatrix, or three letters and more of it with a new ending, as Kathy is of Katherine.
func (p *Profile) nicknames(full *Profile) bool {
	if len(p.words) != 1 || len(full.words) < 2 {
		return false
	}
	short, given := []rune(p.words[0]), []rune(full.givenName())
	shared := 0
	for shared < min(len(short), len(given)) && short[shared] == given[shared] {
		shared++
	}
	const ending = 2
	return shared == len(short) || shared > nicknameStart && len(short)-shared <= ending && len(short) <= len(given)
}
