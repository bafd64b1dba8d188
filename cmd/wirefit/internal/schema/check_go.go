package schema

import (
	"bytes"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// A Survey reads samples against a blueprint, and finds what its Go type would not give
// back from JSON, MessagePack or Protobuf. It runs no Go code, so the tests compare it with
// the codecs.
type Survey struct {
	root   *Type
	losses loss.Ledger
	fields map[*Field]*tally
	byKey  map[*Struct]map[string]int
	nils   map[*Type]bool // the pointers that were null

	c     *jsonwalk.Cursor
	in    *tally
	path  []step
	keys  [][]byte   // of the objects being read
	found []presence // for each field of the structs being read
}

type presence uint8

const (
	isAbsent presence = iota
	isNull
	isSet
)

// A tally is what the samples had for one field.
type tally struct {
	missing, null, empty int
	misfit               bool // its type does not hold some value
	misread              bool // it would change one of missing, null and empty into another
}

// blanks counts how many of missing, null and empty occur.
func (t *tally) blanks() int { return min(t.missing, 1) + min(t.null, 1) + min(t.empty, 1) }

// A step is a key, or else a text such as [].
type step struct {
	key  []byte
	text string
}

// Survey starts one.
func (b *Blueprint) Survey() *Survey {
	return &Survey{root: b.Root, fields: map[*Field]*tally{}, byKey: map[*Struct]map[string]int{}, nils: map[*Type]bool{}}
}

// Add reads one message. The error is that of invalid JSON.
func (s *Survey) Add(message []byte) (err error) {
	if s.c, err = jsonwalk.New(message); err != nil {
		return err
	}
	if s.in = s.field(nil); s.root.Kind == Record && s.c.Kind() == jsonwalk.Null {
		s.lose("null comes back as an object")
	} else {
		s.value(s.root)
	}
	return nil
}

// Losses returns what the Go type loses of the messages so far.
func (s *Survey) Losses() []loss.Count { return s.losses.Counts() }

// field returns the tally of a field, or for nil that of the root.
func (s *Survey) field(f *Field) *tally {
	if s.fields[f] == nil {
		s.fields[f] = new(tally)
	}
	return s.fields[f]
}

func (s *Survey) lose(reason string) {
	var path strings.Builder
	path.WriteString(jsonwalk.Root)
	for _, step := range s.path {
		if step.text == "" {
			step.text = jsonwalk.KeyStep(string(step.key))
		}
		path.WriteString(step.text)
	}
	_ = s.losses.Add(path.String(), reason) // only a nil Ledger refuses
}

func (s *Survey) misfit(reason string) {
	s.in.misfit = true
	s.lose(reason)
}

func (s *Survey) within(at step, read func()) {
	s.path = append(s.path, at)
	read()
	s.path = s.path[:len(s.path)-1]
}

func (s *Survey) value(t *Type) {
	switch kind := s.c.Kind(); {
	case t.Kind == Raw, t.Kind == Record && t.Struct.special:
		s.c.Value()
	case kind == jsonwalk.Null:
		s.c.Value()
		if s.nils[t] = true; !t.canBeNil() || t.NeverNil || t.Kind == Bytes {
			s.misfit("the type cannot hold null here")
		}
	case t.Kind == Pointer && t.leaf().Kind != Pointer:
		s.value(t.Elem)
	case kind == jsonwalk.Array && (t.Kind == List || t.Kind == Open):
		for range s.c.Elements() {
			s.inside(t)
		}
	case kind == jsonwalk.Object && (t.Kind == Map || t.Kind == Open || t.Kind == Record):
		s.object(t)
	default:
		text := s.c.Value()
		if kind == jsonwalk.String {
			s.checkText(jsonwalk.Unquote(text))
		}
		if reason := t.refuses(kind, text); reason != "" {
			s.misfit(reason)
		}
	}
}

// inside reads a value of a list or a map. All that an open value holds is reported at
// the open value's own path.
func (s *Survey) inside(t *Type) {
	if t.Kind == Open {
		s.value(t)
	} else {
		s.within(step{text: t.step()}, func() { s.value(t.Elem) })
	}
}

func (s *Survey) object(t *Type) {
	keys, found := len(s.keys), len(s.found)
	if t.Kind == Record {
		s.found = append(s.found, make([]presence, len(t.Struct.Fields))...)
	}
	for key := range s.c.Members() {
		if s.keys = append(s.keys, key); t.Kind == Record {
			s.within(step{key: key}, func() { s.member(t.Struct, key, found) })
			continue
		}
		if s.checkText(key); t.Kind == Map && !t.Key.holdsKey(key) {
			s.misfit("a key is no " + t.Key.Basic)
		}
		s.inside(t)
	}
	if t.Kind == Record {
		s.review(t.Struct, s.found[found:])
	}
	own := s.keys[keys:]
	slices.SortFunc(own, bytes.Compare)
	if len(slices.CompactFunc(own, bytes.Equal)) < len(own) {
		s.lose("a key is repeated, and only one value is kept")
	}
	s.keys, s.found = s.keys[:keys], s.found[:found]
}

// review looks at which fields one object had.
func (s *Survey) review(in *Struct, found []presence) {
	var oneofs []string
	for i, f := range in.Fields {
		switch {
		case found[i] == isAbsent && !f.Hidden:
			if s.field(f).missing++; f.Unset != Missing {
				s.within(step{key: []byte(f.Key)}, func() { s.misread(f, "a missing key comes back as "+f.goZero()) })
			}
		case found[i] != isSet || f.Oneof == "":
		case slices.Contains(oneofs, f.Oneof):
			s.lose("Protobuf holds only one member of the oneof " + f.Oneof)
		default:
			oneofs = append(oneofs, f.Oneof)
		}
	}
}

func (s *Survey) member(in *Struct, key []byte, found int) {
	if s.byKey[in] == nil {
		s.byKey[in] = map[string]int{}
		for i, f := range in.Fields {
			s.byKey[in][f.Key] = i
		}
	}
	i, known := s.byKey[in][string(key)]
	if !known || in.Fields[i].Hidden {
		s.c.Value()
		s.lose("the type has no field for this key")
		return
	}
	f, outer := in.Fields[i], s.in
	if s.found[found+i], s.in = isSet, s.field(f); !f.taggable() {
		s.lose("no Go tag can spell this key")
	}
	if s.c.Kind() == jsonwalk.Null && f.Type.Pointee().Kind != Raw {
		s.c.Value()
		s.found[found+i] = isNull
		if s.in.null++; f.goZero() != "null" {
			s.misread(f, "null comes back as "+f.goZero())
		} else if f.Unset != Null {
			s.in.misread = true
		}
	} else if text := s.c.Spanning(func() { s.value(f.Type) }); f.Type.Pointee().isZero(text) {
		s.zero(f, text)
	}
	s.in = outer
}

// zero takes note of a value that Protobuf leaves out unless the field has presence.
func (s *Survey) zero(f *Field, text []byte) {
	s.in.empty++
	switch back := f.goZero(); {
	case f.Type.Kind == Pointer, back == "zero":
	case f.OmitEmpty && f.Type.IsMessage(): // omitempty leaves no struct out
	case f.Unset == Zero:
		s.lose(string(text) + " comes back from Protobuf as nil, which JSON writes as null")
	default:
		s.misread(f, string(text)+" comes back as "+back)
	}
}

func (s *Survey) misread(f *Field, reason string) {
	s.field(f).misread = true
	s.lose(reason)
}

// goZero says what Go writes in JSON for a field that is unset.
func (f *Field) goZero() string {
	switch {
	case f.Unset == Missing:
		return "missing"
	case f.Type.canBeNil():
		return "null"
	}
	return "zero"
}

// Fit settles by the samples what a Go type leaves open: whether a nil list or map stands
// for null or for an empty one, and whether a pointer within either is ever nil.
func (s *Survey) Fit() {
	for f, seen := range s.fields {
		if f == nil {
			continue
		}
		if f.Unset == Null && (f.Type.isCollection() || f.Type.Kind == Bytes) && seen.empty > seen.null {
			f.Unset = Zero
		}
		for _, t := range f.Type.chain() {
			t.NeverNil = t.NeverNil && (f.Pinned || !s.nils[t])
		}
	}
}

// HintAtGuesses says where a Go type leaves open what [Survey.Fit] would settle.
func (b *Blueprint) HintAtGuesses() {
	for at := range b.places() {
		if f := at.field; f != nil && f.Type == at.Type && at.isCollection() && f.Unset == Null {
			b.hint(at.path, "Protobuf cannot tell empty from nil, which is taken for null; with samples, the commoner one is kept")
		}
	}
}
