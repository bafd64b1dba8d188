package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// Follow makes b the successor of old, so that what was written under old keeps its
// meaning. Fields are matched by their keys, from the root down, and keep their numbers
// and names. It returns what has changed for those who have such messages.
//
// If b was inferred from samples, seen is the survey of old on the same samples, and a
// field also keeps its old type wherever that holds them all. Otherwise seen is nil.
func (b *Blueprint) Follow(old *Blueprint, seen *Survey) ([]Note, error) {
	s := &successor{seen: seen, pairs: map[[2]*Struct]*Struct{}, first: map[*Struct]*Struct{}, enums: map[*Enum]bool{}}
	root, earlier := b.Root, old.names()
	if seen != nil && !seen.field(nil).misfit {
		root = adopt(old.Root, root)
	}
	if !sameWire(root, old.Root, 0) {
		return nil, fmt.Errorf("the message as a whole was %s and is now %s, so no number can be kept", old.Root.describe(), root.describe())
	}
	if root.Kind == Pointer && !old.Root.canBeNil() {
		s.say(jsonwalk.Root, "an empty message meant %s and now means %s, in old messages too", Zero, Null)
	}
	b.Root = s.follow(root, old.Root, jsonwalk.Root)
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		s.queue[0]()
	}
	s.share(b)
	b.Name, b.Package, b.header, b.options = old.Name, old.Package, old.header, old.options
	b.wrappers, b.earlier = old.wrappers, earlier
	return s.changes, s.err
}

// A successor makes a struct for each pair of a new and an old one that stand in one
// place. So types that are now shared in another way cannot mix their numbers.
type successor struct {
	seen    *Survey
	pairs   map[[2]*Struct]*Struct
	first   map[*Struct]*Struct // the first made of each struct, new or old
	enums   map[*Enum]bool      // the old ones whose names are taken
	queue   []func()
	changes []Note
	err     error
}

// share gives a field that no sample filled the successor of its old struct. A new field
// gets the successor that its shape has elsewhere, unless that has kept old types, which
// were not tried on this field's values.
func (s *successor) share(b *Blueprint) {
	heirs := map[*Struct]*Struct{}
	for pair, next := range s.pairs {
		is, was := pair[0], pair[1]
		if s.first[was] == next {
			heirs[was] = next
		}
		if s.first[is] == next && next.covers(is, map[[2]*Struct]bool{}) {
			heirs[is] = next
		}
	}
	for at := range b.places() {
		at.Struct = cmp.Or(heirs[at.Struct], at.Struct)
	}
}

func (s *successor) say(path, format string, args ...any) {
	s.changes = append(s.changes, Note{path, fmt.Sprintf(format, args...)})
}

// withLeaf returns a copy of t that ends in another type. It requires that t has an end.
func (t *Type) withLeaf(leaf Type) *Type {
	if t.Elem == nil {
		return &leaf
	}
	changed := *t
	changed.Elem = t.Elem.withLeaf(leaf)
	return &changed
}

// adopt returns the old type, but with the new struct in it if both have one.
func adopt(old, now *Type) *Type {
	if was, is := old.leaf().Struct, now.leaf().Struct; was != nil && is != nil && was.foreign == nil && !was.special {
		return old.withLeaf(*now.leaf())
	}
	return old
}

// follow returns now, with its struct made the successor of old's.
func (s *successor) follow(now, old *Type, path string) *Type {
	s.followEnum(now.leaf().Enum, old.leaf().Enum, path)
	is, was := now.leaf().Struct, old.leaf().Struct
	if is == nil || was == nil || is == was || now.steps() != old.steps() {
		return now
	}
	pair := [2]*Struct{is, was}
	if s.pairs[pair] == nil {
		next := &Struct{Declaration: Declaration{GoName: is.GoName}}
		if s.first[was] == nil && was.foreign == nil {
			s.first[was], next.Declaration = next, Declaration{Name: was.Name, Doc: was.Doc}
			if messageName(is.GoName) == was.Name {
				next.GoName = is.GoName
			}
		}
		s.pairs[pair], s.first[is] = next, cmp.Or(s.first[is], next)
		s.queue = append(s.queue, func() { s.fill(next, is, was, path+now.steps()) })
	}
	return now.withLeaf(Type{Kind: Record, Struct: s.pairs[pair]})
}

