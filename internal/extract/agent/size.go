package agent

import (
	"regexp"
	"strconv"
	"strings"
)

// smallModel is the number of parameters, in millions, below which the samples' patterns read better than the model.
const smallModel = 2000

var sizeInName = regexp.MustCompile(`^(\d+(?:\.\d+)?)([mb])$`)

// Small reports whether a model's name gives its size, as in smollm2-360m or qwen2.5:0.5b, and that is small. Such a
// model's wrong triples mostly pass every check, so nothing in its replies gives it away.
func Small(model string) bool {
	const contextLength = 20 // "1m" counts tokens
	most := 0.0
	for word := range strings.FieldsFuncSeq(strings.ToLower(model),
		func(r rune) bool { return strings.ContainsRune("-_:/ ", r) }) {
		if match := sizeInName.FindStringSubmatch(word); match != nil {
			millions, _ := strconv.ParseFloat(match[1], 64) // the pattern is that of a number
			if match[2] == "b" {
				millions *= 1000
			}
			most = max(most, millions)
		}
	}
	return contextLength < most && most < smallModel
}
