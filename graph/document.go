package graph

// DocumentID is a path from the corpus root, with forward slashes, and then "#" and the row's id for a row of a file.
// Imported triples have the prefix "import:", and a fact that a person added has "decision:".
type DocumentID string

// Document is one source text.
type Document struct {
	ID DocumentID `json:"id"`
	// Text is the stored text, which evidence offsets refer to: valid UTF-8 with "\n" line ends.
	Text     string            `json:"text"`
	Metadata map[string]string `json:"metadata,omitempty"`
	// Pages holds the offset at which each page starts, in formats that have pages.
	Pages []int `json:"pages,omitempty"`
}

// Span is a range of bytes; End is exclusive.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Passage is a chunk at its place in a document.
type Passage struct {
	Document DocumentID `json:"document"`
	Start    int        `json:"start"`
	End      int        `json:"end"`
	Text     string     `json:"text"`
	Page     int        `json:"page,omitempty"`
	// Why says, for people, how a search found it.
	Why string `json:"why,omitempty"`
}

// Box is a rectangle on a page as it is shown. Its sides are shares of the page's width and height, from the top left.
type Box struct {
	Page   int     `json:"page"`
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// OCRPages is the key of the metadata that lists the pages whose text was recognised in a picture, as in "1, 4".
const OCRPages = "ocr_pages"
