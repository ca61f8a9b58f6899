package ask

import (
	"slices"
	"strings"
)

// speaker passes a reply's sentences on as they are completed, as long as each passes the checks.
type speaker struct {
	*inquiry
	said []string
	// heard is how much of the reply has been looked at.
	heard int
}

// hear is given the reply so far. It starts again from nothing if the request is sent again.
func (s *speaker) hear(start string) {
	fresh := start[min(s.heard, len(start)):]
	if s.heard = len(start); !strings.Contains(fresh, "}") {
		return
	}
	var checked []string
	c := s.citer()
	for _, sentence := range wholeSentences(start) {
		text, sources, err := s.say(c, sentence, "")
		if err != nil {
			break
		} else if len(sources) > 0 {
			checked = append(checked, text)
		}
	}
	if len(checked) > len(s.said) && slices.Equal(checked[:len(s.said)], s.said) {
		for _, text := range checked[len(s.said):] {
			s.listener.Saying(text)
		}
		s.said = checked
	}
}
