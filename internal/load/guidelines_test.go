package load_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
)

const rules = `---
title: Rules
---
Copy names
as written.

Firms
=====
<!-- ask first -->
## supplies ##
Never count:

1. a plan,
   however firm
   - even if dated
2. a rumour

For example:
` + "```\n# not a heading\n```" + `

# 人物
只抽取
真名。
`

func TestGuidelinesBecomePassagesUnderTheirHeadings(t *testing.T) {
	equal(t, must(t, load.Guidelines, write(t, "rules.md", rules)), []graph.Guideline{
		{Text: "Copy names as written."},
		{Heading: "Firms > supplies", Text: "Never count: a plan, however firm\n- even if dated"},
		{Heading: "Firms > supplies", Text: "Never count: a rumour"},
		{Heading: "Firms > supplies", Text: "For example:\n# not a heading"},
		{Heading: "人物", Text: "只抽取真名。"},
	})
}

func TestAnEditChangesOnlyItsOwnPassage(t *testing.T) {
	for _, separator := range []string{"\n\n", "\n- ", " "} {
		var text string
		for i := range 100 {
			text += fmt.Sprintf("%sRule %d holds for every firm.", separator, i)
		}
		before := must(t, load.Guidelines, write(t, "rules.txt", text))
		text = strings.Replace(text, "Rule 7 holds", "Rule 7 holds, at far greater length than it did before,", 1)
		after := must(t, load.Guidelines, write(t, "rules.txt", text))
		equal(t, len(after), 100)
		equal(t, len(slices.DeleteFunc(after, func(g graph.Guideline) bool { return slices.Contains(before, g) })), 1)
	}
}

func TestAFolderOfGuidelinesIsReadInOrder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), ".rules")
	for _, name := range []string{"b.TXT", "a/deep.md", ".git/x.md", "~$b.docx", "figure.png"} {
		write(t, filepath.Join(folder, name), name)
	}
	equal(t, must(t, load.Guidelines, folder), []graph.Guideline{{Text: "a/deep.md"}, {Text: "b.TXT"}})

	write(t, filepath.Join(folder, "more.docx"), "PK")
	if _, err := load.Guidelines(folder); err == nil || !strings.Contains(err.Error(), "more.docx") {
		t.Errorf("a Word file was passed over: %v", err)
	}
	refuses(t, load.Guidelines, "rules.md", [][2]string{{"# Only a heading\n", "holds no guidelines"}})
}

func FuzzGuidelines(f *testing.F) {
	f.Add(rules)
	f.Add(strings.Repeat("茶", 400))
	path := filepath.Join(f.TempDir(), "rules.md")
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := load.Guidelines(write(t, path, text))
		for _, g := range all {
			if g.Text == "" || len(g.Text) > 1001 || !utf8.ValidString(g.Heading+g.Text) {
				t.Fatalf("bad passage %q", g)
			}
		}
	})
}
