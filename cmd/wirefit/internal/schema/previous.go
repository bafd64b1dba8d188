package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// UpgradeFrom makes m the next version of old, so that what was written under old keeps its
// meaning. Fields are matched by their keys, from the root down, and keep their numbers
// and names. It returns what has changed for those who have such messages.
//
// If m was inferred from samples, seen is the check of old against the same samples, and a
// field also keeps its old type wherever that holds them all. Otherwise seen is nil.
func (m *Model) UpgradeFrom(old *Model, seen *GoCheck) ([]Note, error) {
	u := &upgrade{seen: seen, pairs: map[[2]*Struct]*Struct{}, first: map[*Struct]*Struct{}, enums: map[*Enum]bool{}}
	root, earlierNames := m.Root, old.names()
	if seen != nil && !seen.field(nil).wrongType {
		root = keepOldType(old.Root, root)
	}
	if !sameWire(root, old.Root, 0) {
		return nil, fmt.Errorf("the message as a whole was %s and is now %s, so no number can be kept", old.Root.describe(), root.describe())
	}
	if root.Kind == Pointer && !old.Root.canBeNil() {
		u.note(jsonwalk.Root, "an empty message meant %s and now means %s, in old messages too", Zero, Null)
	}
	m.Root = u.upgradeType(root, old.Root, jsonwalk.Root)
	for ; len(u.queue) > 0; u.queue = u.queue[1:] {
		u.queue[0]()
	}
	u.share(m)
	m.Name, m.Package, m.header, m.options = old.Name, old.Package, old.header, old.options
	m.wrappers, m.earlierNames = old.wrappers, earlierNames
	return u.changes, u.err
}

// An upgrade makes one struct for each pair of a new and an old struct that occur at the
// same path. That keeps their numbers apart even if types are shared differently than before.
type upgrade struct {
	seen    *GoCheck
	pairs   map[[2]*Struct]*Struct
	first   map[*Struct]*Struct // the first made of each struct, new or old
	enums   map[*Enum]bool      // the old ones whose names are taken
	queue   []func()
	changes []Note
	err     error
}

// share gives a field that no sample filled the next version of its old struct. A new field
// gets the struct that its shape has elsewhere, unless that has kept old types, which were
// not checked against this field's values.
func (u *upgrade) share(m *Model) {
	replacements := map[*Struct]*Struct{}
	for pair, next := range u.pairs {
		is, was := pair[0], pair[1]
		if u.first[was] == next {
			replacements[was] = next
		}
		if u.first[is] == next && next.covers(is, map[[2]*Struct]bool{}) {
			replacements[is] = next
		}
	}
	for at := range m.places() {
		at.Struct = cmp.Or(replacements[at.Struct], at.Struct)
	}
}

func (u *upgrade) note(path, format string, args ...any) {
	u.changes = append(u.changes, Note{path, fmt.Sprintf(format, args...)})
}

// withLeaf returns a copy of t that ends in another type. It requires that t does not hold itself.
func (t *Type) withLeaf(leaf Type) *Type {
	if t.Elem == nil {
		return &leaf
	}
	changed := *t
	changed.Elem = t.Elem.withLeaf(leaf)
	return &changed
}

// keepOldType returns the old type, but with the new struct in it if both have one.
func keepOldType(old, now *Type) *Type {
	if was, is := old.leaf().Struct, now.leaf().Struct; was != nil && is != nil && was.imported == nil && !was.customJSON {
		return old.withLeaf(*now.leaf())
	}
	return old
}

// upgradeType returns now, with its struct replaced by the next version of old's.
func (u *upgrade) upgradeType(now, old *Type, path string) *Type {
	u.upgradeEnum(now.leaf().Enum, old.leaf().Enum, path)
	is, was := now.leaf().Struct, old.leaf().Struct
	if is == nil || was == nil || is == was || now.steps() != old.steps() {
		return now
	}
	pair := [2]*Struct{is, was}
	if u.pairs[pair] == nil {
		next := &Struct{Declaration: Declaration{GoName: is.GoName}}
		if u.first[was] == nil && was.imported == nil {
			u.first[was], next.Declaration = next, Declaration{Name: was.Name, Doc: was.Doc}
			if messageName(is.GoName) == was.Name {
				next.GoName = is.GoName
			}
		}
		u.pairs[pair], u.first[is] = next, cmp.Or(u.first[is], next)
		u.queue = append(u.queue, func() { u.fill(next, is, was, path+now.steps()) })
	}
	return now.withLeaf(Type{Kind: Record, Struct: u.pairs[pair]})
}

