package schema

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/wirefit/wirefit/internal/tool/jsonwalk"
)

// Past these a value stays raw text: compilers and code generators slow to a
// crawl on types that are deeper or more numerous.
const (
	maxTypeDepth = 32
	maxRecords   = 1000
)

type kind uint8

const (
	openKind kind = iota // any JSON whose numbers fit float64
	rawKind              // any JSON, kept as text
	boolKind
	intKind
	uintKind
	floatKind
	decimalKind // a number kept as text
	stringKind
	timeKind
	listKind
	mapKind
	recordKind
)

// A shape is the type of one position, in no particular language.
type shape struct {
	kind     kind
	nullable bool
	empty    bool   // "", [] or {} occurs
	unseen   bool   // no value ever showed the type
	elem     *shape // of a list or a map
	record   *record
}

// A record is an object with known keys. Several shapes may share one.
type record struct {
	path    string   // of its first use
	uses    []string // a noun for each use
	parent  *record
	members []*member
	byKey   map[string]*member
}

type member struct {
	*shape
	key      string
	optional bool
}

// A resolver turns observations into shapes.
type resolver struct {
	schema  *Schema
	records map[*object]*record
	parent  *record
}

func (r *resolver) shape(v *value, path, noun string, depth int) *shape {
	s := &shape{nullable: v.has(sawNull), empty: v.has(sawEmpty)}
	o := v.object()
	switch seen := v.traits & kinds; {
	case seen == 0:
		s.unseen = true
		r.hint(path, "no value but null was seen, so the type is open")
	case v.has(sawOverflow), v.has(sawArray|sawObject) && r.records[o] == nil && (depth >= maxTypeDepth || o != nil && len(r.records) >= maxRecords):
		s.kind = rawKind
		r.hint(path, "too deep or too varied for a type, so it is kept as raw JSON")
	case bits.OnesCount16(uint16(seen)) > 1:
		if v.has(sawInexact) {
			s.kind = rawKind
		}
	case seen == sawBool:
		s.kind = boolKind
	case seen == sawNumber:
		s.kind = numberKind(v.traits)
	case seen == sawString && !v.has(sawNonTime):
		s.kind = timeKind
	case seen == sawString:
		s.kind = stringKind
		if n := len(v.distinct); !v.has(sawFreeText) && n > 1 && v.strings >= 10*n {
			r.hint(path, fmt.Sprintf("could be an enum of %q", slices.Sorted(slices.Values(v.distinct))))
		}
	case seen == sawArray:
		s.kind, s.elem = listKind, r.shape(v.elem, path+jsonwalk.Element, singular(noun), depth+1)
	case o.form == asMap:
		s.kind, s.elem = mapKind, r.shape(o.entry, path+jsonwalk.AnyKey, singular(noun), depth+1)
	case len(o.fields) == 0 && o.form == undecided:
		s.kind, s.elem = mapKind, r.shape(new(value), path+jsonwalk.AnyKey, noun, depth+1)
	default:
		s.kind, s.record = recordKind, r.record(o, path, depth)
		s.record.uses = append(s.record.uses, noun)
	}
	return s
}

func numberKind(t traits) kind {
	switch {
	case t.has(sawFraction) && !t.has(sawInexact):
		return floatKind
	case t.has(sawFraction | sawPastUint64), t.has(sawPastInt64) && t.has(sawNegative):
		return decimalKind
	case t.has(sawPastInt64):
		return uintKind
	}
	return intKind
}

func (r *resolver) record(o *object, path string, depth int) *record {
	if known := r.records[o]; known != nil {
		return known
	}
	rec := &record{path: path, parent: r.parent, byKey: map[string]*member{}}
	r.records[o], r.parent = rec, rec
	r.schema.records = append(r.schema.records, rec)
	for _, f := range o.fields {
		if spellable(f.key) {
			m := &member{r.shape(&f.value, path+jsonwalk.KeyStep(f.key), f.key, depth+1), f.key, f.count < o.count}
			if m.kind == openKind && m.nullable && m.optional {
				m.kind = rawKind // raw text tells null from missing
			}
			rec.members, rec.byKey[f.key] = append(rec.members, m), m
		}
	}
	r.parent = rec.parent
	return rec
}

func (r *resolver) hint(path, text string) {
	r.schema.Hints = append(r.schema.Hints, Hint{path, text})
}
