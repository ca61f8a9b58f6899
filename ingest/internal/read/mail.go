package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/mail"
	"path"
	"strconv"
	"strings"

	"github.com/jhillyerd/enmime/v2"
)

var errMessageTooLarge = fmt.Errorf("larger than the limit of %d MiB for one message", maxMessage>>20)

func (r *Reader) readEML(ctx context.Context, data *io.SectionReader, out sink[Item]) error {
	return r.readMessage(ctx, data, nil, out)
}

// readMessage gives a message as the file's own document, and each attachment as a row. Box holds the other messages
// of its file.
func (r *Reader) readMessage(ctx context.Context, data *io.SectionReader, box *threads, out sink[Item]) error {
	m, err := loadMessage(data)
	if err != nil {
		return err
	}
	var b builder
	for _, problem := range m.problems {
		b.warn(0, "%s", problem)
	}
	metadata := writeHeader(&b, m)
	body, err := r.bodyText(m.shown, &b)
	if err != nil {
		return err
	}
	writeBody(&b, splitQuotes(body), r.alreadyRead(letterOf(m.header), box))

	ctx, _ = withAllowance(ctx)
	var attached []Item
	taken := rowNames{}
	for _, p := range m.attachments {
		name := attachmentName(p)
		row := taken.unique(name)
		warn := func(err error) { b.warn(0, "the attachment %.80q: %v", name, err) }
		items, err := r.attachment(ctx, p, name, warn)
		if err != nil {
			return fmt.Errorf("the attachment %.80q: %w", name, err)
		}
		for _, item := range items {
			item.Row = rowWithin(row, item.Row)
			item.Document.Metadata = withField(item.Document.Metadata, "attached_to", cmp.Or(metadata["title"], "a mail"))
			attached = append(attached, item)
		}
	}
	if err := out.result(b.item(metadata)); err != nil {
		return err
	}
	for _, item := range attached {
		if err := out(item, nil); err != nil {
			return err
		}
	}
	return nil
}

func loadMessage(data *io.SectionReader) (*message, error) {
	if data.Size() > maxMessage {
		return nil, errMessageTooLarge
	}
	source, err := io.ReadAll(io.NewSectionReader(data, 0, data.Size()))
	if err != nil {
		return nil, err
	}
	return parseMessage(unescapeFrom(source))
}

// rowNames counts the uses of each name.
type rowNames map[string]int

func (n rowNames) unique(name string) string {
	for n[name]++; n[name] > 1; n[name]++ {
		name += " (" + strconv.Itoa(n[name]) + ")"
	}
	return name
}

func rowWithin(outer, inner string) string {
	if inner == "" {
		return outer
	}
	return outer + "/" + inner
}

// writeHeader puts the people and the date at the top, as the lead that goes with every chunk.
func writeHeader(b *builder, m *message) (metadata map[string]string) {
	var lines []string
	add := func(label, key, value string) {
		if value != "" {
			lines, metadata = append(lines, label+": "+value), withField(metadata, key, value)
		}
	}
	add("From", "from", people(m.header, "From"))
	if date, err := mail.ParseDate(m.header.Get("Date")); err == nil {
		add("Date", "date", date.Format("Monday, 2006-01-02 15:04 -0700"))
		metadata["date"] = date.Format("2006-01-02")
	} else {
		add("Date", "", headerText(m.header.Get("Date")))
	}
	add("Subject", "title", headerText(m.header.Get("Subject")))
	add("To", "to", people(m.header, "To"))
	add("Cc", "cc", people(m.header, "Cc"))
	if lines != nil {
		b.layout.Lead = b.write("", strings.Join(lines, "\n"))
	}
	return metadata
}

// bodyText joins text parts, with ">" before each quoted line.
func (r *Reader) bodyText(parts []*enmime.Part, warnings *builder) (string, error) {
	var texts []string
	for _, p := range parts {
		text := r.partText(p, warnings)
		if p.ContentType == "text/html" {
			root, err := parsePage(text)
			if err != nil {
				return "", err
			}
			var b builder
			page := newPage(&b, root, styleSheets(root, nil))
			page.mail = true
			if page.write(root); b.full() {
				return "", errTooLong
			}
			text = b.text.String()
			for _, w := range b.warnings {
				warnings.warn(0, "%s", w.Text)
			}
		} else if parameter(p, "format") == "flowed" {
			text = unflow(text, parameter(p, "delsp") == "yes")
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n\n"), nil
}

func attachmentName(p *enmime.Part) string {
	name := path.Base("/" + strings.ReplaceAll(headerText(p.FileName), `\`, "/"))
	if name == "/" && p.ContentType == "message/rfc822" {
		return "message.eml"
	} else if name == "/" {
		return "attachment"
	}
	return name
}

// attachment reads an attached file. Nobody can mend or exclude one, so a fault that will last is only a warning.
func (r *Reader) attachment(ctx context.Context, p *enmime.Part, name string, warn func(error)) ([]Item, error) {
	f := cmp.Or(r.formatOf(name), r.formats[p.ContentType])
	if p.ContentType == "message/rfc822" {
		f = r.formats[p.ContentType] // its name is its subject, which may end like that of any file
	} else if f == nil && p.ContentType == "text/plain" {
		f = r.formats[".txt"]
	}
	if f == nil {
		warn(errors.New("its format has no reader, so it was left out"))
		return nil, nil
	}
	var items []Item
	err := r.nested(ctx, f, p.Content, charsetOf(p), func(item Item, err error) error {
		if err != nil {
			warn(err)
		} else {
			items = append(items, item)
		}
		_, left := withAllowance(ctx)
		return left.spend(uint64(len(item.Document.Text)) + itemOverhead)
	})
	if isPassing(ctx, err) {
		return nil, err
	} else if err != nil {
		warn(fmt.Errorf("not read: %w", err))
	}
	return items, nil
}

// itemOverhead is about the memory that a document takes beside its text.
const itemOverhead = 1 << 10

// readMHT reads a page that a browser or Word saved as one file.
func (r *Reader) readMHT(_ context.Context, data *io.SectionReader) (Item, error) {
	m, err := loadMessage(data)
	if err != nil {
		return Item{}, err
	}
	if len(m.shown) == 0 {
		return Item{}, errDamaged(errors.New("it holds no page"))
	}
	var b builder
	for _, problem := range m.problems {
		b.warn(0, "%s", problem)
	}
	item, err := readHTML(r.partText(m.shown[0], &b))
	item.Warnings = append(b.warnings, item.Warnings...)
	return item, err
}
