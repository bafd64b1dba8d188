package infer

import (
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// Past these a value stays raw text: compilers and code generators become
// very slow on types that are deeper or more numerous.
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
	seen     traits // the kinds of JSON value that occur
	digits   bool   // some number has more than float64 holds
	elem     *shape // of a list or a map
	record   *record
}

// unseen reports whether no value ever showed the type.
func (s *shape) unseen() bool { return s.seen == 0 }

// isRaw reports whether values are kept as their text.
func (s *shape) isRaw() bool { return s.kind == rawKind || s.kind == decimalKind }

// A record is an object with known keys. Several shapes may share one.
type record struct{ members []*member }

type member struct {
	*shape
	key      string
	written  int // how often it had a value other than null
	optional bool
}

// A resolver turns observations into shapes.
type resolver struct {
	records map[*object]*record
	hints   []schema.Note
}

// manyRecords is more types than a message usually has by design.
const manyRecords = 50

func (r *resolver) root(v *value) *shape {
	s := r.shape(v, jsonwalk.Root, 0)
	if len(r.records) > manyRecords {
		r.hints = slices.Insert(r.hints, 0, schema.Note{Path: jsonwalk.Root, Text: fmt.Sprintf(
			"%d types were made; where an object's keys are data and not field names, --map PATH makes it a map", len(r.records))})
	}
	return s
}

func (r *resolver) shape(v *value, path string, depth int) *shape {
	s := &shape{nullable: v.has(sawNull), empty: v.has(sawEmpty), seen: v.traits & kinds, digits: v.has(sawInexact) && !v.has(sawOverflow)}
	o := v.object()
	switch seen := s.seen; {
	case seen == 0: // the field gets a comment that says so
	case v.has(sawOverflow), v.has(sawArray|sawObject) && r.records[o] == nil && (depth >= maxTypeDepth || o != nil && len(r.records) >= maxRecords):
		s.kind = rawKind
		r.hint(path, "too deep or too varied for a type, so it is kept as raw JSON")
	case v.mixed():
		if v.has(sawInexact) {
			s.kind = rawKind
		}
	case seen == sawBool:
		s.kind = boolKind
	case seen == sawNumber:
		s.kind = numberKind(v.traits)
	case seen == sawString && !v.has(sawNonTime):
		s.kind = timeKind
	case seen == sawString && !v.has(sawUndated):
		s.kind = stringKind
		r.hint(path, "times stay strings, since MessagePack and Protobuf would change an offset or a digit")
	case seen == sawString:
		s.kind = stringKind
		if n := len(v.distinct); !v.has(sawFreeText) && n > 1 && v.strings >= 10*n {
			r.hint(path, fmt.Sprintf("could be an enum of %q", slices.Sorted(slices.Values(v.distinct))))
		}
	case seen == sawArray:
		s.kind, s.elem = listKind, r.shape(v.elem, path+jsonwalk.Element, depth+1)
	case o.form == asMap:
		s.kind, s.elem = mapKind, r.shape(o.entry, path+jsonwalk.AnyKey, depth+1)
	case len(o.fields) == 0 && o.form == undecided:
		s.kind, s.elem = mapKind, r.shape(new(value), path+jsonwalk.AnyKey, depth+1)
	default:
		s.kind, s.record = recordKind, r.record(o, path, depth)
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
	rec := new(record)
	r.records[o] = rec
	for _, f := range o.fields {
		if naming.FitsProto(f.key) {
			m := &member{r.shape(&f.value, path+jsonwalk.KeyStep(f.key), depth+1), f.key, f.count - f.nulls, f.count < o.count}
			if m.kind == openKind && m.nullable && m.optional {
				m.kind = rawKind // raw text tells null from missing
			}
			rec.members = append(rec.members, m)
		}
	}
	return rec
}

func (r *resolver) hint(path, text string) {
	r.hints = append(r.hints, schema.Note{Path: path, Text: text})
}
