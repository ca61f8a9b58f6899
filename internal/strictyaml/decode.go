package strictyaml

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/relata/relata/internal/text/names"
)

// wantKeys does not show the text, because it may be a mistyped secret.
const wantKeys = `expected lines of "key: value" here, with a plain colon and a space after each key`

// Decode fills what target points to with the library's strict decoder. Where that refuses a value whose meaning is
// plain, such as "90 s", or one item for a list, the value is respelt and decoded again.
func (n Node) Decode(target any) error {
	for !n.Empty() {
		// Parse has checked that keys are unique, in linear time.
		err := n.node.Load(target, yaml.WithKnownFields(), yaml.WithUniqueKeys(false))
		if err == nil {
			break
		}
		refusals, ok := errors.AsType[*yaml.LoadErrors](err)
		if !ok {
			return n.Errorf("this cannot be read; remove any !! tags in it")
		}
		places := map[int]*place{}
		(&place{Node: n, key: "the value"}).index(places)
		for _, refusal := range refusals.Errors {
			p := places[refusal.Mark.Column]
			if p.isKey {
				return p.Errorf("unknown key %q%s", p.Text(), advise(p.parent.known(target), p.Text()))
			}
			// The message ends with the type that the library wanted.
			if err := p.respell(refusal.Message[strings.LastIndex(refusal.Message, " into ")+len(" into "):]); err != nil {
				return err
			}
		}
	}
	return nil
}

// place is a node and the way to it.
type place struct {
	Node
	parent *place
	key    string
	isKey  bool
}

func (p *place) index(places map[int]*place) {
	places[p.node.Column] = p
	for _, entry := range p.Entries() {
		places[entry.Key.node.Column] = &place{Node: entry.Key, parent: p, isKey: true}
		(&place{Node: entry.Value, parent: p, key: entry.Key.Text()}).index(places)
	}
	if p.IsList() {
		for _, item := range p.Items() {
			(&place{Node: item, parent: p, key: p.key}).index(places)
		}
	}
}

// respell rewrites a value so that it decodes as the wanted Go type, or says what to write instead.
func (p *place) respell(wanted string) error {
	text, tag, advice := p.Text(), "", ""
	var ok bool
	switch wanted {
	case "string":
	case "bool":
		text, tag, advice = truths[strings.ToLower(text)], "!!bool", "true or false"
		ok = text != ""
	case "int":
		number, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
		text, tag, ok, advice = strconv.Itoa(number), "!!int", err == nil, "a whole number in plain digits"
	case "float64":
		number, err := strconv.ParseFloat(text, 64)
		text, tag, advice = strconv.FormatFloat(number, 'e', -1, 64), "!!float", "a plain number such as 0.5"
		ok = err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	case "time.Duration":
		duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		text, tag, ok, advice = duration.String(), "!!str", err == nil, "a time with its unit, such as 90s or 5m"
	default:
		if !strings.HasPrefix(wanted, "[]") {
			return p.Errorf(wantKeys)
		}
		_, err := p.List(p.key)
		item := *p.node
		*p.node = yaml.Node{Kind: yaml.SequenceNode, Line: item.Line, Content: []*yaml.Node{&item}}
		return err
	}
	switch {
	case p.IsList() || p.IsMapping():
		return p.Errorf("%s takes one value, not a list or keys; quote text that has brackets or a colon", p.key)
	case !ok:
		return p.Errorf("%s must be %s, not %q", p.key, advice, p.Text())
	}
	p.node.Value, p.node.Tag = text, tag
	return nil
}

var truths = map[string]string{
	"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false", "off": "false",
}

// known returns this place in the target written out as YAML, which has every key that a file may have.
func (p *place) known(target any) Node {
	if p.parent == nil {
		var written yaml.Node
		_ = written.Encode(target) // what cannot be written gives no advice
		return Node{&written}
	}
	above := p.parent.known(target)
	if above.IsList() && len(above.Items()) > 0 {
		return above.Items()[0]
	}
	for _, entry := range above.Entries() {
		if entry.Key.Text() == p.key {
			return entry.Value
		}
	}
	return Node{}
}

// advise says what to write instead of an unknown key.
func advise(known Node, key string) string {
	var keys []string
	for _, entry := range known.Entries() {
		keys = append(keys, entry.Key.Text())
		for _, inner := range entry.Value.Entries() {
			if inner.Key.Text() == key {
				return "; indent it under " + entry.Key.Text() + ":"
			}
		}
	}
	return cmp.Or(names.Suggest(key, keys), "; the keys here are "+strings.Join(keys, ", "))
}