func (u *upgrade) fill(next, is, was *Struct, path string) {
	next.reserved = protoprint.Reserved{Numbers: slices.Clone(was.reserved.Numbers), Names: slices.Clone(was.reserved.Names)}
	rest := slices.Clone(is.Fields)
	var unnumbered []*Field
	for _, old := range was.Fields {
		at := path + jsonwalk.KeyStep(old.Key)
		i := slices.IndexFunc(rest, func(f *Field) bool { return f.Key == old.Key })
		if i < 0 {
			i = slices.IndexFunc(rest, func(f *Field) bool { return f.Pinned && f.Number == old.Number && was.field(f.Key) == nil })
		}
		if i < 0 {
			reserve(&next.reserved, old.Number, old.Name)
			u.note(at, "gone; number %d and the name %s are reserved", old.Number, old.Name)
			continue
		}
		f, kept := u.field(rest[i], old, at)
		if !kept {
			reserve(&next.reserved, old.Number, "")
			unnumbered = append(unnumbered, f)
		}
		next.Fields, rest = append(next.Fields, f), slices.Delete(rest, i, i+1)
	}
	for _, f := range rest {
		added := *f
		next.Fields, unnumbered = append(next.Fields, &added), append(unnumbered, &added)
	}
	u.number(next, was, unnumbered, path)
}

// field returns the next version of old, and whether it has kept the number.
func (u *upgrade) field(now, old *Field, path string) (f *Field, kept bool) {
	f = new(*now)
	f.Name, f.Doc = old.Name, cmp.Or(f.Doc, old.Doc)
	if u.seen != nil {
		u.keepType(f, old, path)
	}
	if !sameWire(f.Type, old.Type, 0) {
		u.note(path, "was %s and is now %s, which cannot read the old bytes; number %d is reserved", old.Type.describe(), f.Type.describe(), old.Number)
		f.Type = u.upgradeType(f.Type, old.Type, path)
		return f, false
	}
	if f.Pinned && f.Number != old.Number {
		u.err = cmp.Or(u.err, fmt.Errorf("%s has number %d in its Go tag, and had %d", path, f.Number, old.Number))
	}
	if f.Key != old.Key {
		u.note(path, "now has the key %q, which matters to JSON and MessagePack but not to Protobuf", f.Key)
	}
	if was, is := old.Type.describe(), f.Type.describe(); was != is && old.Type.leaf().Kind < Pointer {
		u.note(path, "was %s and is now %s, which reads the old bytes; old readers may not hold the new values", was, is)
	}
	if f.Unset != old.Unset {
		u.note(path, "an unset field meant %s and now means %s, in old messages too", old.Unset, f.Unset)
	}
	f.Number, f.Type = old.Number, u.upgradeType(f.Type, old.Type, path)
	return f, true
}

// keepType gives f as much of the old type as holds the samples.
func (u *upgrade) keepType(f, old *Field, path string) {
	seen, inferred := u.seen.field(old), f.Type
	was, is := old.Type.leaf(), inferred.leaf()
	switch {
	case seen.wrongType && was.Encoding == prototag.Zigzag && is.Basic == reflect.Int64:
		f.Type = inferred.withLeaf(Type{Kind: Scalar, Basic: is.Basic, Encoding: was.Encoding})
	case seen.wrongType, seen.wrongPresence && inferred.Kind == Raw && old.Type.Kind == Open: // only text tells null from missing
	case !seen.wrongPresence:
		f.Type, f.Unset = keepOldType(old.Type, inferred), old.Unset
	default:
		f.Type = keepOldType(old.Type.Pointee(), inferred)
		holdsNull := f.Type.Kind == Open || f.Type.Kind == Raw
		if old.Type.Kind == Pointer || !holdsNull && (seen.emptyForms() > 1 || f.Unset != Zero && !f.Type.canBeNil()) {
			f.Type = PointerTo(f.Type)
		}
	}
	if f.Unpacked = old.Unpacked && f.Type.IsPackable(); f.Type.Kind == Pointer {
		f.Oneof = old.Oneof
	}
	switch unseen := strings.HasPrefix(old.Remark, NeverSeen); {
	case f.Type.leaf().Kind != was.Kind:
	case unseen && is.Kind != Open && is.Kind != Raw:
		u.note(path, "stays open, though the samples now show %s; for that type, put its number under reserved", inferred.describe())
	case was.Kind != is.Kind, f.Remark == "" && !unseen:
		f.Remark = old.Remark
	}
}

// NeverSeen starts the remark on a field whose type no sample showed.
const NeverSeen = "never seen with a value"
