package protomap

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
)

// An encoder writes one message. A method that returns false has reported a loss,
// and has written nothing.
type encoder struct {
	*pathTracker
	*compiler
	out []byte
}

// message writes the fields of a message, without a tag or a length.
func (e *encoder) message(m *message, v Value) bool {
	if !e.enter() {
		return false
	}
	defer e.leave()
	switch m.form {
	case asField:
		return e.wrapper(m, v)
	case asTime:
		return e.time(v, false)
	case asDuration:
		return e.duration(v)
	case asFieldMask:
		return e.fieldMask(v)
	case asAny:
		return e.any(v)
	}
	if v.Kind != Object {
		return e.lose("%v, where the schema has %s", v.Kind, m.desc.Name())
	}
	e.object(m, v, false)
	return true
}

// object skips the key of an Any's type, if the message is held by one.
func (e *encoder) object(m *message, v Value, held bool) {
	var space [32]int
	last, i := space[:0], 0 // for each field, the number of its last member, from 1
	for key := range v.Members() {
		if i++; key.Kind == String {
			if f := e.byKey(m, key.Text); f != nil {
				last = withZeros(last, len(m.fields)) // an extension may be new
				last[f.index] = i
			}
		}
	}
	last = withZeros(last, len(m.fields))
	var oneofs []protoreflect.OneofDescriptor // that have a member
	next := 0                                 // the index after that of the field before
	i = 0
	for key, value := range v.Members() {
		var f *field
		if i++; key.Kind == String {
			f = e.byKey(m, key.Text)
		}
		e.intoKey(key.Text)
		switch {
		case held && key.Text == typeKey:
		case f == nil:
			e.loseAs(loss.Field, "%s has no such key", m.desc.Name())
		case last[f.index] != i:
			e.lose(repeatedKey)
		default:
			inPlace := next <= f.index && !slices.ContainsFunc(last[next:f.index], func(member int) bool { return member > 0 })
			if !e.member(f, value, inPlace || held, &oneofs) && f.Cardinality() == protoreflect.Required {
				last[f.index] = 0
			}
			next = f.index + 1
		}
		e.back()
	}
	for i, f := range m.fields[:len(last)] {
		switch {
		case last[i] > 0:
		case f.Cardinality() == protoreflect.Required:
			e.loseKey(f.key, missingRequired)
		case f.exact && f.unset != marks.Omit:
			e.loseKey(f.key, "a missing key would come back as %s", f.unsetName())
		}
	}
}

func withZeros(s []int, length int) []int {
	for len(s) < length {
		s = append(s, 0)
	}
	return s
}

// member writes the value of a key, and reports whether that took any bytes. A zero
// takes none if it is inPlace, which is where the decoder puts an unset field.
func (e *encoder) member(f *field, v Value, inPlace bool, oneofs *[]protoreflect.OneofDescriptor) bool {
	start := len(e.out)
	ok := e.field(f, v)
	if len(e.out) == start {
		return ok && !inPlace && v.Kind != Null && f.keepsKeyOrder() && e.tagged(f, v)
	}
	if oneof := f.oneof; oneof != nil {
		if slices.Contains(*oneofs, oneof) {
			e.out = e.out[:start]
			return e.lose("a second member of the oneof %s", oneof.Name())
		}
		*oneofs = append(*oneofs, oneof)
	}
	return true
}

const (
	repeatedKey     = "a repeated key, of which the last counts"
	missingRequired = "a required field is missing"
)

// field writes all of a field, or nothing if an unset field already means v.
func (e *encoder) field(f *field, v Value) bool {
	switch {
	case v.Kind == Null && f.unset == marks.Null:
		return true
	case v.Kind == Null && (f.isRepeated() || f.fit(v, 0) == noFit):
		return !f.exact || e.loseAs(loss.Presence, "null would come back as %s", f.unsetName())
	case f.IsList() && v.Kind != Array:
		return e.lose("%v, where the schema has a list", v.Kind)
	case f.IsMap() && v.Kind != Object:
		return e.lose("%v, where the schema has a map", v.Kind)
	case f.isRepeated() && v.Text == "":
	case f.IsList():
		e.list(f, v)
		return true
	case f.IsMap():
		e.entries(f, v)
		return true
	default:
		start := len(e.out)
		if !e.tagged(f, v) {
			return false
		}
		if f.HasPresence() || !isZero(e.out[start+protowire.SizeTag(f.Number()):]) {
			return true
		}
		e.out = e.out[:start]
	}
	return !f.exact || f.unset == marks.Zero || e.loseAs(loss.Presence, "%s would come back as %s", v.AppendJSON(nil), f.unsetName())
}

// isZero reports whether the bytes after a tag are a zero of any wire type.
func isZero(b []byte) bool { return !slices.ContainsFunc(b, func(b byte) bool { return b != 0 }) }

