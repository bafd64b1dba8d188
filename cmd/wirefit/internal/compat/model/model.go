// Package model describes a .proto file and a Go type in the same terms, so that one
// set of rules can compare either.
package model

import (
	"fmt"
	"slices"
)

// A Format is a way to write a message.
type Format uint8

// The formats.
const (
	Proto Format = iota
	JSON
	Msgpack
)

// Formats lists them all.
var Formats = []Format{Proto, JSON, Msgpack}

func (f Format) String() string { return [...]string{"proto", "json", "msgpack"}[f] }

// MarshalText returns the name of the format.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// PerFormat holds a text for each format.
type PerFormat [3]string

// A Schema is one side of a comparison.
type Schema struct {
	Name     string     // as the user gave it
	Messages []*Message // all, those of imports included
	Enums    []*Enum
	RPCs     []*RPC
	Root     *Message // of a Go type

	// Unusable says why the schema cannot be written in a format, if it cannot.
	Unusable PerFormat
	Refused  *Message // the one that Protobuf's codec refuses
	OwnCode  []string // the types whose methods some format calls

	Omissions []string // sentences on what the source has, and this description lacks
}

// An RPC is a method of one of the user's services.
type RPC struct {
	Path              string // /package.Service/Method
	Source            string
	Request, Response *Message
	Streams           Streams
	Options           string // encoded; equal if the options are
}

// Streams says which sides of an RPC send any number of messages.
type Streams struct{ Requests, Responses bool }

func (s Streams) String() string {
	return map[Streams]string{
		{false, false}: "unary", {true, false}: "client streaming", {false, true}: "server streaming", {true, true}: "bidirectional streaming",
	}[s]
}

// A Message is a Protobuf message or a Go struct.
type Message struct {
	Name     string // in full
	Source   string // file:line
	Imported bool
	Extended bool // by one of the user's files
	Fields   []*Field
	Reserved Reserved

	// Form says how it is written if that is not as an object of its fields.
	Form        string
	Builtin     bool      // it comes with Protobuf, and has a JSON form of its own
	Methods     PerFormat // its name, in the formats in which it writes or reads itself
	Behind      PerFormat // the type whose methods write it, in the formats that reach it in no other way
	Unreachable [3]bool   // the formats in which no field leads to it
	Codec       Codec
}

// The forms of a message.
const (
	AsArray   = "as_array"
	Unwrapped = "wirefit:unwrap"
)

// Reserved holds the numbers and names that a message or an enum may not use.
type Reserved struct {
	Ranges [][2]int64 // with both ends
	Names  []string

	// Advice returns what to write to reserve a number, unless it is 0, and a name.
	// It is nil where nothing can be reserved.
	Advice func(number int64, name string) string
}

// HasNumber reports whether a number is reserved.
func (r Reserved) HasNumber(n int64) bool {
	return slices.ContainsFunc(r.Ranges, func(span [2]int64) bool { return span[0] <= n && n <= span[1] })
}

// HasName reports whether one of the names is reserved.
func (r Reserved) HasName(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(r.Names, name) })
}

// A Field is a field of a Message.
type Field struct {
	Name   string
	Source string
	Type   *Type
	Number int64     // 0 if it has none
	Keys   PerFormat // its number or key in each format; empty where it is hidden
	Place  int       // from 1, in its message, and in the array if that is its form

	Oneof    string
	Required bool
	Default  any    // its value while it is unset, if it has one
	Encoding string // packed or expanded
	UTF8     string // one of UTF8Rules, if it has strings of a .proto file
	Marks    string
	Options  string // those of a Go field's tags
}

// A Kind is a class of types.
type Kind uint8

// The kinds.
const (
	Bool Kind = iota
	Int
	Uint
	Float
	String
	Bytes
	Time
	Open // any value
	Struct
	Optional // an Elem, or nothing
	List
	Map
)

// A Type is that of a field, or a part of it.
type Type struct {
	Kind Kind
	Name string // as the source spells it
	// Shape is equal for types that differ only in their names and in what they hold.
	Shape string

	Bits      int  // of a number
	Len       int  // of an array
	Raw       bool // its bytes are JSON text
	AnyBytes  bool // it is a String that need not be UTF-8
	Key, Elem *Type
	Message   *Message
	Enum      *Enum
	Methods   PerFormat // as in a Message

	// An opaque type is a String, whose values are texts that its methods take. It may have none.
	Opaque  bool
	Samples []string
}

// Bare returns t without the Optional types around it.
func (t *Type) Bare() *Type {
	for t.Kind == Optional {
		t = t.Elem
	}
	return t
}

// Leaf returns the message or scalar within t.
func (t *Type) Leaf() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// Parts returns t and its keys and elements, at all depths.
func (t *Type) Parts() []*Type {
	if t == nil {
		return nil
	}
	return slices.Concat([]*Type{t}, t.Key.Parts(), t.Elem.Parts())
}

// An Enum is a Protobuf enum, or a Go type with constants.
type Enum struct {
	Name     string
	Source   string
	Imported bool
	Values   []*Constant
	Closed   bool
	Reserved Reserved

	// Wrapper returns a message whose one field is of this type.
	Wrapper func() (*Message, error)

	byName, byValue map[string]*Constant // made on first use
}

// A Constant is one value of an enum.
type Constant struct {
	Name   string
	Source string
	Value  any
}

// Named returns the constant of that name, or nil.
func (e *Enum) Named(name string) *Constant {
	e.index()
	return e.byName[name]
}

// Holding returns the first constant with that value, or nil.
func (e *Enum) Holding(value any) *Constant {
	e.index()
	return e.byValue[fmt.Sprint(value)]
}

func (e *Enum) index() {
	if e.byName == nil {
		e.byName, e.byValue = map[string]*Constant{}, map[string]*Constant{}
		for _, c := range slices.Backward(e.Values) {
			e.byName[c.Name], e.byValue[fmt.Sprint(c.Value)] = c, c
		}
	}
}

// Find returns the first item that matches, or nil.
func Find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// A Codec runs the real encoders and decoders of one message.
type Codec interface {
	// Write encodes the fields that the record has.
	Write(f Format, r Record) ([]byte, error)
	// Read decodes, and skips unknown fields. Of the required fields it
	// asks only for need, which may be nil.
	Read(f Format, data []byte, need *Field) Reading
}

// A Reading is what a decoder made of a message.
type Reading struct {
	Record  Record
	Dropped string // why it left something out, if it says
	Err     error
}

// MaxDepth is how many messages may be nested in a field of a Record.
const MaxDepth = 2

// These say which readers refuse a string that is not UTF-8.
const (
	Unchecked     = "unchecked"
	CheckedInJava = "checked in Java"
	Checked       = "checked"
)

// UTF8Rules lists them from the most lenient.
var UTF8Rules = []string{Unchecked, CheckedInJava, Checked}
