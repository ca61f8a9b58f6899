package read_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/ingest/internal/read"
)

const (
	paid     = "Orlo Mills paid Tarn Paper in full on Monday."
	original = "From: Ilse Roth <ilse@orlo.example>\nDate: Wed, 6 Nov 2024 23:15:00 -0600\nSubject: Wire\n" +
		"Message-ID: <1@orlo>\n\nPiet,\n\n" + paid + "\n"
	replyHeader = "From: piet@tarn.example\nDate: Thu, 7 Nov 2024 09:00:00 -0600\nSubject: RE: Wire\nMessage-ID: <2@tarn>\n"
	reply       = replyHeader + "In-Reply-To: <1@orlo>\n\nThanks.\n\nOn Wed, 6 Nov 2024 at 23:15, Ilse Roth\n" +
		"<ilse@orlo.example> wrote:\n> Piet,\n>\n> Orlo Mills paid Tarn\n> Paper in full on Monday.\n"
	outlookReply = replyHeader + "\nThanks.\n\n-----Original Message-----\nFrom: Ilse Roth\nSent: Wednesday\n" +
		"Subject: Wire\n\nPiet,\n\nOrlo Mills <https://orlo.example> paid Tarn Paper in full on Monday.\n"
	htmlReply = replyHeader + "Content-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/plain\n\n" +
		"See the page.\n--b\nContent-Type: text/html\n\n<div>Thanks.</div><div>On 6 Nov, Ilse wrote:</div>" +
		"<blockquote><p>Piet,<p>" + paid + "</blockquote>\n--b--\n"
)

func mbox(messages ...string) string {
	const separator = "From ilse@orlo.example Wed Nov  6 23:15:00 2024\n"
	return separator + strings.Join(messages, "\n"+separator)
}

// withFile attaches a file to a message.
func withFile(message, name, content string) string {
	header, body, _ := strings.Cut(message, "\n\n")
	header, kind, typed := strings.Cut(header, "\nContent-Type:")
	if typed {
		kind = "Content-Type:" + kind + "\n"
	}
	return fmt.Sprintf("%s\nContent-Type: multipart/mixed; boundary=m%[6]d\n\n--m%[6]d\n%[2]s\n%s\n--m%[6]d\n"+
		"Content-Type: application/octet-stream; name=%[4]q\nContent-Transfer-Encoding: base64\n\n%s\n--m%d--\n",
		header, kind, body, name, base64.StdEncoding.EncodeToString([]byte(content)), len(message))
}

// body returns what stands between the header and the metadata in the description of a message.
func body(description string) string {
	_, text, _ := strings.Cut(description, "\n\n")
	text, _, _ = strings.Cut(text, " {")
	return text
}

func TestPeopleAndDateGoWithEveryChunkOfAMail(t *testing.T) {
	const header = "From: Jörg <j@orlo.example>\nDate: Wednesday, 2024-11-06 23:15 -0600\nSubject: Zölle\n" +
		"To: Roth, Ilse <i@orlo.example>; p@tarn.example\nCc: a@tarn.example"
	message := "\ufeffFrom: =?utf-8?q?J=C3=B6rg?= <j@orlo.example>\r\nTo: \"Roth, Ilse\" <i@orlo.example>,\r\n p@tarn.example\r\n" +
		"Cc: a@tarn.example\r\nDate: 6 Nov 2024 23:15 -0600\r\nSubject: =?windows-1252?q?Z=F6lle?=\r\n\r\n"
	r := newReader(t, read.Options{})
	expect(t, describe(r.Stream(t.Context(), "a.eml", strings.NewReader(message+"Café"))), header+"\n\nCafé "+
		"{cc=a@tarn.example} {date=2024-11-06} {from=Jörg <j@orlo.example>} {title=Zölle} "+
		"{to=Roth, Ilse <i@orlo.example>; p@tarn.example}")
	long := strings.Repeat("I paid. ", 99)
	expect(t, lastContext(only(t, r, "a.eml", message+long), 300), header)
	expect(t, lastContext(only(t, r, "a.eml", message+"At 9:00, Ida wrote:\n> "+long), 300), header,
		"At 9:00, Ida wrote:")
}

