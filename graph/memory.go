package graph

// MemoryKind is what a Memory holds.
type MemoryKind string

// The kinds of memory.
const (
	// MemoryCorrect is a text with all of its triples, or from a decision with one that a person confirmed.
	MemoryCorrect MemoryKind = "correct"
	// MemoryWrong is a mistake on a text, with its fix.
	MemoryWrong MemoryKind = "wrong"
	// MemoryLesson is a rule that the model drew from a mistake, and that helped on other samples.
	MemoryLesson MemoryKind = "lesson"
	// MemoryProfile is what the graph holds on an entity. It is never stored, so it follows the entity's facts.
	MemoryProfile MemoryKind = "profile"
)

// Memory is something that labels or decisions taught the extractor.
type Memory struct {
	ID   string     `json:"id,omitempty"`
	Kind MemoryKind `json:"kind"`
	// Decision is the one that taught it, or 0 for a labelled sample.
	Decision int    `json:"decision,omitempty"`
	Text     string `json:"text"`
	// Right are triples that the text states, and Wrong some that it does not.
	Right  []Triple `json:"right,omitempty"`
	Wrong  []Triple `json:"wrong,omitempty"`
	Lesson string   `json:"lesson,omitempty"`
	// Trajectory is how the model read a labelled text, if it gave just the labels.
	Trajectory *Trajectory `json:"trajectory,omitempty"`
}

// Trajectory is how the agent read a chunk. It points at the advice in the prompt, and holds no copy of it.
type Trajectory struct {
	Model    string `json:"model,omitempty"`
	Strategy string `json:"strategy"`
	// Shortlisted is set if the model could only choose among triples that the samples' patterns proposed.
	Shortlisted bool `json:"shortlisted,omitempty"`
	// Samples and Memories are ids. Guidelines and Known are the opening words of each line.
	Samples    []string `json:"samples,omitempty"`
	Memories   []string `json:"memories,omitempty"`
	Guidelines []string `json:"guidelines,omitempty"`
	Known      []string `json:"known,omitempty"`
	Turns      []Turn   `json:"turns,omitempty"`
}

// Turn is one usable reply of the model.
type Turn struct {
	// Note says why the agent asked, or what it allowed, when that was out of the ordinary.
	Note    string `json:"note,omitempty"`
	Thought string `json:"thought,omitempty"`
	// Relations are those that the model found before it gave any facts.
	Relations []string `json:"relations,omitempty"`
	// Tool was called with Query, and Observation is the start of its answer.
	Tool        string `json:"tool,omitempty"`
	Query       string `json:"query,omitempty"`
	Observation string `json:"observation,omitempty"`
	// Offered counts the triples in the reply, before the checks.
	Offered int `json:"offered,omitempty"`
}

// Trace is a reading that made a fact.
type Trace struct {
	Document DocumentID `json:"document"`
	Chunk    Chunk      `json:"chunk"`
	Reading  Reading    `json:"reading"`
}

// Learning is what was learnt from labelled samples.
type Learning struct {
	// Samples counts the texts, and New those that were not in memory with the same labels.
	Samples int `json:"samples"`
	New     int `json:"new"`
	// Read counts the texts that the model read, and Mistakes those on which it differed from the labels.
	Read         int `json:"read"`
	Mistakes     int `json:"mistakes"`
	LessonsTried int `json:"lessons_tried"`
	LessonsKept  int `json:"lessons_kept"`
	Usage
	Failures []Failure `json:"failures,omitempty"`
}

// Distillation is what went into the files for fine-tuning.
type Distillation struct {
	// Training and Validation count rows.
	Training   int `json:"training"`
	Validation int `json:"validation"`
	// The texts are labelled samples, chunks whose every fact a person ruled on, and other chunks.
	Labelled   int `json:"labelled"`
	Confirmed  int `json:"confirmed"`
	Unreviewed int `json:"unreviewed"`
}
