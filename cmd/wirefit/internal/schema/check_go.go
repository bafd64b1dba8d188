package schema

import (
	"bytes"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// A GoCheck reads samples against a model, and finds what its Go type would not give
// back from JSON, MessagePack or Protobuf. It runs no Go code, so the tests compare it with
// the codecs.
type GoCheck struct {
	JSONOnly bool // ignore what only Protobuf loses

	root   *Type
	losses loss.Counter
	fields map[*Field]*fieldStats
	byKey  map[*Struct]map[string]int
	nils   map[*Type]bool // the pointers that were null

	cursor *jsonwalk.Cursor
	in     *fieldStats
	path   []step
	keys   [][]byte   // of the objects being read
	found  []presence // for each field of the structs being read
}

type presence uint8

const (
	isAbsent presence = iota
	isNull
	isSet
)

// A fieldStats records what the samples had for one field.
type fieldStats struct {
	missing, null, empty int
	wrongType            bool // its type does not hold some value
	wrongPresence        bool // it would change one of missing, null and empty into another
}

// emptyForms counts how many of missing, null and empty occur.
func (t *fieldStats) emptyForms() int { return min(t.missing, 1) + min(t.null, 1) + min(t.empty, 1) }

// A step is a key, or else a text such as [].
type step struct {
	key  []byte
	text string
}

// CheckGo starts a check of samples against m's Go type.
func (m *Model) CheckGo() *GoCheck {
	return &GoCheck{root: m.Root, fields: map[*Field]*fieldStats{}, byKey: map[*Struct]map[string]int{}, nils: map[*Type]bool{}}
}

// Add reads one message. The error is that of invalid JSON.
func (c *GoCheck) Add(message []byte) (err error) {
	if c.cursor, err = jsonwalk.New(message); err != nil {
		return err
	}
	if c.in = c.field(nil); c.root.Kind == Record && c.cursor.Kind() == jsonwalk.Null {
		c.lose("null comes back as an object")
	} else {
		c.value(c.root)
	}
	return nil
}

// Losses returns what the Go type loses of the messages so far.
func (c *GoCheck) Losses() []loss.Count { return c.losses.Counts() }

// field returns the statistics of a field, or for nil that of the root.
func (c *GoCheck) field(f *Field) *fieldStats {
	if c.fields[f] == nil {
		c.fields[f] = new(fieldStats)
	}
	return c.fields[f]
}

func (c *GoCheck) lose(reason string) {
	var path strings.Builder
	path.WriteString(jsonwalk.Root)
	for _, step := range c.path {
		if step.text == "" {
			step.text = jsonwalk.KeyStep(string(step.key))
		}
		path.WriteString(step.text)
	}
	_ = c.losses.Add(path.String(), reason) // only a nil Counter returns an error
}

func (c *GoCheck) wrongType(reason string) {
	c.in.wrongType = true
	c.lose(reason)
}

func (c *GoCheck) within(at step, read func()) {
	c.path = append(c.path, at)
	read()
	c.path = c.path[:len(c.path)-1]
}

func (c *GoCheck) value(t *Type) {
	switch kind := c.cursor.Kind(); {
	case t.Kind == Raw, t.Kind == Record && t.Struct.customJSON:
		c.cursor.Value()
	case kind == jsonwalk.Null:
		c.cursor.Value()
		if c.nils[t] = true; !t.canBeNil() || t.NeverNil || t.Kind == Bytes {
			c.wrongType("the type cannot hold null here")
		}
	case t.Kind == Pointer && t.leaf().Kind != Pointer:
		c.value(t.Elem)
	case kind == jsonwalk.Array && (t.Kind == List || t.Kind == Open):
		for range c.cursor.Elements() {
			c.inside(t)
		}
	case kind == jsonwalk.Object && (t.Kind == Map || t.Kind == Open || t.Kind == Record):
		c.object(t)
	default:
		text := c.cursor.Value()
		if kind == jsonwalk.String {
			c.checkText(jsonwalk.Unquote(text))
		}
		if reason := t.cannotHold(kind, text); reason != "" {
			c.wrongType(reason)
		}
	}
}

// inside reads a value of a list or a map. All that an open value holds is reported at
// the open value's own path.
func (c *GoCheck) inside(t *Type) {
	if t.Kind == Open {
		c.value(t)
	} else {
		c.within(step{text: t.step()}, func() { c.value(t.Elem) })
	}
}

func (c *GoCheck) object(t *Type) {
	keys, found := len(c.keys), len(c.found)
	if t.Kind == Record {
		c.found = append(c.found, make([]presence, len(t.Struct.Fields))...)
	}
	for key := range c.cursor.Members() {
		if c.keys = append(c.keys, key); t.Kind == Record {
			c.within(step{key: key}, func() { c.member(t.Struct, key, found) })
			continue
		}
		if c.checkText(key); t.Kind == Map && !t.Key.holdsKey(key) {
			c.wrongType("a key is not of type " + t.Key.Basic.String())
		}
		c.inside(t)
	}
	if t.Kind == Record {
		c.checkPresence(t.Struct, c.found[found:])
	}
	own := c.keys[keys:]
	slices.SortFunc(own, bytes.Compare)
	if len(slices.CompactFunc(own, bytes.Equal)) < len(own) {
		c.lose("a key is repeated, and only one value is kept")
	}
	c.keys, c.found = c.keys[:keys], c.found[:found]
}

// checkPresence checks which fields one object had.
func (c *GoCheck) checkPresence(in *Struct, found []presence) {
	var oneofs []string
	for i, f := range in.Fields {
		switch {
		case found[i] == isAbsent && !f.Hidden:
			if c.field(f).missing++; f.Unset != Missing {
				c.within(step{key: []byte(f.Key)}, func() { c.wrongPresence(f, "a missing key comes back as "+f.goZero()) })
			}
		case found[i] != isSet || f.Oneof == "" || c.JSONOnly:
		case slices.Contains(oneofs, f.Oneof):
			c.lose("Protobuf holds only one member of the oneof " + f.Oneof)
		default:
			oneofs = append(oneofs, f.Oneof)
		}
	}
}

func (c *GoCheck) member(in *Struct, key []byte, found int) {
	if c.byKey[in] == nil {
		c.byKey[in] = map[string]int{}
		for i, f := range in.Fields {
			c.byKey[in][f.Key] = i
		}
	}
	i, known := c.byKey[in][string(key)]
	if !known || in.Fields[i].Hidden {
		c.cursor.Value()
		c.lose("the type has no field for this key")
		return
	}
	f, outer := in.Fields[i], c.in
	if c.found[found+i], c.in = isSet, c.field(f); !f.taggable() {
		c.lose("no Go tag can spell this key")
	}
	if c.cursor.Kind() == jsonwalk.Null && f.Type.Pointee().Kind != Raw {
		c.cursor.Value()
		c.found[found+i] = isNull
		if c.in.null++; f.goZero() != "null" {
			c.wrongPresence(f, "null comes back as "+f.goZero())
		} else if f.Unset != Null {
			c.in.wrongPresence = true
		}
	} else if text := c.cursor.Spanning(func() { c.value(f.Type) }); f.Type.Pointee().isZero(text) {
		c.zero(f, text)
	}
	c.in = outer
}

// zero records a value that Protobuf leaves out unless the field has presence.
func (c *GoCheck) zero(f *Field, text []byte) {
	c.in.empty++
	switch back := f.goZero(); {
	case f.Type.Kind == Pointer, back == "zero":
	case f.OmitEmpty && f.Type.IsMessage(): // omitempty leaves no struct out
	case c.JSONOnly && f.Unset != Missing: // JSON tells empty from nil
	case f.Unset == Zero:
		c.lose(string(text) + " comes back from Protobuf as nil, which JSON writes as null")
	default:
		c.wrongPresence(f, string(text)+" comes back as "+back)
	}
}

func (c *GoCheck) wrongPresence(f *Field, reason string) {
	c.field(f).wrongPresence = true
	c.lose(reason)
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

// ApplyToModel decides from the samples what a Go type does not say: whether a nil list or map
// means null or empty.
func (c *GoCheck) ApplyToModel() {
	for f, seen := range c.fields {
		if f != nil && f.Unset == Null && (f.Type.isCollection() || f.Type.Kind == Bytes) && seen.empty > seen.null {
			f.Unset = Zero
		}
	}
}

// SawNil reports whether a sample had null within f where its list or map cannot hold that.
func (c *GoCheck) SawNil(f *Field) bool {
	return slices.ContainsFunc(f.Type.chain(), func(t *Type) bool { return t.NeverNil && c.nils[t] })
}

// HintAtAssumptions adds a hint wherever samples would let [GoCheck.ApplyToModel] decide.
func (m *Model) HintAtAssumptions() {
	for at := range m.places() {
		if f := at.field; f != nil && f.Type == at.Type && at.isCollection() && f.Unset == Null {
			m.hint(at.path, "Protobuf cannot tell empty from nil, so both are treated as null; with samples, the more common one is kept")
		}
	}
}
