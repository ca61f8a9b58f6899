package read

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"mime"
	"net/mail"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"github.com/jhillyerd/enmime/v2/mediatype"
	"golang.org/x/net/html/charset"

	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/text/decode"
)

// message is a mail with its parts sorted out.
type message struct {
	header textproto.MIMEHeader
	// shown holds the parts that a mail program shows, and others their alternatives.
	shown, others []*enmime.Part
	attachments   []*enmime.Part
	problems      []string
}

// beforeHeader is what mail programs save ahead of a message.
var beforeHeader = regexp.MustCompile(`^\x{feff}?\s*(?:>?From [^:\s].*\n)?`)

func parseMessage(source []byte) (*message, error) {
	if !bytes.Contains(source, []byte("\n")) {
		source = bytes.ReplaceAll(source, []byte("\r"), []byte("\n"))
	}
	source = source[len(beforeHeader.Find(source)):]
	multiparts := 0
	parser := enmime.NewParser(
		enmime.MaxMIMEParts(maxNestedFiles), enmime.MaxStoredPartErrors(maxWarnings),
		enmime.MultipartWOBoundaryAsSinglePart(true), enmime.DisableCharacterDetection(true),
		enmime.MinCharsetDetectRunes(math.MaxInt),
		enmime.SetCustomParseMediaType(func(value string) (string, map[string]string, []string, error) {
			kind, parameters, invalid, err := mediatype.Parse(value)
			if parameters["boundary"] != "" {
				if multiparts++; multiparts > maxMultiparts {
					return "", nil, nil, fmt.Errorf("more multiparts than the limit of %d", maxMultiparts)
				}
			}
			if err == nil && strings.HasPrefix(kind, "text/") {
				// This leaves the bytes as they are. They are decoded as those of a file, with no guess.
				if parameters == nil {
					parameters = map[string]string{}
				}
				parameters["charset"] = "utf-8"
			}
			return kind, parameters, invalid, err
		}),
	)
	root, err := guarded(func() (*enmime.Part, error) { return parser.ReadParts(bytes.NewReader(source)) })
	if err != nil {
		return nil, err
	}
	has := func(name string) bool { return root.Header.Get(name) != "" }
	if !slices.ContainsFunc([]string{"From", "To", "Date", "Subject", "Content-Type"}, has) {
		return nil, errDamaged(errors.New("it has no mail header"))
	}
	m := &message{header: root.Header}
	m.sort(root, &m.shown)
	return m, nil
}

// sort files a part, and puts its texts into body.
func (m *message) sort(p *enmime.Part, body *[]*enmime.Part) {
	for _, e := range p.Errors {
		if e.Severe || e.Name == enmime.ErrorMissingBoundary || e.Name == enmime.ErrorContentEncoding {
			m.problems = append(m.problems, "the message is cut short or damaged: "+strings.ToLower(e.Name))
		}
	}
	isText := p.ContentType == "text/plain" || p.ContentType == "text/html" || p.ContentType == ""
	switch {
	case p.ContentType == "multipart/encrypted" || strings.HasSuffix(p.ContentType, "pkcs7-mime"):
		m.problems = append(m.problems, "the message is encrypted or sealed, and was not read; save a decrypted copy")
	case p.FirstChild != nil:
		best := bestAlternative(p)
		for c := p.FirstChild; c != nil; c = c.NextSibling {
			if best == nil || c == best {
				m.sort(c, body)
			} else {
				m.sort(c, &m.others)
			}
		}
	case isText && p.Disposition != "attachment" && (p.FileName == "" || p.Parent == nil):
		*body = append(*body, p)
	case strings.HasSuffix(p.ContentType, "-signature") || len(p.Content) == 0:
	case body == &m.others && p.FileName == "":
	case p.ContentID != "" && p.Disposition != "attachment" && strings.HasPrefix(p.ContentType, "image/"):
		// a logo or another picture within the text
	default:
		m.attachments = append(m.attachments, p)
	}
}

// bestAlternative prefers HTML, since the plain form loses tables and struck text, or may only point to the other.
func bestAlternative(p *enmime.Part) (best *enmime.Part) {
	if p.ContentType != "multipart/alternative" {
		return nil
	}
	for _, kind := range []string{"text/html", "text/plain"} {
		for c := p.FirstChild; c != nil; c = c.NextSibling {
			if holdsText(c, kind) {
				return c
			}
		}
	}
	return nil
}

func holdsText(p *enmime.Part, kind string) bool {
	for c := p.FirstChild; c != nil; c = c.NextSibling {
		if holdsText(c, kind) {
			return true
		}
	}
	return p.ContentType == kind && len(bytes.TrimSpace(p.Content)) > 0
}

func parameter(p *enmime.Part, name string) string {
	_, parameters, _, _ := mediatype.Parse(p.Header.Get("Content-Type"))
	return strings.ToLower(parameters[name])
}

// charsetOf returns the encoding that a part declares. ASCII is the default of programs that do not know, so it
// counts as none.
func charsetOf(p *enmime.Part) string {
	if name := parameter(p, "charset"); !strings.Contains(name, "ascii") {
		return name
	}
	return ""
}

// partText decodes a text part. Bytes that are no text are marked, since nobody can save a received mail anew.
func (r *Reader) partText(p *enmime.Part, b *builder) string {
	name := charsetOf(p)
	if name == "" && p.ContentType == "text/html" {
		_, name = declaredCharset(bytes.NewReader(p.Content))
	}
	in, err := decode.Reader(bytes.NewReader(p.Content), cmp.Or(name, r.options.Encoding))
	if err == nil {
		var text string
		if text, err = readText(in); err == nil {
			return text
		}
	}
	b.warn(0, "%v, so some characters are stored as \uFFFD%s", err,
		hint.Of("if the message names no encoding, use --encoding"))
	return cellCleaner.Replace(strings.ToValidUTF8(string(p.Content), "\uFFFD"))
}

var encodedWords = mime.WordDecoder{CharsetReader: charset.NewReaderLabel}

// headerText decodes the value of a header.
func headerText(value string) string {
	if decoded, err := encodedWords.DecodeHeader(value); err == nil {
		value = decoded
	}
	return oneLine(strings.ToValidUTF8(value, "\uFFFD"))
}

// people writes the addresses of a header as "Name <address>", between semicolons, since names hold commas.
func people(header textproto.MIMEHeader, name string) string {
	value := strings.Join(header.Values(name), ", ")
	addresses, err := (&mail.AddressParser{WordDecoder: &encodedWords}).ParseList(value)
	if err != nil {
		return headerText(value)
	}
	all := make([]string, len(addresses))
	for i, a := range addresses {
		if all[i] = a.Address; a.Name != "" {
			all[i] = headerText(a.Name) + " <" + a.Address + ">"
		}
	}
	return oneLine(strings.Join(all, "; "))
}