func (s *successor) fill(next, is, was *Struct, path string) {
	next.reserved = reservations{slices.Clone(was.reserved.numbers), slices.Clone(was.reserved.names)}
	rest := slices.Clone(is.Fields)
	var unnumbered []*Field
	for _, old := range was.Fields {
		at := path + jsonwalk.KeyStep(old.Key)
		i := slices.IndexFunc(rest, func(f *Field) bool { return f.Key == old.Key })
		if i < 0 {
			i = slices.IndexFunc(rest, func(f *Field) bool { return f.Pinned && f.Number == old.Number && was.field(f.Key) == nil })
		}
		if i < 0 {
			next.reserved.add(old.Number, old.Name)
			s.say(at, "gone; number %d and the name %s are reserved", old.Number, old.Name)
			continue
		}
		f, kept := s.field(rest[i], old, at)
		if !kept {
			next.reserved.add(old.Number, "")
			unnumbered = append(unnumbered, f)
		}
		next.Fields, rest = append(next.Fields, f), slices.Delete(rest, i, i+1)
	}
	for _, f := range rest {
		added := *f
		next.Fields, unnumbered = append(next.Fields, &added), append(unnumbered, &added)
	}
	s.number(next, was, unnumbered, path)
}

// field returns the successor of old, and whether it has kept the number.
func (s *successor) field(now, old *Field, path string) (f *Field, kept bool) {
	f = new(*now)
	f.Name, f.Doc = old.Name, cmp.Or(f.Doc, old.Doc)
	if s.seen != nil {
		s.keepType(f, old, path)
	}
	if !sameWire(f.Type, old.Type, 0) {
		s.say(path, "was %s and is now %s, which cannot read the old bytes; number %d is reserved", old.Type.describe(), f.Type.describe(), old.Number)
		f.Type = s.follow(f.Type, old.Type, path)
		return f, false
	}
	if f.Pinned && f.Number != old.Number {
		s.err = cmp.Or(s.err, fmt.Errorf("%s has number %d in its Go tag, and had %d", path, f.Number, old.Number))
	}
	if f.Key != old.Key {
		s.say(path, "now has the key %q, which matters to JSON and MessagePack but not to Protobuf", f.Key)
	}
	if was, is := old.Type.describe(), f.Type.describe(); was != is && old.Type.leaf().Kind < Pointer {
		s.say(path, "was %s and is now %s, which reads the old bytes; old readers may not hold the new values", was, is)
	}
	if f.Unset != old.Unset {
		s.say(path, "an unset field meant %s and now means %s, in old messages too", old.Unset, f.Unset)
	}
	f.Number, f.Type = old.Number, s.follow(f.Type, old.Type, path)
	return f, true
}

// keepType gives f as much of the old type as holds the samples.
func (s *successor) keepType(f, old *Field, path string) {
	seen, inferred := s.seen.field(old), f.Type
	was, is := old.Type.leaf(), inferred.leaf()
	switch {
	case seen.misfit && was.Encoding == "zigzag" && is.Basic == "int64":
		f.Type = inferred.withLeaf(Type{Kind: Scalar, Basic: is.Basic, Encoding: was.Encoding})
	case seen.misfit, seen.misread && inferred.Kind == Raw && old.Type.Kind == Open: // only text tells null from missing
	case !seen.misread:
		f.Type, f.Unset = adopt(old.Type, inferred), old.Unset
	default:
		f.Type = adopt(old.Type.Pointee(), inferred)
		holdsNull := f.Type.Kind == Open || f.Type.Kind == Raw
		if old.Type.Kind == Pointer || !holdsNull && (seen.blanks() > 1 || f.Unset != Zero && !f.Type.canBeNil()) {
			f.Type = PointerTo(f.Type)
		}
	}
	if f.Unpacked = old.Unpacked && f.Type.Kind == List && f.Type.Elem.wireName() != "bytes"; f.Type.Kind == Pointer {
		f.Oneof = old.Oneof
	}
	switch unseen := strings.HasPrefix(old.Remark, NeverSeen); {
	case f.Type.leaf().Kind != was.Kind:
	case unseen && is.Kind != Open && is.Kind != Raw:
		s.say(path, "stays open, though the samples now show %s; for that type, put its number under reserved", inferred.describe())
	case was.Kind != is.Kind, f.Remark == "" && !unseen:
		f.Remark = old.Remark
	}
}

// NeverSeen starts the remark on a field whose type no sample showed.
const NeverSeen = "never seen with a value"
