// Package jsondiff tells how two JSON texts differ, in meaning or only in text.
//
// Key order and the spelling of strings and numbers are no part of the meaning,
// and white space never counts. Numbers compare as exact decimals, and -0 differs
// from 0. Where an object repeats a key, the last value counts. Invalid UTF-8 and
// half a surrogate pair differ from the U+FFFD that decoders put in their place.
package jsondiff

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// Kind says what happened at a path.
type Kind int

// The kinds of change, most serious first.
const (
	Value    Kind = iota // another value, or an array of another length
	Presence             // a key was added or removed, or null was swapped with [], {} or ""
	Spelling             // other text for the same string, key or number
	Order                // of the keys of an object
)

func (k Kind) String() string {
	return [...]string{Value: "value", Presence: "presence", Spelling: "spelling", Order: "order"}[k]
}

// A Change is one difference.
type Change struct {
	Path string // such as $.items[].price
	Kind Kind
	// Before and After are the JSON on either side, cut short if long and safe to
	// print. Either is empty for a key that is absent. For Order they list the keys,
	// from the first that moved.
	Before, After string
}

// Compare returns every change of Value and Presence from before to after, in the
// order of before, or none if the two mean the same. Array elements share a path,
// so a path may come many times. Invalid JSON is an error.
func Compare(before, after []byte) ([]Change, error) {
	return new(differ).run(before, after)
}

// CompareText is [Compare], and also reports Spelling and Order.
func CompareText(before, after []byte) ([]Change, error) {
	return (&differ{textual: true}).run(before, after)
}

type differ struct {
	textual bool
	changes []Change
}

func (d *differ) run(before, after []byte) ([]Change, error) {
	b, err := jsonwalk.New(before)
	if err != nil {
		return nil, fmt.Errorf("the original is not JSON: %w", err)
	}
	if bytes.Equal(before, after) {
		return nil, nil
	}
	a, err := jsonwalk.New(after)
	if err != nil {
		return nil, fmt.Errorf("the result is not JSON: %w", err)
	}
	d.compare(&place{path: jsonwalk.Root}, parse(b), parse(a))
	return d.changes, nil
}

// A place is a path that is spelled out only when a change needs it, and then once.
type place struct {
	parent *place
	member *node // nil for the elements of an array
	path   string
}

func (p *place) String() string {
	switch {
	case p.path != "":
	case p.member == nil:
		p.path = p.parent.String() + jsonwalk.Element
	default:
		p.path = p.parent.String() + jsonwalk.KeyStep(p.member.key)
	}
	return p.path
}

func (d *differ) compare(at *place, before, after *node) {
	switch {
	case before.kind == jsonwalk.Null && after.isEmpty(), after.kind == jsonwalk.Null && before.isEmpty():
		d.report(at, Presence, before.text, after.text)
	case before.kind != after.kind:
		d.report(at, Value, before.text, after.text)
	case before.kind == jsonwalk.Object:
		d.compareObjects(at, before, after)
	case before.kind == jsonwalk.Array && len(before.children) == len(after.children):
		elements := &place{parent: at}
		for i := range before.children {
			d.compare(elements, &before.children[i], &after.children[i])
		}
	case bytes.Equal(before.text, after.text):
	case !sameMeaning(before, after):
		d.report(at, Value, before.text, after.text)
	case d.textual:
		d.report(at, Spelling, before.text, after.text)
	}
}

// sameMeaning reports whether two texts of one kind spell the same scalar.
func sameMeaning(a, b *node) bool {
	if a.kind == jsonwalk.Number {
		return jsonwalk.SameNumber(a.text, b.text)
	}
	return a.kind == jsonwalk.String && bytes.Equal(jsonwalk.Unquote(a.text), jsonwalk.Unquote(b.text))
}

func (d *differ) compareObjects(at *place, before, after *node) {
	old, was := before.members()
	current, is := after.members()
	for _, m := range old {
		member, other := &place{parent: at, member: m}, is[m.key]
		if other == nil {
			d.report(member, Presence, m.text, nil)
			continue
		}
		if d.textual && !bytes.Equal(m.keyText, other.keyText) {
			d.report(member, Spelling, m.keyText, other.keyText)
		}
		d.compare(member, m, other)
	}
	for _, m := range current {
		if was[m.key] == nil {
			d.report(&place{parent: at, member: m}, Presence, nil, m.text)
		}
	}
	if d.textual {
		d.compareOrder(at, sharedWith(is, old), sharedWith(was, current))
	}
}

// sharedWith deletes the members whose keys the other object lacks.
func sharedWith(other map[string]*node, members []*node) []*node {
	return slices.DeleteFunc(members, func(m *node) bool { return other[m.key] == nil })
}

// compareOrder compares two lists of members with the same keys.
func (d *differ) compareOrder(at *place, before, after []*node) {
	for i := range before {
		if before[i].key != after[i].key {
			d.changes = append(d.changes, Change{at.String(), Order, keyExcerpt(before[i:]), keyExcerpt(after[i:])})
			return
		}
	}
}

func (d *differ) report(at *place, kind Kind, before, after []byte) {
	d.changes = append(d.changes, Change{at.String(), kind, excerpt(before), excerpt(after)})
}
