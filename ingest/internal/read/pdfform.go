package read

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/relata/relata/ingest/internal/read/layout"
)

// maxPageAnnotations is the limit that docs/formats.md states for one page.
const maxPageAnnotations = 2000

func (d *pdfDocument) loadForm() error {
	kind, err := d.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: d.ref})
	if err != nil || kind.FormType == enums.FPDF_FORMTYPE_NONE {
		return err
	}
	d.xfa = kind.FormType == enums.FPDF_FORMTYPE_XFA_FULL
	// The engine wants to be a viewer. Nothing is shown, and no action is run.
	form, err := d.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{
		Document: d.ref,
		FormFillInfo: structs.FPDF_FORMFILLINFO{
			FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
			FFI_SetCursor:          func(enums.FXCT) {},
			FFI_SetTimer:           func(int, func(int)) int { return 0 },
			FFI_KillTimer:          func(int) {},
			FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
			FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
			FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return 0 },
			FFI_ExecuteNamedAction: func(string) {},
		},
	})
	if err != nil {
		return errDamaged(err)
	}
	d.form = form.FormHandle
	return nil
}

// close ends the instance.
func (d *pdfDocument) close() {
	if d.form != "" {
		_, _ = d.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: d.form})
	}
	_ = d.Close()
}

// readAnnotations adds the values of fields, and text that was typed onto the page.
func (p *pdfPage) readAnnotations() error {
	count, err := p.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: p.ref})
	if err != nil {
		return err
	}
	if count.Count > maxPageAnnotations {
		p.warnings = append(p.warnings, "it has more fields and links than the limit; the rest were not read")
	}
	for i := range min(count.Count, maxPageAnnotations) {
		opened, err := p.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: p.ref, Index: i})
		if err != nil {
			continue // an entry that is no annotation shows nothing
		}
		err = p.readAnnotation(opened.Annotation)
		if _, _ = p.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: opened.Annotation}); err != nil {
			p.warnings = append(p.warnings, "a field could not be read: "+err.Error())
		}
	}
	return nil
}

func (p *pdfPage) readAnnotation(a references.FPDF_ANNOTATION) error {
	kind, err := p.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: a})
	if err != nil || kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_WIDGET &&
		kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_FREETEXT {
		return err
	}
	flags, err := p.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: a})
	if err != nil || flags.Flags&(enums.FPDF_ANNOT_FLAG_HIDDEN|enums.FPDF_ANNOT_FLAG_NOVIEW) != 0 {
		return err
	}
	place, err := p.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: a})
	if err != nil {
		return err
	}
	box := p.shown.rect(place.Rect)
	if kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_FREETEXT {
		p.addField(p.entry(a, "Contents"), box)
		return nil
	}
	switch p.fieldType(a) {
	case enums.FPDF_FORMFIELD_TYPE_UNKNOWN:
		// A tool that joined files left the field without its form. Only a tick box has a state.
		if state := p.entry(a, "AS"); state != "" {
			p.Glyphs = append(p.Glyphs, layout.TickBox(box, isTicked(state)))
		} else {
			p.addField(p.entry(a, "V"), box)
		}
	case enums.FPDF_FORMFIELD_TYPE_CHECKBOX, enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		p.Glyphs = append(p.Glyphs, layout.TickBox(box, isTicked(cmp.Or(p.entry(a, "AS"), p.entry(a, "V")))))
	case enums.FPDF_FORMFIELD_TYPE_TEXTFIELD, enums.FPDF_FORMFIELD_TYPE_COMBOBOX, enums.FPDF_FORMFIELD_TYPE_LISTBOX:
		value, err := p.value(a)
		p.addField(value, box)
		return err
	}
	return nil
}

func (p *pdfPage) fieldType(a references.FPDF_ANNOTATION) enums.FPDF_FORMFIELD_TYPE {
	field, err := p.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: p.form, Annotation: a})
	if err != nil {
		return enums.FPDF_FORMFIELD_TYPE_UNKNOWN
	}
	return max(field.FormFieldType, enums.FPDF_FORMFIELD_TYPE_UNKNOWN)
}

// value returns what a field shows: the labels of the chosen options, and not their codes, and no password.
func (p *pdfPage) value(a references.FPDF_ANNOTATION) (string, error) {
	const passwordFlag = 1 << 13
	flags, err := p.FPDFAnnot_GetFormFieldFlags(
		&requests.FPDFAnnot_GetFormFieldFlags{FormHandle: p.form, Annotation: a})
	if err != nil || flags.Flags&passwordFlag != 0 {
		return "", err
	}
	var chosen []string
	// A text field has no options, which is an error to the engine.
	options, err := p.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: p.form, Annotation: a})
	for i := 0; err == nil && i < min(options.OptionCount, maxPageAnnotations); i++ {
		state, err := p.FPDFAnnot_IsOptionSelected(
			&requests.FPDFAnnot_IsOptionSelected{FormHandle: p.form, Annotation: a, Index: i})
		if err != nil || !state.IsOptionSelected {
			continue
		}
		label, err := p.FPDFAnnot_GetOptionLabel(
			&requests.FPDFAnnot_GetOptionLabel{FormHandle: p.form, Annotation: a, Index: i})
		if err != nil {
			return "", err
		}
		chosen = append(chosen, label.OptionLabel)
	}
	if len(chosen) > 0 {
		return strings.Join(chosen, "; "), nil
	}
	value, err := p.FPDFAnnot_GetFormFieldValue(
		&requests.FPDFAnnot_GetFormFieldValue{FormHandle: p.form, Annotation: a})
	if err != nil {
		return "", err
	}
	return value.FormFieldValue, nil
}

// entry returns the text that an annotation has under key, or "".
func (p *pdfPage) entry(a references.FPDF_ANNOTATION, key string) string {
	value, err := p.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: a, Key: key})
	if err != nil {
		return ""
	}
	return value.Value
}

func isTicked(state string) bool { return state != "" && state != "Off" }

// addField puts a value on the first line of its box.
func (p *pdfPage) addField(value string, box layout.Rect) {
	const size, lineHeight = 10, 22
	if value = oneLine(value); value != "" {
		p.Glyphs = append(p.Glyphs, layout.Glyph{
			Text: value, X: box.Left + 2, Y: box.Top + min(box.Height(), lineHeight)/2 + 0.35*size, Size: size,
			Width: max(0, min(box.Width()-4, 0.5*size*float64(utf8.RuneCountInString(value)))), Box: box,
			Kind: layout.Field,
		})
	}
}
