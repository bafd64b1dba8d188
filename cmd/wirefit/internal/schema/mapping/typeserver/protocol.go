// Package typeserver is the program that runs the library on a user's type. Package mapping
// builds it with that type, and sends it requests.
//
// It is compiled as a part of the library's module, so it may import only the library, its
// internal packages and protobuf-go.
package typeserver

import (
	"encoding/gob"
	"reflect"
	"time"

	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// Marker precedes the first response. The user's init functions may print before it.
const Marker = "wirefit: the type is ready\n"

// A Format is one of the library's codecs.
type Format uint8

// The formats.
const (
	Proto Format = iota
	JSON
	Msgpack
	formats
)

// An Op is a kind of request.
type Op uint8

// The kinds of request, with the fields of [Request] that they take and those of [Response]
// that they set.
const (
	ListTypes Op = iota // → Types
	Schema              // Package, Constants, WrapperDoc → Text, Message, Files
	Write               // Type, To, Value → Data
	Read                // Type, From, Data → Value
	Convert             // From, To, Data → Data, Differs, Back, Losses
)

// A Request asks the library one thing.
type Request struct {
	Op       Op
	Type     int // an index into the Types, of which the root is the first
	From, To Format
	Data     []byte
	Value    any

	Package    string
	Constants  map[int][]protoprint.EnumValue // by the index of the type
	WrapperDoc string
}

// A Response is the library's answer.
type Response struct {
	Err   string // the library's error, or a panic of the user's code
	Types []Type
	Data  []byte
	Value any

	Text    string // the .proto file of a type that has none of its own
	Message string // the full name of a generated root, if it has a descriptor
	Files   []byte // a FileDescriptorSet, for all generated messages

	// Differs says that Back is not the record as it came. From plain JSON, Back is what the
	// converted record gives back, and from Protobuf what the type has kept of it.
	Differs bool
	Back    []byte
	Losses  []Loss // those that Back does not show
}

// A Loss is a place at which a converted record differs from the original.
type Loss struct {
	Path    []string // keys, [Element] and [AnyKey]
	Spelled string   // the path as the library's errors have it, in place of Path
	Kind    LossKind
}

// The steps of a path that are not keys.
const (
	Element = "[]"
	AnyKey  = "*"
)

// A LossKind says what happened to a value.
type LossKind uint8

// The kinds of loss.
const (
	Changed    LossKind = iota
	Emptied             // nil and empty are swapped
	Unknown             // the type has no field for it
	Unreadable          // the type cannot read what it wrote
	Rounded             // a float32 has fewer digits
)

// A Type is a Go type as the codecs see it. Other types are given by their indexes.
type Type struct {
	Name      string // as reflection spells it
	Kind      reflect.Kind
	Class     Class
	Len       int // of an array
	Bits      int // of a number
	Key, Elem int // where the Kind has them; Elem is also what a [Null] holds
	Fields    []Field

	Methods [formats]bool // the formats that call its methods
	OwnJSON bool          // JSON calls other methods than those for text
	Samples []string      // values of an [Opaque] type that it takes and gives back
}

// IsOpaque also holds for a generated message whose fields are unexported.
func (t *Type) IsOpaque() bool { return t.Class == Opaque || t.Class == Generated && t.Fields == nil }

// A Class sets apart the types whose Kind does not say what they hold.
type Class uint8

// The classes.
const (
	Plain Class = iota
	Bytes
	Time
	Duration
	Number    // json.Number
	Raw       // json.RawMessage
	Null      // a type of database/sql, such as NullString
	Generated // a message of protoc-gen-go or gogo/protobuf
	Opaque    // only its methods reach its value, or nothing does
)

// A Field is one that at least one format has, of a struct or of one that it embeds.
type Field struct {
	Path []string // the Go names of the embedded fields that lead to it, and its own
	Tag  reflect.StructTag
	Type int

	Keys   [formats]string // empty where it is hidden; for Protobuf, its Go name
	Number int             // 0 if its tag has none
	Place  int             // from 1, if MessagePack has the struct as an array
}

// A value in a request or a response is nil for unset, a bool, int64, uint64, float32, float64,
// string, []byte or time.Time, a []any for a list, or one of these.
type (
	// A Struct has the values of some fields, by their indexes.
	Struct map[int]any
	// An Entry is an element of the []Entry that stands for a map.
	Entry struct{ Key, Value any }
)

func init() {
	// The names are given since this package has another import path in the user's build.
	gob.RegisterName("typeserver.Struct", Struct{})
	gob.RegisterName("typeserver.Entries", []Entry{})
	gob.Register([]any{})
	gob.Register(time.Time{})
}
