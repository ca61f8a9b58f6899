package graph

// Score is micro precision, recall and F1, each from 0 to 1, and the counts of triples behind them.
type Score struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Correct   int     `json:"correct"`
	Predicted int     `json:"predicted"`
	Gold      int     `json:"gold"`
}

// Evaluation compares predictions with labels. Case, types and spacing around punctuation do not count.
type Evaluation struct {
	Score
	// Interval holds 95% of the F1 values of texts drawn again at random.
	Interval [2]float64 `json:"interval"`
	// Symmetric takes a symmetric relation as right whichever way round it is.
	Symmetric Score `json:"symmetric"`
	// WithAliases takes any name that the labels list for an entity. Triples that then repeat count once.
	WithAliases Score            `json:"with_aliases"`
	Relations   map[string]Score `json:"relations"`
	// Thresholds has the scores at some least confidences, if the reader gives any.
	Thresholds []Threshold `json:"thresholds,omitempty"`
	Texts      int         `json:"texts"`
	// Cascade is set if a share of the chunks could go to the agent.
	Cascade *Cascade `json:"cascade,omitempty"`
	Usage
	// NameSwap counts right triples that stay when a name is swapped, and Negation those that go when negated.
	NameSwap    *Behaviour   `json:"name_swap,omitempty"`
	Negation    *Behaviour   `json:"negation,omitempty"`
	Errors      []Mistake    `json:"errors"`
	Predictions []Prediction `json:"predictions"`
}

// Threshold is the score of the triples that have at least a confidence, or none.
type Threshold struct {
	Confidence float64 `json:"confidence"`
	Score
}

// Prediction is a text with the triples that were extracted from it.
type Prediction struct {
	Sample
	Usage Usage `json:"usage"`
	// Failure says why the text could not be read. Its labels then count as missed.
	Failure string `json:"failure,omitempty"`
}

// Mistake is how the triples of one text differ from its labels.
type Mistake struct {
	ID       string   `json:"id"`
	Text     string   `json:"text"`
	Missed   []Triple `json:"missed,omitempty"`
	Spurious []Triple `json:"spurious,omitempty"`
}

// Behaviour is the result of one kind of behavioural check.
type Behaviour struct {
	Cases    int       `json:"cases"`
	Passed   int       `json:"passed"`
	Failures []Mistake `json:"failures,omitempty"`
	Usage    Usage     `json:"usage"`
}

// Ablation switches parts of the extractor off, to measure what they are worth. The zero value leaves all on.
type Ablation struct {
	// Without lists any of samples, guidelines, kg, memory, shortlist, and retrieval, which is the first three and
	// the encyclopedia and candidate relations.
	Without []string
	// Retrieval is how samples are found: random, lexical, embedding, or fused from the last two.
	Retrieval string
	// Memory is shallow, for correct and wrong results alone, or deep, with lessons and the facts in profiles.
	// Empty is as in an ingest.
	Memory string
}
