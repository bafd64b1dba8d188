// Package protomap converts between Protobuf and the formats that name their
// fields, by a descriptor and its [marks].
//
// A file marked [marks.Exact] promises that JSON comes back with the same meaning,
// and whatever would not is a loss. For any other file the reading is that of
// protojson: either name of a field, numbers in strings, null for unset.
//
// Fields are written and read in the order in which they come, so keys keep theirs.
// A key that leaves nothing on the wire comes back after the one declared before it, so
// a zero in any other position is written explicitly. That is not possible for null and [].
//
// No tree is built in either direction, since that of a message of tiny values takes
// hundreds of times its size. A message is read straight into a [Writer], and written
// from a packed [Value].
package protomap

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// Options configures a [Mapper]. The zero value is ready to use.
type Options struct {
	// ProtoJSON ignores all marks, and writes the canonical mapping.
	ProtoJSON bool
	// Types finds extensions, and what an Any holds.
	Types *dynamicpb.Types
	// Losses counts what is left out or rounded. If it is nil, the first loss is
	// returned as a [*loss.Error].
	Losses *loss.Counter
}

// A Mapper converts messages of one type, one at a time.
type Mapper struct {
	root        *message
	compiler    *compiler
	pathTracker pathTracker
	decoder     decoder
	parsed      Builder
}

// New returns a Mapper for the type, or the error in its marks.
func New(desc protoreflect.MessageDescriptor, o Options) (*Mapper, error) {
	if o.Types == nil {
		o.Types = dynamicpb.NewTypes(protoregistry.GlobalFiles)
	}
	m := &Mapper{compiler: newCompiler(o)}
	var err error
	m.root, err = m.compiler.message(desc)
	return m, err
}

// For returns a Mapper for another type, with the same options and what is compiled already.
// Only one of the two may run at a time, and neither after an error from For.
func (m *Mapper) For(desc protoreflect.MessageDescriptor) (*Mapper, error) {
	root, err := m.compiler.message(desc)
	return &Mapper{root: root, compiler: m.compiler}, err
}

// Respelled returns a field whose key is not its name, and that key, unless the schema
// says that its JSON has such keys. Both are empty if there is none.
func (m *Mapper) Respelled() (name, key string) {
	for _, message := range slices.Sorted(maps.Keys(m.compiler.messages)) {
		plan := m.compiler.messages[message]
		for _, f := range plan.fields {
			if name := string(f.Name()); !plan.exact && plan.form == asObject && strings.Contains(name, "_") &&
				strings.EqualFold(f.key, strings.ReplaceAll(name, "_", "")) {
				return name, f.key
			}
		}
	}
	return "", ""
}

// Encode appends the message that holds v. Each of a value's losses is counted or
// returned; with Options.Losses, what does not fit is left out and a decimal is rounded.
func (m *Mapper) Encode(dst []byte, v Value) ([]byte, error) {
	e := encoder{pathTracker: m.start(), compiler: m.compiler, out: dst}
	e.message(m.root, v)
	if e.err != nil {
		return dst, e.err
	}
	return e.out, nil
}

// FromJSON is [Mapper.Encode] for JSON text.
func (m *Mapper) FromJSON(dst, text []byte) ([]byte, error) {
	v, err := m.parsed.parseJSON(text)
	if err != nil {
		return dst, err
	}
	return m.Encode(dst, v)
}

// Decode hands a message to w. After an error, w has had only a part of it. NaN and the
// infinities are losses if w is a [*JSONWriter].
func (m *Mapper) Decode(w Writer, wire []byte) error {
	d := &m.decoder
	_, d.toJSON = w.(*JSONWriter)
	d.pathTracker, d.compiler, d.wire, d.out = m.start(), m.compiler, wire, w
	d.message(m.root, []span{{0, uint32(len(wire))}})
	if len(wire) > 1<<20 { // or each large message could leave a long list in another frame
		d.frames = nil
	}
	return d.err
}

// ToJSON appends a message as minified JSON.
func (m *Mapper) ToJSON(dst, wire []byte) ([]byte, error) {
	w := JSONWriter{Out: dst}
	if err := m.Decode(&w, wire); err != nil {
		return dst, err
	}
	return w.Out, nil
}

func (m *Mapper) start() *pathTracker {
	m.pathTracker = pathTracker{losses: m.compiler.Losses, steps: m.pathTracker.steps[:0]}
	return &m.pathTracker
}
