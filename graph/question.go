package graph

// Question is a question labelled with its answers, and perhaps with the way to them.
type Question struct {
	Question string `json:"question"`
	// Answers is empty for a question that the graph should not answer.
	Answers []string `json:"answers"`
	// Start is a name in the question, and Path the relations that lead from it to the answers. One that begins with
	// "^" is followed from object to subject.
	Start string   `json:"start,omitempty"`
	Path  []string `json:"path,omitempty"`
	// Program, if set, stands in for Start and Path.
	Program string `json:"program,omitempty"`
}

// Lessons says what came of learning questions.
type Lessons struct {
	Learnt int `json:"learnt"`
	// Confirmed counts the learnt programs that give their question's answers on today's graph.
	Confirmed int `json:"confirmed"`
	// Skipped names each question that no program could be made for, and why.
	Skipped []string `json:"skipped,omitempty"`
}

// Marks says how well questions were answered.
type Marks struct {
	// Accuracy is the share of questions whose answer was exactly the labelled set, from 0 to 1.
	Accuracy  float64 `json:"accuracy"`
	Questions int     `json:"questions"`
	Correct   int     `json:"correct"`
	// Recalled counts the questions that needed no model call.
	Recalled int    `json:"recalled"`
	Misses   []Miss `json:"misses"`
	Usage    Usage  `json:"usage"`
}

// Miss is a question that was not answered exactly.
type Miss struct {
	Question string   `json:"question"`
	Wanted   []string `json:"wanted"`
	Got      []string `json:"got"`
	Outcome  Outcome  `json:"outcome"`
	Program  string   `json:"program,omitempty"`
}
