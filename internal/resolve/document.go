package resolve

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/value"
)

// Document is a document's chunks, in order, with what was read in them.
type Document struct {
	ID     graph.DocumentID
	Pages  []int
	Chunks []Chunk
	// Metadata may give the document's title and date.
	Metadata map[string]string

	cast *cast // set by settle
}

// notation is found here, not when a chunk is read, because it depends on the other chunks.
func (d Document) notation() value.Notation {
	var survey value.Survey
	for _, chunk := range d.Chunks {
		survey.AddText(chunk.Text)
	}
	return survey.Notation()
}

// Chunk is a chunk at its place.
type Chunk struct {
	ID    graph.ChunkID
	Start int
	Text  string
	// Context is where the chunk's context lines stand in the document.
	Context []graph.Span
	Claims  []graph.Claim
	// Referents and Date are the reading's.
	Referents []graph.Referent
	Date      *graph.Value

	// naming holds, for each settled claim, the sentences elsewhere in the document that say who or what it means.
	naming [][]graph.Span
}

// Citation is a span of a document.
type Citation struct {
	Start, End, Page int
	// Chunk is the position of the chunk that cites it.
	Chunk int
	// Naming is set if it only says who or what is meant, and does not make the statement.
	Naming bool
}

// Page returns the page that holds an offset, or 0 in a document without pages.
func Page(pages []int, offset int) int { return sort.SearchInts(pages, offset+1) }

// Statement is a claim once its document has had its say.
type Statement struct {
	Subject, Object NameID // Object is zero when Value is set
	Predicate       Predicate
	Value           *graph.Value
	Qualifiers      []graph.Qualifier
	Stance          graph.Stance // empty if asserted
	Confidence      float64
	Accepted        bool
	// Direct is unset if it takes several sentences to give both names in full.
	Direct    bool
	Citations []Citation
}

// Fact returns the key of the fact that a statement supports, and that fact's ends, given the entities of its names.
func (r *Rules) Fact(s Statement, subject, object digest.Key) (fact, from, to digest.Key) {
	if s.Value != nil {
		return factKey(subject, s, value.Key(*s.Value)), subject, 0
	}
	if object < subject && r.Relation(s.Predicate.Key).Symmetric {
		subject, object = object, subject
	}
	return factKey(subject, s, object.String()), subject, object
}

// factKey starts with the first 14 bits of its subject's key, so that an entity's facts are stored side by side and
// are written a page at a time. The 49 bits left keep apart a million facts of one subject, 999 times in 1,000.
func factKey(subject digest.Key, s Statement, object string) digest.Key {
	const own = 1<<49 - 1
	return max(1, subject&^own|digest.Of(cmp.Or(string(s.Stance), "fact"), subject.String(), s.Predicate.Key, object)&own)
}

// Share is the names that a document puts into the graph. Each list is sorted and distinct.
type Share struct {
	Uses       []Use       `json:"uses,omitempty"`
	Predicates []Predicate `json:"predicates,omitempty"`
	Phrases    []Phrase    `json:"phrases,omitempty"`
	Links      []Link      `json:"links,omitempty"`
	// Stems also covers rejected claims, so that undoing a decision finds the document again.
	Stems []string `json:"stems,omitempty"`
}

// meaning is what a name as written stands for in one document.
type meaning struct {
	id   NameID
	uses []Use
	// definition is the sentence that gives the full name, when the name as written is an alias.
	definition graph.Span
}

// Read resolves a document's claims as far as they can be without the rest of the corpus.
func (r *Rules) Read(doc Document) ([]Statement, Share) { return r.read(doc, func(worded) {}) }

// read shows each statement to see, before any ruling.
func (r *Rules) read(doc Document, see func(worded)) ([]Statement, Share) {
	literal := strings.HasPrefix(string(doc.ID), ImportPrefix)
	if !literal && r.added[doc.ID] == nil {
		doc = r.settle(doc)
	}
	meanings, share := r.meanings(doc, literal)
	used, predicates := make(map[graph.Mention]bool, len(meanings)), map[Predicate]bool{}
	phrases := map[Phrase]bool{}
	var statements []Statement
	for position, chunk := range doc.Chunks {
		statements = slices.Grow(statements, len(chunk.Claims))
		for i, claim := range chunk.Claims {
			subjectName, objectName := r.ends(doc.ID, claim)
			subject, object := meanings[subjectName], meanings[objectName]
			if subject.id == object.id && doc.cast.same(claim.Subject, claim.Object) {
				continue // an alias is no fact
			}
			s := Statement{
				Subject: subject.id, Object: object.id, Predicate: r.Predicate(claim.Predicate, literal),
				Value: claim.Value, Qualifiers: claim.Qualifiers, Stance: claim.Stance, Confidence: claim.Confidence,
			}
			words := worded{s, doc.ID, subjectName, objectName, chunk, claim.Spans}
			see(words)
			if !literal && r.open(s.Predicate) {
				phrases[phraseOf(s)] = true
				s = r.merged(s)
			}
			ruling, qualifiers := r.ruling(words, &share)
			if ruling == graph.Reject || ruling == "" && 0 < s.Confidence && s.Confidence < r.minConfidence {
				continue
			}
			s.Accepted, s.Qualifiers = ruling != "", qualifiers
			naming := []graph.Span{subject.definition, object.definition}
			if chunk.naming != nil {
				naming = append(naming, chunk.naming[i]...)
			}
			s.Citations = chunk.Cite(claim, doc.Pages, position, naming...)
			s.Direct = len(s.Citations) == 1 || chunk.namesBoth(claim, subject, object)
			statements = append(statements, s)
			predicates[s.Predicate] = true
			used[subjectName], used[objectName] = true, true
		}
	}
	for name, m := range meanings {
		for _, use := range m.uses {
			use.Rejected = !used[name]
			share.Uses = append(share.Uses, use)
		}
	}
	slices.SortFunc(share.Uses, func(a, b Use) int {
		return cmp.Or(a.Compare(b.NameID), a.compare(b.Spelling))
	})
	share.Uses = slices.Compact(share.Uses)
	share.addPhrases(phrases)
	share.Predicates = slices.SortedFunc(maps.Keys(predicates), func(a, b Predicate) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Spelling, b.Spelling))
	})
	return statements, share
}

