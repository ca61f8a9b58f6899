package value

import (
	"strings"
	"unicode"
)

// customs gives, for common words, the notation of their language. English settles nothing. Spanish settles only
// dates, since Mexico writes decimal points. Parts of names, such as "van" and "de", are left out.
var customs = func() map[string]Notation {
	all := map[string]Notation{}
	for notation, words := range map[Notation]string{
		{}: "the of and to is was for with that by from has are its at",
		european: `die das und ist wurde wurden mit für auf nicht eine einer im vom zum sich hat dem bei nach seit
			les est une dans pour sur avec été sont au aux à qui il che è della nel gli sono stata stato
			não uma foi em são ao pela pelo het een werd voor met op zijn heeft och att är för og av til blev ble
			się jest oraz przez że roku dnia byla byl ja oli että ve bir için ile yang dan pada
			и в на с что был была году года по для і що`,
		{order: dayFirst}: "el los las y fue una con por para que es su se",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = notation
		}
	}
	return all
}()

// customOf returns the notation of the language that the start of a text is clearly in.
func customOf(texts []string) Notation {
	const enough = 5000
	counts, words := map[Notation]int{}, 0
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if words++; words > enough {
				break
			}
			// Capitals inside a word, or alone, mark an acronym or an initial.
			if n, ok := customs[strings.ToLower(word)]; ok && word != strings.ToUpper(word) {
				counts[n]++
			}
		}
	}
	spanish := Notation{order: dayFirst}
	switch foreign := counts[european] + counts[spanish]; {
	case foreign < 2 || foreign <= 2*counts[Notation{}] || 25*foreign < min(words, enough):
		return Notation{}
	case counts[spanish] > 2*counts[european]:
		return spanish
	}
	return european
}
