package proto

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protokind"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A message says what a Go type means in Protobuf. It comes from tags or from a
// descriptor, and the tables of both directions and the printed schema come
// from it.
type message struct {
	class   class
	simple  bool     // a struct without required fields
	writers []writer // last field first
	readers readers

	puts  []simd.Put // the writers, for the kernel
	whole bool       // the kernel takes all of them, also in the messages within

	typ    *mem.Type
	name   string   // empty for an unnamed struct
	fields []*field // in the order in which they are written
	proxy  *message // what a time, duration or number is on the wire

	descriptor  protoreflect.MessageDescriptor // of a generated message
	layout      *protomodel.Message            // likewise, unless it is foreign
	unknown     *uintptr                       // the offset of the bytes that keep unknown fields
	mayRequire  bool                           // it has, or may have, required fields
	selfCoded   bool                           // it is foreign, and a selfCoder
	hiddenState typeinfo.HiddenState           // of a plain struct

	watched []*watch         // the fields whose absence the decoder must detect
	rule    *conversion.Rule // of a converted root, whose proxy is the wire type or what that points to
}

// A class says how a message is laid out in memory.
type class uint8

const (
	structClass     class = iota // its fields are at their offsets
	watchingClass                // likewise, and some are watched
	collectionClass              // likewise, and it is one slice or map, for which nil and empty differ
	timeClass
	durationClass
	numberClass
	convertedClass
	foreignClass // only protobuf-go knows its layout
)

// A field is one numbered field of a message.
type field struct {
	name   string
	number protowire.Number
	offset uintptr
	holder *mem.Type // the Go type at the offset
	label  protomodel.Label
	value  value // of each element, in a list or map

	key      value // of a map
	packed   bool
	required bool
	flag     mem.Bit   // says that a flagged value is present
	inBitmap bool      // the message has a whole word from the flag on
	list     *mem.Type // the slice, if the holder of a repeated field points to that
	oneof    *oneof
	variant  variant // of a boxed value

	// With a rule, the label, the holder and the values are those of the wire type.
	rule *conversion.Rule
}

// Plain structs have the labels of generated ones. An sql.NullString is flagged.
const (
	implicit, optional, flagged = protomodel.Implicit, protomodel.Optional, protomodel.Flagged
	boxed, repeated, mapped     = protomodel.Boxed, protomodel.Repeated, protomodel.Mapped
)

// A value is a single scalar or message.
type value struct {
	kind      protoreflect.Kind
	typ       *mem.Type
	message   *message
	pointer   bool // it is behind one
	nilIsZero bool // and a nil in a list or map is written as an empty message
	utf8      bool
	byText    bool // it is a string by its methods

	// With a rule, the kind and the message are those of the wire type.
	rule *conversion.Rule
}

type oneof struct {
	name    string
	rank    int // among those of its message
	members []*field

	conversions conversion.Set // of what an open value holds
}

// A variant is a type that an interface may hold.
type variant struct {
	word   mem.TypeID // the interface's first word while it does
	box    *mem.Type  // what the second word points to; nil if that is the value
	unread bool       // it is written under the number of another variant
}

func (v value) wireType() protowire.Type { return protokind.WireType(v.kind) }

func (v value) packable() bool { return v.message == nil && v.wireType() != protowire.BytesType }

// element returns the type of what a list or map holds for the value.
func (v value) element() *mem.Type {
	if v.pointer {
		return mem.TypeOf(reflect.PointerTo(v.typ.Reflect))
	}
	return v.typ
}

// sortFields puts the fields in protobuf-go's order: by number, and oneofs last.
func (m *message) sortFields() {
	rank := func(f *field) int {
		if f.oneof == nil {
			return -1
		}
		return f.oneof.rank
	}
	slices.SortStableFunc(m.fields, func(a, b *field) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.number, b.number))
	})
}

// walk visits m and each message within it once, parents first.
func (m *message) walk(seen map[*message]bool, visit func(*message)) {
	if m == nil || seen[m] {
		return
	}
	seen[m] = true
	visit(m)
	for _, f := range m.fields {
		f.value.message.walk(seen, visit)
	}
	m.proxy.walk(seen, visit)
}

// A root is the plan for the argument of a call.
type root struct {
	message    *message
	target     *mem.Type // what the argument is or points to
	pointer    bool      // the argument points to the message
	indirect   bool      // or to a pointer to it
	mustCopy   bool      // it is passed by value, and protobuf-go or a method may write to it
	mayRequire bool      // true of some message within it
	footprint  typeinfo.Footprint
	err        error
	density    mem.Density

	hint       marshal.Hint
	handedOver bool // Marshal returns what protobuf-go or gogo's method does
	holdsBytes bool // a message within it may refer to a caller's bytes; known only if the hint is used
}

