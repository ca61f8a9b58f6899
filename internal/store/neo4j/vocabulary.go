package neo4j

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/store"
)

// Relata knows its nodes by labels of its own, and its constraints and indexes cover only those. Document, Chunk,
// __Entity__ and the types are added for other tools, and may be the user's labels too.
var (
	ownLabels    = []string{"RelataGraph", "RelataDocument", "RelataChunk", "RelataEntity", "RelataValue", "RelataStatement"}
	sharedLabels = []string{"Document", "Chunk", "__Entity__"}
)

const maxPrefixLength = 60

// vocabulary turns entity types into labels, and puts the prefix before them and our own.
type vocabulary struct {
	prefix   string
	replacer *strings.Replacer
}

func newVocabulary(prefix string) (vocabulary, error) {
	if len([]rune(prefix)) > maxPrefixLength || strings.ContainsFunc(prefix, store.Separator) {
		return vocabulary{}, fmt.Errorf("the label prefix %q must be up to %d letters, digits or underscores%s",
			prefix, maxPrefixLength, hint.Of("check neo4j.label_prefix"))
	}
	var pairs []string
	for _, label := range ownLabels {
		pairs = append(pairs, ":"+label, ":"+quote(prefix+label))
	}
	return vocabulary{prefix: prefix, replacer: strings.NewReplacer(pairs...)}, nil
}

// expand puts the prefix before our labels in a statement.
func (v vocabulary) expand(statement string) string {
	if v.prefix == "" {
		return statement
	}
	return v.replacer.Replace(statement)
}

// index names one of our indexes or constraints.
func (v vocabulary) index(name string) string { return "relata_" + v.prefix + name }

// typeLabel is the label for an entity type, or "" if the type has no letters or digits.
func (v vocabulary) typeLabel(entityType string) string {
	label := store.Token(entityType)
	if label == "" {
		return ""
	}
	// A suffix clashes too: it could be our label under another workspace's prefix.
	own := slices.ContainsFunc(ownLabels, func(own string) bool { return strings.HasSuffix(v.prefix+label, own) })
	if own || slices.Contains(sharedLabels, label) {
		label += "_"
	}
	return v.prefix + label
}

// quote makes an identifier of a name without backslashes, which Cypher would read as escapes even here.
func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
