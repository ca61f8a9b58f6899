package graph

// Question is a question labelled with its answers, and perhaps with the way to them.
type Question struct {
	Question string `json:"question"`
	// Answers is empty for a question that the graph should not answer.
	Answers []string `json:"answers"`
	// Accepted, if any, are answers of which one is enough, and stand in for Answers.
	Accepted []string `json:"accepted,omitempty"`
	// Documents hold the evidence, which a search for the question should find.
	Documents []string `json:"documents,omitempty"`
	// After is the place in the list, from 1, of the earlier question that this one follows up.
	After int `json:"after,omitempty"`
	// Verdict, if set, makes Question a claim, and is what Verify should say of it.
	Verdict Support `json:"verdict,omitempty"`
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
	// Accuracy is the share of questions and claims that were answered as labelled, from 0 to 1.
	Accuracy  float64 `json:"accuracy"`
	Questions int     `json:"questions"`
	Correct   int     `json:"correct"`
	// Recalled counts the questions that needed no model call.
	Recalled int `json:"recalled"`
	// Unfounded counts the answers to questions that have none, and the claims that were wrongly supported.
	Unfounded int    `json:"unfounded"`
	Misses    []Miss `json:"misses"`
	Usage     Usage  `json:"usage"`

	// Searched counts the questions that list their documents. Over those, RecallAt5 is the mean share of the documents
	// among a search's first five passages, and AllIn8 the share of questions that have them all among the first eight.
	Searched  int      `json:"searched,omitempty"`
	RecallAt5 *float64 `json:"recall_at_5,omitempty"`
	AllIn8    *float64 `json:"all_in_8,omitempty"`
}

// Miss is a question that was not answered as labelled.
type Miss struct {
	Question string   `json:"question"`
	Wanted   []string `json:"wanted"`
	Got      []string `json:"got"`
	Outcome  Outcome  `json:"outcome"`
	Program  string   `json:"program,omitempty"`
}