// plans holds the messages of one Codec.
type plans struct {
	roots     typeinfo.Cache[root]
	byType    map[reflect.Type]*message // guarded by roots.Compile
	checkUTF8 bool

	omitUnknown bool // unknown fields are not written
	conversions conversion.Set
}

// root requires that v is not nil.
func (ps *plans) root(v any) *root { return ps.roots.Root(v, ps.compile) }

func (ps *plans) compile(t reflect.Type) *root {
	b := builder{known: ps.byType, added: map[builtKey]*message{}, conversions: ps.conversions}
	r := &root{pointer: t.Kind() == reflect.Pointer}
	if r.pointer {
		t = t.Elem()
	}
	r.target = mem.TypeOf(t)
	if r.indirect = r.pointer && t.Kind() == reflect.Pointer && b.isMessage(t.Elem()); r.indirect {
		t = t.Elem()
	}
	r.mustCopy = !r.pointer && typeinfo.Holds(t, func(t reflect.Type) bool { return isGenerated(t) || isText(t) })
	r.footprint = typeinfo.NewFootprint(t, hidden, func(t reflect.Type) bool { return isProxied(t) || isGenerated(t) || isText(t) || ps.conversions.Has(t) })
	if r.message, r.err = b.root(t); r.err != nil {
		return r
	}
	if ps.byType == nil {
		ps.byType = map[reflect.Type]*message{}
	}
	for key, m := range b.added {
		m.compileWriters(ps.checkUTF8, ps.omitUnknown)
		m.compileReaders(ps.checkUTF8)
		if key.options == (options{}) {
			ps.byType[key.t] = m
		}
	}
	addPuts(slices.Collect(maps.Values(b.added)))
	r.planDirect(ps.omitUnknown)
	r.message.walk(map[*message]bool{}, func(m *message) { r.mayRequire = r.mayRequire || m.mayRequire })
	return r
}

// An op is what the hot loops do for a value: its Protobuf kind and its Go
// type, taken together.
type op uint8

const (
	opVarint64 op = iota
	opInt32
	opUint32
	opZigzag64
	opZigzag32
	opBool
	opFixed64
	opFixed32
	opNarrow // an integer whose Go type is smaller than its kind
	opText   // a string that must be UTF-8
	opString
	opBytes
	opByteArray
	opMessage
	opGroup
	opMethodText

	// These apply to whole fields.
	opList
	opPacked
	opMap
	opOneof
	opNull // the flag of a collection
	opUnknown
	opExtensions  // only when encoding
	opHiddenState // likewise
	opHeldText    // a string of the opaque API, only when decoding
	opTextMap     // a map[string]string, only when decoding

	opConverted // a value with a rule; when encoding, a field with one too
	opWatched   // only when decoding
)

var opsByKind = map[protoreflect.Kind]struct {
	op   op
	size uintptr
}{
	protoreflect.Int64Kind: {opVarint64, 8}, protoreflect.Uint64Kind: {opVarint64, 8},
	protoreflect.Int32Kind: {opInt32, 4}, protoreflect.EnumKind: {opInt32, 4},
	protoreflect.Uint32Kind: {opUint32, 4}, protoreflect.BoolKind: {opBool, 1},
	protoreflect.Sint64Kind: {opZigzag64, 8}, protoreflect.Sint32Kind: {opZigzag32, 4},
	protoreflect.DoubleKind: {opFixed64, 8}, protoreflect.FloatKind: {opFixed32, 4},
	protoreflect.Fixed64Kind: {opFixed64, 8}, protoreflect.Fixed32Kind: {opFixed32, 4},
	protoreflect.Sfixed64Kind: {opFixed64, 8}, protoreflect.Sfixed32Kind: {opFixed32, 4},
}

func (v value) op(checkUTF8 bool) op {
	if v.rule != nil {
		return opConverted
	}
	switch v.kind {
	case protoreflect.StringKind:
		if v.byText {
			return opMethodText
		}
		if v.utf8 && checkUTF8 {
			return opText
		}
		return opString
	case protoreflect.BytesKind:
		if v.typ.Reflect.Kind() == reflect.Array {
			return opByteArray
		}
		return opBytes
	case protoreflect.MessageKind:
		return opMessage
	case protoreflect.GroupKind:
		return opGroup
	}
	if scalar := opsByKind[v.kind]; scalar.size == v.typ.Size {
		return scalar.op
	}
	return opNarrow
}
