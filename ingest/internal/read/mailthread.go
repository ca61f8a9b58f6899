package read

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"index/suffixarray"
	"io"
	"net/mail"
	"net/textproto"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/relata/relata/internal/digest"
)

// letter is what is kept of a message's header, to find the messages that a reply may quote.
type letter struct {
	id, subject string
	date        time.Time
	// replies lists the latest of the messages that it answers.
	replies   []string
	ancestors int
	key       digest.Key // of the header
	size      int64
	open      func(use func(*io.SectionReader) error) error
}

// nearest is how many earlier messages are searched for a quotation, by reference and again by subject.
const nearest = 3

var (
	messageID     = regexp.MustCompile(`<([^<>\s]{1,200})>`)
	subjectPrefix = regexp.MustCompile(`^(?:\pL{1,4}(?:\[\d+\])? ?[:：] ?|\[[^\]]*\] ?)*`)
)

func letterOf(header textproto.MIMEHeader) letter {
	subject := headerText(header.Get("Subject"))
	l := letter{
		id:      strings.Trim(headerText(header.Get("Message-Id")), "<>"),
		subject: strings.ToLower(subject[len(subjectPrefix.FindString(subject)):]),
		key:     digest.Of(header.Get("From"), header.Get("To"), header.Get("Date"), subject),
	}
	l.date, _ = mail.ParseDate(header.Get("Date"))
	references := messageID.FindAllStringSubmatch(header.Get("References")+header.Get("In-Reply-To"), -1)
	l.ancestors = len(references)
	for _, match := range references[max(0, len(references)-nearest-1):] {
		l.replies = append(l.replies, strings.Clone(match[1]))
	}
	return l
}

// readLetter reads only the header. One that is malformed gives a letter that nothing finds.
func readLetter(file io.ReaderAt, at place) letter {
	const longest = 256 << 10
	in := bufio.NewReader(io.LimitReader(at.in(file), longest))
	start, _ := in.Peek(512)
	_, _ = in.Discard(len(beforeHeader.Find(start)))
	header, _ := textproto.NewReader(in).ReadMIMEHeader()
	l := letterOf(header)
	l.size = at.size
	return l
}

// compare orders letters strictly, so that no two leave a quotation to each other.
func (l letter) compare(other letter) int {
	return cmp.Or(l.date.Compare(other.date), l.ancestors-other.ancestors, strings.Compare(l.id, other.id))
}

// threads finds the messages before a reply.
type threads struct {
	byID      map[string]letter
	bySubject map[string][]letter
	sorted    sync.Once
}

func (t *threads) add(l letter) {
	if t.byID == nil {
		t.byID, t.bySubject = map[string]letter{}, map[string][]letter{}
	}
	t.byID[l.id], t.bySubject[l.subject] = l, append(t.bySubject[l.subject], l)
}

func (t *threads) before(reply letter) (earlier []letter) {
	if t == nil {
		return nil
	}
	t.sorted.Do(func() {
		for _, letters := range t.bySubject {
			slices.SortStableFunc(letters, letter.compare)
		}
	})
	for _, id := range reply.replies {
		if l, ok := t.byID[id]; ok && l.compare(reply) < 0 {
			earlier = append(earlier, l)
		}
	}
	same := t.bySubject[reply.subject]
	end, _ := slices.BinarySearchFunc(same, reply, letter.compare)
	return append(earlier, same[max(0, end-nearest):end]...)
}

// mailIndex holds the headers of all the mail in a corpus.
type mailIndex struct {
	threads
	byPath map[string][]letter
}

// indexMail passes over a file that it cannot read: the replies to its messages then keep their quotations.
func (r *Reader) indexMail() *mailIndex {
	index := &mailIndex{byPath: map[string][]letter{}}
	if r.options.Corpus == nil {
		return index
	}
	for path := range r.options.Corpus {
		if !r.isMail(path) || index.byPath[path] != nil {
			continue
		}
		_ = withFile(path, func(f *os.File, size int64) (err error) {
			places := []place{{size: size}}
			if r.formatOf(path).streamed {
				places, err = splitMbox(context.Background(), io.NewSectionReader(f, 0, size))
			}
			for _, at := range places {
				l := readLetter(f, at)
				l.open = func(use func(*io.SectionReader) error) error {
					return withFile(path, func(f *os.File, _ int64) error { return use(at.in(f)) })
				}
				index.add(l)
				index.byPath[path] = append(index.byPath[path], l)
			}
			return err
		})
	}
	return index
}

func (r *Reader) isMail(name string) bool {
	f := r.formatOf(name)
	return f != nil && (f.has("message/rfc822") || f.has("application/mbox"))
}

// Depends returns a digest of what else in the corpus a file's text depends on, or "" if nothing. The text of a reply
// leaves out what it quotes from other files, so it must be parsed again when they come or go.
func (r *Reader) Depends(path string) string {
	if !r.isMail(path) {
		return ""
	}
	var all []string
	for _, l := range r.mail().byPath[path] {
		for _, earlier := range r.mail().before(l) {
			all = append(all, earlier.identity())
		}
	}
	if all == nil {
		return ""
	}
	return digest.Of(all...).String()
}

func (l letter) identity() string { return fmt.Sprint(l.id, l.key, l.size) }

// alreadyRead returns a test of whether a paragraph's words are in a message before the reply.
func (r *Reader) alreadyRead(reply letter, box *threads) func(paragraph []string) bool {
	index := sync.OnceValue(func() *suffixarray.Index {
		var text []byte
		seen := map[string]bool{}
		for _, l := range slices.Concat(box.before(reply), r.mail().before(reply)) {
			if !seen[l.identity()] && len(text) < maxText {
				seen[l.identity()], text = true, append(text, r.wordsOf(l)...)
			}
		}
		return suffixarray.New(text)
	})
	return func(paragraph []string) bool {
		words := bareWords(strings.Join(paragraph, ""))
		if words == "" {
			return len(index().Bytes()) > 0
		}
		return index().Lookup([]byte(words), 1) != nil
	}
}

// wordsOf returns a message's words in each of its forms, since a reply may quote either, or none if it is unreadable.
func (r *Reader) wordsOf(l letter) (words string) {
	_ = l.open(func(data *io.SectionReader) error {
		m, err := loadMessage(data)
		if err != nil {
			return err
		}
		text, err := r.bodyText(slices.Concat(m.shown, m.others), new(builder))
		words = bareWords(text) + "\n"
		return err
	})
	return words
}

// addedByQuoting matches the addresses of links and pictures, which programs spell out when they quote.
var addedByQuoting = regexp.MustCompile(`<(?:https?|mailto|tel):[^<>]*>|\[(?:cid|image):[^\[\]]*\]`)

// bareWords leaves only letters and digits, which is all that quoting keeps as it was.
func bareWords(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, addedByQuoting.ReplaceAllString(text, ""))
}
