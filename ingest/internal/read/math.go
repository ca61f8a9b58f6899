package read

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// Equations are written on one line, as they are typed: 1/3, x^2, √(a+b).

var oneTerm = regexp.MustCompile(`^(?:-?[\d.,]*|\pL+|\([^()]*\))$`)

// grouped puts brackets around more than one term.
func grouped(text string) string {
	if text = strings.TrimSpace(text); oneTerm.MatchString(text) {
		return text
	}
	return "(" + text + ")"
}

// fraction has spaces around it, so that the 2 of 2½ stays apart from the 1.
func fraction(top, bottom string) string { return " " + grouped(top) + "/" + grouped(bottom) + " " }

func scripts(base, below, above string) string {
	if base = strings.TrimSpace(base); strings.Contains(base, "/") {
		base = grouped(base)
	}
	if !isBlank(below) {
		base += "_" + grouped(below)
	}
	if !isBlank(above) {
		base += "^" + grouped(above)
	}
	if !isBlank(below) || !isBlank(above) {
		base += " "
	}
	return base
}

func root(degree, of string) string {
	if isBlank(degree) {
		return "√" + grouped(of) + " "
	}
	return grouped(of) + "^(1/" + grouped(degree) + ") "
}

// officeMath writes an equation of Word or PowerPoint.
func officeMath(e *element) string {
	if e == nil {
		return ""
	}
	part := func(name string) string { return officeMath(e.child(name)) }
	// sign returns a character that the equation may set, even to nothing.
	sign := func(name, usual string) string {
		if set := e.child(e.name+"Pr", name); set != nil {
			return set.attr("val")
		}
		return usual
	}
	joined := func(name, separator string) string {
		var parts []string
		for c := range e.all(name) {
			parts = append(parts, strings.TrimSpace(officeMath(c)))
		}
		return strings.Join(parts, separator)
	}
	switch e.name {
	case "t":
		return e.content()
	case "del", "moveFrom", "phant":
		return ""
	case "f":
		if sign("type", "") == "noBar" {
			return part("num") + " over " + part("den")
		}
		return fraction(part("num"), part("den"))
	case "sSup", "sSub", "sSubSup":
		return scripts(part("e"), part("sub"), part("sup"))
	case "sPre":
		return " " + scripts("", part("sub"), part("sup")) + part("e")
	case "limLow":
		return scripts(part("e"), part("lim"), "")
	case "limUpp":
		return scripts(part("e"), "", part("lim"))
	case "rad":
		return root(part("deg"), part("e"))
	case "nary":
		return scripts(sign("chr", "∫"), part("sub"), part("sup")) + part("e")
	case "d":
		return sign("begChr", "(") + joined("e", sign("sepChr", "|")) + sign("endChr", ")")
	case "func":
		return part("fName") + " " + part("e")
	case "acc":
		return part("e") + sign("chr", "\u0302")
	case "m":
		return joined("mr", "; ")
	case "mr":
		return joined("e", ", ")
	case "eqArr":
		return joined("e", "; ")
	case "oMathPara":
		return joined("oMath", "; ")
	}
	var text strings.Builder
	for _, c := range e.children {
		text.WriteString(officeMath(c))
	}
	return text.String()
}

// mathML writes an equation of a page or an OpenDocument file.
func mathML(n *html.Node) string {
	var parts []string
	for c := range n.ChildNodes() {
		if c.Type == html.ElementNode {
			parts = append(parts, mathML(c))
		} else if c.Type == html.TextNode && !isBlank(c.Data) {
			parts = append(parts, strings.Trim(c.Data, "\n\t\u2061\u2062\u2063\u2064"))
		}
	}
	p := append(parts[:len(parts):len(parts)], "", "", "")
	switch n.Data[strings.IndexByte(n.Data, ':')+1:] {
	case "annotation", "annotation-xml", "mphantom":
		return ""
	case "mfrac":
		return fraction(p[0], p[1])
	case "msup", "mover":
		return scripts(p[0], "", p[1])
	case "msub", "munder":
		return scripts(p[0], p[1], "")
	case "msubsup", "munderover":
		return scripts(p[0], p[1], p[2])
	case "msqrt":
		return root("", strings.Join(parts, ""))
	case "mroot":
		return root(p[1], p[0])
	case "mfenced":
		return cmp.Or(attribute(n, "open"), "(") + strings.Join(parts, ",") + cmp.Or(attribute(n, "close"), ")")
	case "mtable":
		return strings.Join(parts, "; ")
	case "mtr", "mmultiscripts", "mspace":
		return strings.Join(parts, " ") + " "
	}
	return strings.Join(parts, "")
}

// addMath adds an equation, apart from a number before it.
func (l *inline) addMath(text string) {
	l.settle()
	if endsInDigit(string(l.text[max(0, len(l.text)-4):])) {
		l.write(" ")
	}
	l.add(oneLine(text), onLine)
}
