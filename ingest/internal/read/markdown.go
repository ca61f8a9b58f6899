package read

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"go.yaml.in/yaml/v4"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
)

// blockParser knows neither inline markup nor containers: the layout needs neither, and both can take quadratic time.
var blockParser = parser.NewParser(parser.WithBlockParsers(
	util.Prioritized(parser.NewSetextHeadingParser(), 100),
	util.Prioritized(parser.NewThematicBreakParser(), 200),
	util.Prioritized(parser.NewCodeBlockParser(), 500),
	util.Prioritized(parser.NewATXHeadingParser(), 600),
	util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
	util.Prioritized(parser.NewHTMLBlockParser(), 900),
	util.Prioritized(parser.NewParagraphParser(), 1000),
))

// readMarkdown keeps the text as it is, so that offsets match the file.
func readMarkdown(text string) (Item, error) {
	metadata, start := frontMatter(text)
	layout := chunk.Layout{Start: start}
	root := blockParser.Parse(gtext.NewReader([]byte(text[start:])))
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		lines := block.Lines()
		line := func(i int) graph.Span { return lineAt(text, start+lines.At(i).Start) }
		if heading, ok := block.(*ast.Heading); ok && lines.Len() == 1 {
			layout.Headings = append(layout.Headings, chunk.Heading{Span: line(0), Level: heading.Level})
		}
		for i := 1; block.Kind() == ast.KindParagraph && i < lines.Len(); i++ {
			if rule := line(i); isTableRule(text[rule.Start:rule.End]) {
				layout.Tables = append(layout.Tables, chunk.Table{Header: line(i - 1), End: line(lines.Len() - 1).End})
				break
			}
		}
	}
	return Item{Document: graph.Document{Text: text, Metadata: metadata}, Layout: layout}, nil
}

func isTableRule(line string) bool {
	return strings.Trim(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

// lineAt returns the trimmed line around an offset.
func lineAt(text string, at int) graph.Span {
	start := strings.LastIndexByte(text[:at], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	end := start + len(strings.TrimRightFunc(line, unicode.IsSpace))
	return graph.Span{Start: end - len(strings.TrimSpace(line)), End: end}
}

const maxFrontMatter = 64 << 10

var frontMatterBlock = regexp.MustCompile(`^\s*---[ \t]*\n((?s).*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)`)

// frontMatter returns the fields of a leading YAML mapping, as written, and where the body starts. A block that is
// anything else is left to the body, so that no words are lost.
func frontMatter(text string) (metadata map[string]string, body int) {
	match := frontMatterBlock.FindStringSubmatch(text[:min(len(text), maxFrontMatter)])
	var document yaml.Node
	if match == nil || yaml.Unmarshal([]byte(match[1]), &document) != nil || len(document.Content) != 1 ||
		document.Content[0].Kind != yaml.MappingNode {
		return nil, 0
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		values := pair[1:]
		if pair[1].Kind == yaml.SequenceNode {
			values = pair[1].Content
		}
		var words []string
		for _, value := range values {
			if word := yamlScalar(value); word != "" {
				words = append(words, word)
			}
		}
		metadata = withField(metadata, yamlScalar(pair[0]), strings.Join(words, ", "))
	}
	return metadata, len(match[0])
}

func yamlScalar(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode || node.ShortTag() == "!!null" {
		return ""
	}
	return node.Value
}

// withField adds a field to metadata, which may be nil, unless its name or value is blank.
func withField(metadata map[string]string, name, value string) map[string]string {
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if name == "" || value == "" {
		return metadata
	}
	if metadata == nil {
		metadata = map[string]string{}
	}
	metadata[name] = value
	return metadata
}
