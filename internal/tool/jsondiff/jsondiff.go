// Package jsondiff tells whether two JSON texts mean the same, and where not.
//
// Key order, white space and the spelling of strings and numbers do not count.
// Numbers compare as exact decimals, and -0 differs from 0. Where an object
// repeats a key, the last value counts. Invalid UTF-8 and half a surrogate
// pair differ from the U+FFFD that decoders put in their place.
package jsondiff

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/tool/jsonwalk"
)

// Kind says what happened at a path.
type Kind int

// The kinds of change.
const (
	ChangedValue Kind = iota // another value, or an array of another length
	Lost                     // a key is gone
	Added                    // a key appeared
)

func (k Kind) String() string {
	return [...]string{ChangedValue: "changed", Lost: "lost", Added: "added"}[k]
}

// A Change is one difference in meaning.
type Change struct {
	Path string // such as $.items[].price
	Kind Kind
	// Before and After are the JSON on either side, cut short if long and safe
	// to print. Before is empty for Added, and After for Lost.
	Before, After string
}

// Compare returns the changes from before to after in the order of before,
// or none if the two mean the same. Array elements share a path, and a path
// is reported once for each kind of change. Invalid JSON is an error.
func Compare(before, after []byte) ([]Change, error) {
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
	d := differ{reported: map[site]bool{}}
	d.compare(parse(b), parse(a))
	return d.changes, nil
}

type site struct {
	path string
	kind Kind
}

type differ struct {
	trail    []*node // the values that lead to the one being compared
	reported map[site]bool
	changes  []Change
}

func (d *differ) compare(before, after *node) {
	switch {
	case before.kind != after.kind:
		d.report(ChangedValue, before.text, after.text)
	case before.kind == jsonwalk.Object:
		d.compareObjects(before, after)
	case before.kind == jsonwalk.Array && len(before.children) == len(after.children):
		for i := range before.children {
			d.compareChildren(&before.children[i], &after.children[i])
		}
	case !sameLeaf(before, after):
		d.report(ChangedValue, before.text, after.text)
	}
}

func sameLeaf(a, b *node) bool {
	switch a.kind {
	case jsonwalk.Number:
		return jsonwalk.SameNumber(a.text, b.text)
	case jsonwalk.String:
		return bytes.Equal(jsonwalk.Unquote(a.text), jsonwalk.Unquote(b.text))
	}
	return bytes.Equal(a.text, b.text)
}

func (d *differ) compareObjects(before, after *node) {
	was, is := before.byKey(), after.byKey()
	for i := range before.children {
		if m := &before.children[i]; was[*m.key] == m {
			d.compareChildren(m, is[*m.key])
		}
	}
	for i := range after.children {
		if m := &after.children[i]; was[*m.key] == nil && is[*m.key] == m {
			d.compareChildren(nil, m)
		}
	}
}

// compareChildren compares two elements or members, one of which may be nil.
func (d *differ) compareChildren(before, after *node) {
	switch {
	case before == nil:
		d.trail = append(d.trail, after)
		d.report(Added, nil, after.text)
	case after == nil:
		d.trail = append(d.trail, before)
		d.report(Lost, before.text, nil)
	default:
		d.trail = append(d.trail, before)
		d.compare(before, after)
	}
	d.trail = d.trail[:len(d.trail)-1]
}

func (d *differ) report(kind Kind, before, after []byte) {
	var path strings.Builder
	path.WriteString(jsonwalk.Root)
	for _, n := range d.trail {
		path.WriteString(n.step())
	}
	if at := (site{path.String(), kind}); !d.reported[at] {
		d.reported[at] = true
		d.changes = append(d.changes, Change{at.path, kind, excerpt(before), excerpt(after)})
	}
}

const excerptBytes = 80

// excerpt returns the start of a JSON text on one line, with anything that a
// terminal would act on escaped.
func excerpt(text []byte) string {
	var out strings.Builder
	for len(text) > 0 && out.Len() < excerptBytes {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case r < ' ': // white space between tokens
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
		text = text[size:]
	}
	if len(text) > 0 {
		out.WriteString("…")
	}
	return out.String()
}
