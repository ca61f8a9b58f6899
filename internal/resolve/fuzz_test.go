package resolve_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
)

// FuzzRead drives the patterns that find definitions and aliases with any text and any two names.
func FuzzRead(f *testing.F) {
	f.Add(`Orlo Mills Ltd, a company in Velm (the "Supplier"), pays. The Supplier grew.`, "The Supplier", "Velm", "Company")
	f.Add("The Tarn Water Board (TWB), formerly Velm Water, met. “Board” means Tarn Co. Ltd.", "TWB", "Board", "Thing")
	f.Add("青岚茶厂（以下简称“甲方”）签字。甲方：赤松", "甲方", "青岚茶厂", "企业")
	f.Add("Dr Ilse K. Roth (German: Ilse Rot), born Ilse Velm, met Roth.", "Roth", "Dr Ilse K. Roth", "Person")
	rules := resolve.New(graph.Schema{}, resolve.Given{})
	f.Fuzz(func(t *testing.T, text, subject, object, entityType string) {
		finder := names.NewFinder(text)
		if !utf8.ValidString(text+" "+subject+" "+object) || len(finder.All(subject)) == 0 || len(finder.All(object)) == 0 {
			return
		}
		claim := graph.Claim{Subject: subject, SubjectType: entityType, Predicate: "p", Object: "Elsewhere"}
		other := graph.Claim{Subject: object, SubjectType: entityType, Predicate: "p", Object: "Elsewhere"}
		statements, share := rules.Read(resolve.Document{Chunks: []resolve.Chunk{{Text: text, Claims: []graph.Claim{claim, other}}}})
		for _, s := range statements {
			for _, c := range s.Citations {
				if c.Start < 0 || c.Start >= c.End || c.End > len(text) || !utf8.ValidString(text[c.Start:c.End]) {
					t.Errorf("the definition at %v is no part of the text", c)
				}
			}
		}
		blocks := map[resolve.Block][]*resolve.Profile{}
		for _, use := range share.Uses {
			if strings.TrimSpace(use.Text) == "" || !utf8.ValidString(use.Text) {
				t.Errorf("%q is no name", use.Text)
			}
			name := &resolve.Name{NameID: use.NameID}
			name.Count(use.Spelling, 1)
			profile := resolve.ProfileOf([]*resolve.Name{name})
			for _, block := range profile.Blocks(nil) {
				blocks[block] = append(blocks[block], profile)
			}
		}
		for block, members := range blocks {
			for _, c := range block.Candidates(members) {
				if c.A.Stem > c.B.Stem {
					t.Errorf("%q and %q are out of order", c.A.Key, c.B.Key)
				}
			}
		}
	})
}
