package proto

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A builder makes the messages for one root. They are added to the codec only if
// all of them can be made.
type builder struct {
	known map[reflect.Type]*message
	added map[builtKey]*message

	conversions conversion.Set
}

// options are the parts of a tag that apply to the values within a field.
type options = prototag.Options

// A wrapper depends on the tag of the field that it is in. A struct does not.
type builtKey struct {
	t       reflect.Type
	options options
}

// message returns the message for any type. While a recursive type is built,
// the messages that contain it are not yet complete.
func (b *builder) message(t reflect.Type, o options) (*message, error) {
	if isMessage(t) {
		o = options{}
	}
	if m := cmp.Or(b.added[builtKey{t, o}], b.knownMessage(t, o)); m != nil {
		return m, nil
	}
	m := &message{typ: mem.TypeOf(t), name: t.Name()}
	b.added[builtKey{t, o}] = m
	var err error
	switch {
	case isProxied(t):
		err = b.proxied(m, t)
	case isOpen(t):
		err = b.openValue(m)
	case !isMessage(t):
		err = b.wrapper(m, t, o)
	case isGenerated(t):
		b.generated(m, t)
	default:
		err = b.plain(m, t)
	}
	m.sortFields()
	if _, named := errors.AsType[*UnsupportedTypeError](err); err != nil && !named {
		err = &UnsupportedTypeError{Format: format, Type: t, Reason: err.Error()}
	}
	return m, err
}

func (b *builder) knownMessage(t reflect.Type, o options) *message {
	if o != (options{}) {
		return nil
	}
	return b.known[t]
}

// isMessage reports whether t is a message without a wrapper.
func isMessage(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !isSQLNull(t) && !isText(t) || isProxied(t) || isOpen(t)
}

func (b *builder) plain(m *message, t reflect.Type) error {
	if err := b.addFields(m, t, 0); err != nil {
		return err
	}
	if len(m.fields) == 0 && m.unknown == nil && hasOnlyUnexported(t) {
		return errOnlyUnexported
	}
	m.hiddenState = typeinfo.HiddenStateOf(t, b.use)
	m.sortFields()
	var oneofs []*oneof
	for _, f := range m.fields {
		if f.oneof != nil && !slices.Contains(oneofs, f.oneof) {
			f.oneof.rank, oneofs = len(oneofs), append(oneofs, f.oneof)
		}
	}
	return nil
}

// hasOnlyUnexported reports whether a struct has state, and all of it in unexported fields.
func hasOnlyUnexported(t reflect.Type) bool {
	hasState := false
	for sf := range t.Fields() {
		if sf.IsExported() {
			return false
		}
		hasState = hasState || sf.Type.Size() > 0 && !hidden(sf)
	}
	return hasState
}

func hidden(sf reflect.StructField) bool { return prototag.Hidden(sf.Tag) }

// addFields adds the fields of t, which is at an offset within the message.
func (b *builder) addFields(m *message, t reflect.Type, offset uintptr) error {
	for sf := range t.Fields() {
		_, tagged := sf.Tag.Lookup("protobuf")
		sf.Offset += offset
		var err error
		switch {
		case hidden(sf):
		case b.inlines(sf):
			err = b.addFields(m, sf.Type, sf.Offset)
		case b.isField(sf):
			err = b.addField(m, sf)
		case tagged:
			err = errors.New("it has a tag but is not exported")
		}
		if err != nil {
			return withField(err, t, sf)
		}
	}
	return nil
}

// inlines reports whether the fields of an embedded field that is not hidden are promoted.
func (b *builder) inlines(sf reflect.StructField) bool {
	_, tagged := sf.Tag.Lookup("protobuf")
	return sf.Anonymous && !tagged && !b.conversions.Embeds(sf) && promotesFields(sf.Type)
}

// isField reports whether a field that is neither hidden nor inlined needs a number.
func (b *builder) isField(sf reflect.StructField) bool {
	_, tagged := sf.Tag.Lookup("protobuf")
	return sf.IsExported() || sf.Anonymous && (tagged || sf.Type.Kind() == reflect.Pointer || b.conversions.Embeds(sf))
}

func promotesFields(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !isSQLNull(t) && !isGenerated(t) && !hasOnlyUnexported(t)
}

// withField names the innermost field in an error.
func withField(err error, owner reflect.Type, sf reflect.StructField) error {
	unsupported, ok := errors.AsType[*UnsupportedTypeError](err)
	if !ok {
		unsupported = &UnsupportedTypeError{Format: format, Reason: err.Error()}
	}
	if unsupported.Field == "" {
		unsupported.Type, unsupported.Field = sf.Type, sf.Name
		if owner.Name() != "" {
			unsupported.Field = owner.String() + "." + sf.Name
		}
	}
	return unsupported
}

func (b *builder) addField(m *message, sf reflect.StructField) error {
	tag, err := prototag.Parse(sf.Tag)
	if err != nil {
		return err
	}
	if tag.Unknown {
		if m.unknown != nil || sf.Type.Kind() != reflect.Slice || !typeinfo.IsBytes(sf.Type) {
			return errors.New("unknown fields need one field of type []byte")
		}
		m.unknown = &sf.Offset
		return nil
	}
	if i := slices.IndexFunc(m.fields, func(f *field) bool { return f.number == tag.Number }); i >= 0 {
		return fmt.Errorf("number %d is also that of %s", tag.Number, m.fields[i].name)
	}
	f, err := b.field(sf.Type, tag.Options)
	if err != nil {
		return err
	}
	f.name, f.number = cmp.Or(tag.Name, sf.Name), tag.Number
	f.offset, f.flag.Offset = sf.Offset, sf.Offset+f.flag.Offset
	f.packed = f.packed && !tag.Unpacked
	if f.label == implicit && f.holder.Reflect.Kind() == reflect.Slice && (tag.Presence || tag.Oneof != "") {
		f.label = optional
	}
	if tag.Oneof != "" {
		if f.label != optional || f.rule != nil {
			return errors.New("a member of a oneof must be a pointer")
		}
		m.joinOneof(f, tag.Oneof)
	}
	m.fields = append(m.fields, f)
	if f.label == mapped {
		return nil
	}
	return tag.CheckWire(f.value.kind)
}

func (m *message) joinOneof(f *field, name string) {
	f.oneof = &oneof{name: name}
	for _, other := range m.fields {
		if other.oneof != nil && other.oneof.name == name {
			f.oneof = other.oneof
		}
	}
	f.oneof.members = append(f.oneof.members, f)
}
