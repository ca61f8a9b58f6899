// Package program is the language that questions are answered in. A program is parsed, checked against a schema, and
// only then run over a store. It cannot write, loop, or reach a file or an address.
package program
