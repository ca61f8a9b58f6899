package store

import (
	"strings"
	"unicode"
)

const maxTokenRunes = 100

// RelationshipType is a predicate's type in Neo4j, whether the store or an exported script writes it, so that one
// query suits both. Several predicates may share one; the edge keeps the original.
func RelationshipType(predicate string) string {
	switch name := strings.ToUpper(Token(predicate)); name {
	case "":
		return "RELATED_TO"
	case "FROM_DOCUMENT", "FROM_CHUNK", "NEXT_CHUNK":
		return name + "_"
	default:
		return name
	}
}

// Token joins the words of s with underscores, so that it holds nothing that Cypher could read as syntax.
func Token(s string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(s, Separator), "_"))
	return string(runes[:min(len(runes), maxTokenRunes)])
}

// Separator reports whether r cannot be part of a Token.
func Separator(r rune) bool {
	return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}