func (e *encoder) list(f *field, list Value) {
	each := func(write func(*field, Value) bool) bool {
		estimate := sizeEstimate{start: len(e.out), total: len(list.Text)}
		for i, rest := 0, list.Text; rest != "" && e.err == nil; i++ {
			var element Value
			element, rest = cutItem(rest)
			e.intoIndex(i)
			write(f, element)
			e.back()
			e.out = estimate.grow(e.out, len(rest))
		}
		return true
	}
	if f.IsPacked() {
		e.delimited(f.Number(), func() bool { return each(e.scalar) })
	} else {
		each(e.tagged)
	}
}

// longOutput is the size from which it is worth estimating the rest of the output.
const longOutput = 1 << 20

// A sizeEstimate estimates the output of a long list or map from its first part. Growing step by
// step would hold two copies of what may be ten times the input.
type sizeEstimate struct {
	start, total int // the length of the output before the items, and the length of the items
	made         bool
}

// grow takes the length of the items that are left.
func (f *sizeEstimate) grow(out []byte, left int) []byte {
	written := len(out) - f.start
	if f.made || written < longOutput {
		return out
	}
	f.made = true
	const margin = 1.05
	return slices.Grow(out, int(margin*float64(written)*float64(left)/float64(f.total-left)))
}

func (e *encoder) entries(f *field, object Value) {
	items := object.Text
	last := newKeyTable(object.count(), func(at int) string {
		key, _ := cutItem(items[at:])
		return f.entryKey(key).Text
	})
	for rest := items; rest != ""; {
		at := len(items) - len(rest)
		key, tail := cutItem(rest)
		_, rest = cutItem(tail)
		last.put(f.entryKey(key).Text, at)
	}
	estimate := sizeEstimate{start: len(e.out), total: len(items)}
	for rest := items; rest != "" && e.err == nil; {
		at := len(items) - len(rest)
		var given, value Value
		given, rest = cutItem(rest)
		value, rest = cutItem(rest)
		key := f.entryKey(given)
		e.intoKey(given.Text)
		if last.repeats && last.get(key.Text) != at {
			e.lose(repeatedKey)
		} else if e.delimited(f.Number(), func() bool { return e.tagged(f.mapKey(), key) && e.tagged(f.mapValue(), value) }) &&
			f.exact && key.Text != given.Text {
			e.loseAs(loss.Spelling, "a key would come back as a plain integer")
		}
		e.back()
		if key.Kind == String && given.Kind != String { // reported at the map, so that a million keys are counted together
			e.lose("a key that is %v would come back as a string", given.Kind)
		}
		e.out = estimate.grow(e.out, len(rest))
	}
}

// entryKey returns a key as the map holds it, where 1 and 1.0 are the same.
func (f *field) entryKey(key Value) Value {
	if f.mapKey().Kind() == protoreflect.StringKind {
		return Value{Kind: String, Text: key.Text}
	}
	if key.Kind == String {
		key = unquoted(key)
	}
	if key.Kind == Number {
		if digits, ok := jsonwalk.Integer(key.Text); ok {
			key.Text = digits
		}
	}
	return key
}

// tagged writes one value of a field, even a zero.
func (e *encoder) tagged(f *field, v Value) bool {
	if f.Kind() == protoreflect.MessageKind {
		return e.delimited(f.Number(), func() bool { return e.nested(f, v) })
	}
	start := len(e.out)
	e.out = protowire.AppendTag(e.out, f.Number(), f.wireType())
	switch {
	case f.message == nil && e.scalar(f, v):
	case f.message != nil && e.nested(f, v):
		e.out = protowire.AppendTag(e.out, f.Number(), protowire.EndGroupType)
	default:
		e.out = e.out[:start]
		return false
	}
	return true
}

// nested writes a message as the value of a field, applying the field's marks.
func (e *encoder) nested(f *field, v Value) bool {
	switch {
	case f.marks.Has(marks.Nanos):
		return e.nanos(v)
	case f.message.form == asTime:
		return e.time(v, f.exact)
	}
	return e.message(f.message, v)
}

// delimited writes a tag, and then a length for what body writes.
func (e *encoder) delimited(n protowire.Number, body func() bool) bool {
	start := len(e.out)
	e.out = append(protowire.AppendTag(e.out, n, protowire.BytesType), 0)
	from := len(e.out)
	if !body() {
		e.out = e.out[:start]
		return false
	}
	e.putLength(from)
	return true
}

// putLength writes the length of the output since from, in place of the byte before.
func (e *encoder) putLength(from int) {
	var space [10]byte
	e.out = slices.Replace(e.out, from-1, from, protowire.AppendVarint(space[:0], uint64(len(e.out)-from))...)
}

// wrapper writes v into the field of m that suits it best.
func (e *encoder) wrapper(m *message, v Value) bool {
	if v.Kind == Null && m.null != nil {
		return e.field(m.null, boolean(true))
	}
	switch f, fit := m.choose(v, 0); {
	case f == nil:
		return true
	case fit == noFit && (v.Kind == Null || m.fields[0].ContainingOneof() != nil && len(m.fields) > 1):
		return e.lose("%v, where the schema has %s", v.Kind, m.desc.Name())
	default:
		return e.field(f, v)
	}
}
