package blueprint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/tool/jsonwalk"
)

// Follow makes b the successor of old, so that what was written under old keeps its
// meaning. Fields are matched by their keys, from the root down, and keep their numbers
// and names. It returns what has changed for those who have such messages.
//
// If b was inferred from samples, seen is the survey of old on the same samples, and a
// field also keeps its old type wherever that holds them all. Otherwise seen is nil.
func (b *Blueprint) Follow(old *Blueprint, seen *Survey) ([]Note, error) {
	s := &successor{seen: seen, pairs: map[[2]*Struct]*Struct{}, first: map[*Struct]*Struct{}, heirs: map[*Struct]bool{}}
	root := b.Root
	if seen != nil && !seen.field(nil).misfit {
		root = adopt(old.Root, root)
	}
	if !sameWire(root, old.Root, 0) {
		return nil, fmt.Errorf("the message as a whole was %s and is now %s, so no number can be kept", old.Root.describe(), root.describe())
	}
	b.Root = s.follow(root, old.Root, jsonwalk.Root)
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		s.queue[0]()
	}
	// A new field shares the type that its shape has elsewhere.
	for at := range b.places() {
		if heir := s.first[at.Struct]; heir != nil {
			at.Struct = heir
		}
	}
	b.Name, b.Package, b.options, b.wrappers = old.Name, old.Package, old.options, old.wrappers
	return s.changes, s.err
}

// A successor makes a struct for each pair of a new and an old one that stand in one
// place. So types that are now shared in another way cannot mix their numbers.
type successor struct {
	seen    *Survey
	pairs   map[[2]*Struct]*Struct
	first   map[*Struct]*Struct // the first made of each new struct
	heirs   map[*Struct]bool    // the old structs whose names are taken
	queue   []func()
	changes []Note
	err     error
}

func (s *successor) say(path, format string, args ...any) {
	s.changes = append(s.changes, Note{path, fmt.Sprintf(format, args...)})
}

// withLeaf returns a copy of t that ends in another struct. It requires that t ends in one.
func (t *Type) withLeaf(leaf *Struct) *Type {
	changed := *t
	if t.Elem == nil {
		changed.Struct = leaf
	} else {
		changed.Elem = t.Elem.withLeaf(leaf)
	}
	return &changed
}

// adopt returns the old type, but with the new struct in it if both have one.
func adopt(old, now *Type) *Type {
	if was, is := old.leaf().Struct, now.leaf().Struct; was != nil && is != nil && was.foreign == nil && !was.special {
		return old.withLeaf(is)
	}
	return old
}

// follow returns now, with its struct made the successor of old's.
func (s *successor) follow(now, old *Type, path string) *Type {
	is, was := now.leaf().Struct, old.leaf().Struct
	if is == nil || was == nil || was.foreign != nil && is == was {
		return now
	}
	pair := [2]*Struct{is, was}
	if s.pairs[pair] == nil {
		next := &Struct{Declaration: Declaration{GoName: cmp.Or(is.GoName, is.goName())}, special: is.special}
		if !s.heirs[was] && was.foreign == nil {
			s.heirs[was], next.Declaration = true, Declaration{Name: was.Name, Doc: was.Doc}
			if messageName(is.GoName) == was.Name {
				next.GoName = is.GoName
			}
		}
		s.pairs[pair], s.first[is] = next, cmp.Or(s.first[is], next)
		for _, t := range now.chain() {
			path += t.step()
		}
		s.queue = append(s.queue, func() { s.fill(next, is, was, path) })
	}
	return now.withLeaf(s.pairs[pair])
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

func (s *Struct) field(key string) *Field {
	if i := slices.IndexFunc(s.Fields, func(f *Field) bool { return f.Key == key }); i >= 0 {
		return s.Fields[i]
	}
	return nil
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
	if was, is := old.Type.describe(), f.Type.describe(); was != is {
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
	switch {
	case seen.misfit:
		return
	case !seen.misread:
		f.Type, f.Unset, f.Oneof = adopt(old.Type, inferred), old.Unset, old.Oneof
	case inferred.Kind == Raw && old.Type.Kind == Open:
		f.Type, f.Unset = old.Type, old.Unset // a loss, but of nothing more than null
	default:
		f.Type = adopt(old.Type.Pointee(), inferred)
		if f.Type.Kind != Open && (seen.blanks() > 1 || f.Unset != Zero && !f.Type.canBeNil() || old.Type.Kind == Pointer) {
			f.Type = PointerTo(f.Type)
		}
		if seen.null == 0 && seen.missing == 0 && f.Type.Kind == Pointer {
			f.Unset = old.Unset
		}
	}
	f.Unpacked = old.Unpacked && f.Type.Kind == List
	was, is := old.Type.leaf(), inferred.leaf()
	if was.Kind != is.Kind || f.Remark == "" && !strings.HasPrefix(old.Remark, NeverSeen) {
		f.Remark = old.Remark
	}
	if strings.HasPrefix(old.Remark, NeverSeen) && is.Kind != Open && is.Kind != Raw {
		f.Remark = ""
		s.say(path, "stays open, though the samples now show %s; for that type, put its number under reserved", inferred.describe())
	}
}

// NeverSeen starts the remark on a field whose type no sample showed.
const NeverSeen = "never seen with a value"

// number gives fields the numbers that follow all that were ever used.
func (s *successor) number(next, was *Struct, fields []*Field, path string) {
	number, taken := 0, map[int]bool{}
	for _, f := range was.Fields {
		number, taken[f.Number] = max(number, f.Number), true
	}
	for _, f := range fields {
		if at := path + jsonwalk.KeyStep(f.Key); f.Pinned && (taken[f.Number] || next.reserved.end(f.Number) > 0) {
			s.err = cmp.Or(s.err, fmt.Errorf("%s has number %d in its Go tag, which old messages use for something else", at, f.Number))
		}
		taken[f.Number] = taken[f.Number] || f.Pinned
	}
	for _, f := range fields {
		if !f.Pinned {
			number = next.reserved.free(number+1, taken)
			f.Number, taken[number] = number, true
		}
		if f.Number > int(protowire.MaxValidNumber) {
			s.err = cmp.Or(s.err, fmt.Errorf("%s has no field number left", path))
		}
		s.say(path+jsonwalk.KeyStep(f.Key), "gets the new number %d", f.Number)
	}
}

func (r *reservations) add(number int, name string) {
	if r.numbers = append(r.numbers, [2]int{number, number}); name != "" {
		r.names = append(r.names, name)
	}
}

// end returns the last number of the range that holds n, or 0.
func (r *reservations) end(n int) int {
	for _, span := range append([][2]int{{int(protowire.FirstReservedNumber), int(protowire.LastReservedNumber)}}, r.numbers...) {
		if span[0] <= n && n <= span[1] {
			return span[1]
		}
	}
	return 0
}

// free returns the first number from n on that is neither reserved nor taken.
func (r *reservations) free(n int, taken map[int]bool) int {
	for taken[n] || r.end(n) > 0 {
		n = max(n, r.end(n)) + 1
	}
	return n
}
