package walk

// link is a name that a passage shares with a picked one.
type link struct {
	from     *step
	lead     *lead
	strength float64
	// gain is what the passage adds to those that led to it.
	gain float64
}

// connect finds the links from a step to the passages that it has not yet been compared with.
func (w *walk) connect(s *step) {
	if len(s.leads) == 0 {
		return
	}
	byWord := map[*word][]*lead{}
	for _, l := range s.leads {
		byWord[l.name[0].word] = append(byWord[l.name[0].word], l)
	}
	first := map[*lead]bool{}
	for _, p := range w.pool[s.compared:] {
		if p.picked {
			continue
		}
		gain := p.cover.beyond(s.covered)
		clear(first)
		for at, t := range p.tokens {
			for _, l := range byWord[t.word] {
				if !first[l] && (t.letters != lower || l.name[0].letters != capital) && p.tokens[at:].startsWith(l.name) {
					first[l] = true
					p.links = append(p.links, link{s, l, l.mentioned(s.passage, p, at), gain})
				}
			}
		}
		// A subject may be given with a word more or less than the name that leads to it.
		for _, l := range s.leads {
			if about := l.about(p); !first[l] && about > leastLikeness && len(l.name) > 1 {
				p.links = append(p.links, link{s, l, l.rarity * l.interest * likeSubject * about, gain})
			}
		}
	}
	s.compared = len(w.pool)
}

// about is how surely a passage's subject is what the lead names.
func (l *lead) about(p *passage) (best float64) {
	for i, subject := range p.subjects {
		if subject.shared(l.name) == 0 {
			continue
		}
		like := likeness(l.name, subject)
		// A long name is cut at its commas, and may be worded in another order: "Henry I, Count of Anhalt".
		if len(subject) > 2 && subject.shared(l.around) == len(subject) {
			like = max(like, reworded)
		}
		if i+1 < len(p.subjects) && len(p.subjects[i+1]) > len(subject) && p.subjects[i+1].startsWith(subject) {
			like *= namesake
		}
		best = max(best, like)
	}
	return best
}

// mentioned is the strength of the link to a passage that has the lead's name at a token.
func (l *lead) mentioned(from, to *passage, at int) float64 {
	about, strength := l.about(to), l.rarity*l.interest
	end := at + len(l.name)
	switch l.name[0].letters {
	case capital:
		if to.tokens.inLongerName(span{at, end}) {
			strength *= inLongerName
		}
	default:
		// Nothing marks this as a name, unless the passage starts with it or the two share more than it.
		if at == 0 {
			about = 1
		} else if l.known == "" && len(l.sharedRun(from, to, at)) == len(l.name) {
			strength *= unmarked
		}
	}
	place := earlyMention*earliness(at) + mentionNearQuestion*max(to.nearness[at], to.nearness[end-1])
	return strength * (anyMention + asSubject*about + inSubject*l.explains(to) + place)
}

// explains is how much of a passage's subject is the lead's name and words of the question, if the name is in it.
func (l *lead) explains(p *passage) (best float64) {
	for _, subject := range p.subjects {
		if subject.index(l.name) < 0 {
			continue
		}
		known := 0.0
		for _, t := range subject {
			if t.asked >= 0 || t.form >= 0 || l.name.has(t.word) {
				known++
			}
		}
		best = max(best, known/float64(len(subject)))
	}
	return best
}

// sharedRun widens the lead's name, which the other passage has at a token, to all that the two have in common there.
func (l *lead) sharedRun(from, to *passage, at int) phrase {
	a, b := from.tokens, to.tokens
	first, end := l.at, l.at+len(l.name)
	shift := at - l.at
	for first > 0 && first+shift > 0 && a[first].before == space && a[first-1].word == b[first-1+shift].word {
		first--
	}
	for end < len(a) && end+shift < len(b) && a[end].before == space && a[end].word == b[end+shift].word {
		end++
	}
	return a[first:end]
}
