package protomap

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
)

// A Value is a document of JSON or MessagePack. Its numbers are text, so that no
// digit is lost before it is known which type must hold them.
type Value struct {
	Kind Kind
	Text string
}

// A Kind is a kind of value, and says what its Text holds.
type Kind uint8

// The kinds. Text that is JSON gives only Null, Bool, Number, String, Array and Object.
const (
	Null    Kind = iota
	Bool         // true or false
	Number       // as JSON spells one
	Float32      // as [Float] spells one
	Float64      // likewise
	String       // its content
	Bytes        // themselves
	Time         // RFC 3339
	Array        // its [Value.Items], as a [Builder] packs them
	Object       // likewise; a key may be a String, a Number or a Bool
)

var kindNames = [...]string{
	"null", "a bool", "a number", "a number", "a number", "a string", "binary data", "a timestamp", "an array", "an object",
}

func (k Kind) String() string { return kindNames[k] }

func (k Kind) isNumber() bool { return Number <= k && k <= Float64 }

// Float returns a number of 32 or 64 bits in its shortest spelling, or as NaN,
// Infinity or -Infinity.
func Float(f float64, bits int) Value {
	var space numtext.Space
	v := floatIn(&space, f, bits)
	return Value{v.Kind, strings.Clone(v.Text)}
}

// floatIn is Float with a Text that may lie in space.
func floatIn(space *numtext.Space, f float64, bits int) Value {
	kind := Float64
	if bits == 32 {
		kind = Float32
	}
	switch {
	case math.IsNaN(f):
		return Value{kind, "NaN"}
	case math.IsInf(f, 1):
		return Value{kind, "Infinity"}
	case math.IsInf(f, -1):
		return Value{kind, "-Infinity"}
	case bits == 32:
		return Value{kind, mem.String(space[:numtext.PutFloat32(space, float32(f))])}
	}
	return Value{kind, mem.String(space[:numtext.PutFloat64(space, f)])}
}

func isNonFinite(text string) bool { return text == "NaN" || text == "Infinity" || text == "-Infinity" }

// isFinite reports whether JSON can spell every number within v.
func (v Value) isFinite() bool {
	if v.Kind.isNumber() {
		return !isNonFinite(v.Text)
	}
	if v.Kind >= Array {
		for item := range v.Items() {
			if !item.isFinite() {
				return false
			}
		}
	}
	return true
}

func boolean(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// Items returns the elements of an Array, or each key of an Object followed by its value.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for rest := v.Text; rest != ""; {
			var item Value
			if item, rest = cutItem(rest); !yield(item) {
				return
			}
		}
	}
}

// Members returns the keys and values of an Object.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for rest := v.Text; rest != ""; {
			var key, value Value
			key, rest = cutItem(rest)
			if value, rest = cutItem(rest); !yield(key, value) {
				return
			}
		}
	}
}

// count returns the number of elements or of members.
func (v Value) count() (n int) {
	for range v.Items() {
		n++
	}
	if v.Kind == Object {
		return n / 2
	}
	return n
}

// A Writer takes one value, part by part. A part's Text is valid only during the call.
type Writer interface {
	// Scalar takes a value that is neither an Array nor an Object.
	Scalar(v Value)
	// Open starts an Array of count elements, or an Object of count members.
	Open(kind Kind, count int)
	// Key starts a member, whose value follows.
	Key(v Value)
	Close(kind Kind)
}

// Emit hands v to w.
func (v Value) Emit(w Writer) {
	if v.Kind < Array {
		w.Scalar(v)
		return
	}
	if w.Open(v.Kind, v.count()); v.Kind == Array {
		for element := range v.Items() {
			element.Emit(w)
		}
	} else {
		for key, value := range v.Members() {
			w.Key(key)
			value.Emit(w)
		}
	}
	w.Close(v.Kind)
}

// discard is a Writer for what is read only to find its losses and damage.
type discard struct{}

func (discard) Scalar(Value)   {}
func (discard) Open(Kind, int) {}
func (discard) Key(Value)      {}
func (discard) Close(Kind)     {}