func TestMailBodiesAreDecoded(t *testing.T) {
	for message, want := range map[string]string{
		"Content-Type: text/plain; charset=gb2312\nContent-Transfer-Encoding: base64\n\nsuizpw==":                "茶厂",
		"Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nC=\naf=E9": "Café",
		"Content-Type: text/plain; format=flowed; delsp=yes\n\nOr \nlo  \nMills\n>50% is paid":                   "Orlo Mills\n>50% is paid",
	} {
		got := describe(newReader(t, read.Options{}).Stream(t.Context(), "a.eml",
			strings.NewReader("Subject: a\n"+message)))
		expect(t, []string{body(got[0])}, want)
	}
	runFiles(t, []fileCase{
		{name: "undeclared.eml", data: "Subject: a\n\nCaf\xe9",
			want: []string{"Subject: a\n\nCaf\uFFFD {title=a} !line 1…"}},
		{name: "old Mac.eml", data: "Subject: a\r\rOne", want: []string{"Subject: a\n\nOne {title=a}"}},
		{name: "no mail.eml", data: "Dear Ilse\n\nHello", want: []string{"error: damaged"}},
		{name: "no box.mbox", data: original, want: []string{"error: .eml"}},
		{name: "cut.eml", data: "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nOrlo pa",
			want: []string{"Orlo pa !the message is cut…"}},
		{name: "locked.eml", data: "Content-Type: application/pkcs7-mime\n\nx",
			want: []string{" !the message is encrypted…"}},
	})
}

func TestAQuotedMessageIsReadOnceAndNeverLost(t *testing.T) {
	for name, answer := range map[string]string{"plain": reply, "Outlook": outlookReply, "HTML": htmlReply} {
		box := describe(newReader(t, read.Options{}).Stream(t.Context(), "a.mbox",
			strings.NewReader(mbox(answer, original, original))))
		if len(box) != 2 || !strings.HasPrefix(box[0], "#2@tarn ") || body(box[0]) != "Thanks." ||
			!strings.Contains(box[1], paid) {
			t.Errorf("%s, in a box: %q", name, box)
		}

		path := writeFile(t, "reply.eml", answer)
		together := newReader(t, read.Options{Corpus: slices.Values([]string{path, writeFile(t, "a.eml", original)})})
		expect(t, []string{body(describe(together.File(t.Context(), path))[0])}, "Thanks.")

		other := writeFile(t, "a.eml", strings.Replace(original, "in full", "in part", 1))
		alone := newReader(t, read.Options{Corpus: slices.Values([]string{path, other})})
		text := strings.Join(strings.Fields(body(describe(alone.File(t.Context(), path))[0])), " ")
		if !strings.Contains(text, "Ilse") || !strings.Contains(text, "paid Tarn Paper in full") {
			t.Errorf("%s, alone: %q", name, text)
		}
	}
}

func TestAnAnswerKeepsItsQuestion(t *testing.T) {
	box := mbox(original+"\nDid Tarn ship?\n", replyHeader+"\n> "+paid+"\n>\n> Did Tarn ship?\nYes.\n>From Velm.\n")
	got := describe(newReader(t, read.Options{}).Stream(t.Context(), "a.mbox", strings.NewReader(box)))
	expect(t, []string{body(got[1])}, "> Did Tarn ship?\n\nYes.\nFrom Velm.")
}

func TestAttachmentsAreDocuments(t *testing.T) {
	const mail = "Subject: Files\n\nHere."
	inner := withFile("Subject: Old\n\nOld.", "a.docx", docx(t, para("Inner")))
	message := withFile(withFile(withFile(withFile(mail, "../a.txt", "One"), "a.txt", "Two"), "b.key", "x"),
		"c.eml", inner)
	deep := mail
	for range 7 {
		deep = withFile(mail, "a.eml", deep)
	}
	runFiles(t, []fileCase{
		{name: "files.eml", data: message, want: []string{
			"Subject: Files\n\nHere. {title=Files} !the attachment \"b.key\": its format has no reader…",
			"#a.txt One {attached_to=Files}", "#a.txt (2) Two {attached_to=Files}", "#c.eml Subject: Old…",
			"#c.eml/a.docx Inner…",
		}},
		{name: "broken.eml", data: withFile(mail, "a.docx", "x"), want: []string{
			"Subject: Files\n\nHere. {title=Files} !the attachment \"a.docx\": not read: damaged…",
		}},
	})
	got := describe(newReader(t, read.Options{}).Stream(t.Context(), "a.eml", strings.NewReader(deep)))
	if len(got) != 6 || !strings.Contains(got[5], "the limit of 5 files") {
		t.Errorf("got %q", got)
	}
	var parts strings.Builder
	for i := range 100 {
		fmt.Fprintf(&parts, "Content-Type: multipart/mixed; boundary=b%d.\n\n--b%[1]d.\n", i)
	}
	runFiles(t, []fileCase{{name: "parts.eml", data: parts.String(), want: []string{"error: the limit of 10"}}})
}
