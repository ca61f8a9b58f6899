package read

import (
	"strings"
	"unicode"
)

// These hold what the font Symbol shows for the codes from 0x20 to 0x7E, and from 0xA1.
var (
	symbolLow = []rune(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾" +
		"αβχδεφγηιϕκλ\u00b5νοπθρστυϖωξψζ{|}∼")
	symbolHigh = []rune("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑")
)

// dingbats holds the pictures that carry meaning in the Wingdings fonts.
var dingbats = map[string]map[rune]string{
	"wingdings": {
		0x28: "☎", 0x2a: "✉", 0x4a: "☺", 0x4c: "☹", 0x6c: "•", 0x6e: "■", 0x6f: "[ ]", 0x70: "[ ]", 0x71: "[ ]",
		0x72: "[ ]", 0x76: "•", 0x78: "[x]", 0x9f: "•", 0xa7: "▪", 0xa8: "[ ]", 0xab: "★", 0xd8: "•", 0xdf: "←",
		0xe0: "→", 0xe1: "↑", 0xe2: "↓", 0xe7: "←", 0xe8: "→", 0xf0: "⇒", 0xfb: "✗", 0xfc: "✓",
		0xfd: "[x]", 0xfe: "[x]",
	},
	"wingdings 2": {0x4f: "✗", 0x50: "✓", 0x51: "[x]", 0x52: "[x]", 0x53: "[x]", 0x54: "[x]", 0xa3: "[ ]"},
}

// symbolCodes is where Windows puts the codes of a symbol font.
const symbolCodes = 0xf000

func fontName(font string) string { return strings.ToLower(strings.Trim(font, `"' `)) }

func isSymbolFont(font string) bool {
	font = fontName(font)
	return font == "symbol" || font == "webdings" || strings.HasPrefix(font, "wingdings")
}

// inFont returns what text shows in a font. Most fonts show it as it is.
func (b *builder) inFont(font, text string) string {
	if !isSymbolFont(font) {
		return text
	}
	font = fontName(font)
	var shown strings.Builder
	for _, r := range text {
		if r>>8 == symbolCodes>>8 {
			r -= symbolCodes
		}
		switch {
		case r > 0xff || unicode.IsSpace(r):
			shown.WriteRune(r)
		case font == "symbol" && r >= 0x20 && int(r-0x20) < len(symbolLow):
			shown.WriteRune(symbolLow[r-0x20])
		case font == "symbol" && r >= 0xa1 && int(r-0xa1) < len(symbolHigh):
			shown.WriteRune(symbolHigh[r-0xa1])
		case dingbats[font][r] != "":
			shown.WriteString(dingbats[font][r])
		default:
			b.warn(0, "a character of the font %.40q is not known, and is stored as \uFFFD", font)
			shown.WriteRune(unicode.ReplacementChar)
		}
	}
	return shown.String()
}

func tickBox(ticked bool) string {
	if ticked {
		return "[x]"
	}
	return "[ ]"
}