// namesBoth reports whether one of a claim's sentences has the full names of both its ends.
func (c Chunk) namesBoth(claim graph.Claim, subject, object meaning) bool {
	other := claim.Object
	if claim.Value == nil && len(object.uses) > 0 {
		other = object.uses[0].Text
	}
	return len(subject.uses) > 0 && slices.ContainsFunc(claim.Spans, func(s graph.Span) bool {
		words := tidy(c.Text[min(s.Start, len(c.Text)):min(s.End, len(c.Text))])
		return strings.Contains(words, subject.uses[0].Text) && strings.Contains(words, other)
	})
}

// ends returns a claim's names. The object's is zero for a value.
func (r *Rules) ends(document graph.DocumentID, claim graph.Claim) (subject, object graph.Mention) {
	subject = graph.Mention{Name: claim.Subject, Type: claim.SubjectType}
	if claim.Value == nil {
		object = graph.Mention{Name: claim.Object, Type: claim.ObjectType}
	}
	if d := r.added[document]; d != nil {
		subject.Document = d.Subject[0].Document
		if claim.Value == nil {
			object.Document = d.Object[0].Document
		}
	}
	return subject, object
}

// meanings settles each name in the document, and fills in the share's Links and Stems.
func (r *Rules) meanings(doc Document, literal bool) (map[graph.Mention]meaning, Share) {
	var mentions []graph.Mention
	var related [][2]graph.Mention
	meanings := map[graph.Mention]meaning{}
	for _, chunk := range doc.Chunks {
		related = slices.Grow(related, len(chunk.Claims))
		for _, claim := range chunk.Claims {
			subject, object := r.ends(doc.ID, claim)
			related = append(related, [2]graph.Mention{subject, object})
			for _, m := range []graph.Mention{subject, object} {
				if _, seen := meanings[m]; !seen && m.Name != "" {
					meanings[m], mentions = meaning{}, append(mentions, m)
				}
			}
		}
	}
	var share Share
	var aliases map[graph.Mention]alias
	if !literal && r.added[doc.ID] == nil {
		aliases, share.Links = r.aliases(doc, mentions, related)
	}
	for _, written := range mentions {
		full, local := written, ""
		var m meaning
		if a, ok := aliases[written]; ok && !r.forbids(r.identify(written), r.identify(a.full), doc.ID) {
			full, local, m.definition = a.full, a.kind, a.definition
		}
		if doc.cast.generic(full.Name) {
			full.Document = doc.ID
		}
		corrected, merged := r.correct(r.namesake(full, doc), doc.ID, 0)
		for _, name := range merged {
			local, share.Stems = "merged by a person within a document", append(share.Stems, StemOf(name))
		}
		m.id = r.identify(corrected)
		m.uses = []Use{{m.id, Spelling{Text: tidy(corrected.Name), Type: corrected.Type, Literal: literal}}}
		if local != "" {
			m.uses = append(m.uses, Use{m.id, Spelling{Text: tidy(written.Name), Type: corrected.Type, Local: local}})
			share.Stems = append(share.Stems, StemOf(written.Name), StemOf(full.Name))
		}
		doc.cast.otherNames(&m, full, doc.ID, &share)
		meanings[written], share.Stems = m, append(share.Stems, m.id.Stem)
	}
	slices.Sort(share.Stems)
	slices.SortStableFunc(share.Links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B))
	})
	share.Stems, share.Links = slices.Compact(share.Stems), slices.Compact(share.Links)
	return meanings, share
}

// tidy joins a name that was wrapped across lines.
func tidy(name string) string {
	if !strings.ContainsAny(name, "\n\t") {
		return name
	}
	return strings.Join(strings.Fields(name), " ")
}

// Cite places a claim's sentences in the document, with those of the naming ones that it lacks. Position is the chunk's.
func (c Chunk) Cite(claim graph.Claim, pages []int, position int, naming ...graph.Span) []Citation {
	citations := make([]Citation, 0, len(claim.Spans)+len(claim.Context))
	add := func(start, end int, naming bool) {
		citations = append(citations, Citation{start, end, Page(pages, start), position, naming})
	}
	for i, span := range claim.Spans {
		add(c.Start+span.Start, c.Start+span.End, slices.Contains(claim.Naming, i))
	}
	for _, line := range claim.Context {
		add(c.Context[line].Start, c.Context[line].End, true)
	}
	for _, span := range naming {
		cited := func(c Citation) bool { return c.Start <= span.Start && span.End <= c.End }
		if span.End > 0 && !slices.ContainsFunc(citations, cited) {
			add(span.Start, span.End, true)
		}
	}
	return citations
}
