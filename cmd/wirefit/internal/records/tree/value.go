package tree

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
	"github.com/wirefit/wirefit/internal/engine/protokind"
)

// A Kind is a way to read bytes.
type Kind uint8

// The kinds.
const (
	None Kind = iota
	Nil
	Bool
	Uint
	Int
	Sint // zigzag
	Enum
	Float
	Double
	String
	Bytes
	Time
	Duration
	Packed
	Message
	Array
	Map
	Extension // what a well-known program means by one of MessagePack's
)

func (k Kind) String() string {
	return [...]string{"", "nil", "bool", "uint", "int", "sint", "enum", "float", "double", "string", "bytes",
		"time", "duration", "packed", "message", "array", "map", "extension"}[k]
}

// A Value is one reading of a node. It becomes text only on demand.
type Value struct {
	Kind  Kind
	Bits  uint64 // of a number, or the count of an Array or a Map
	Bytes []byte // of a String, Bytes, Packed or Message; points into the input
	Text  string // of a Time, a Duration or an Extension, or the name of an Enum
	InBin bool   // the String is a key that MessagePack holds as bin

	item    protoreflect.Kind           // of a Packed
	enum    protoreflect.EnumDescriptor // of its items, if any
	meaning string                      // of an Extension
}

// Item returns the type of the numbers of a [Packed].
func (v Value) Item() string { return v.item.String() }

// Reading names the kind, for packed floats their size, and for an extension its meaning.
func (v Value) Reading() string {
	if v.item == protoreflect.FloatKind || v.item == protoreflect.DoubleKind {
		return "packed " + v.Item()
	}
	return cmp.Or(v.meaning, v.Kind.String())
}

// Float returns the value of a [Float] or a [Double].
func (v Value) Float() float64 {
	if v.Kind == Float {
		return float64(math.Float32frombits(uint32(v.Bits)))
	}
	return math.Float64frombits(v.Bits)
}

// Items returns the numbers of a [Packed], as far as they are whole.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for rest := v.Bytes; len(rest) > 0; {
			bits, n := consumeNumber(protokind.WireType(v.item), rest)
			if n < 0 || !yield(number(v.item, v.enum, bits)) {
				return
			}
			rest = rest[n:]
		}
	}
}

// String returns the whole value, with all control codes spelled out.
func (v Value) String() string { return v.Start(math.MaxInt) }

// Start is like String, but may stop once the text is longer than limit bytes.
func (v Value) Start(limit int) string {
	switch v.Kind {
	case Nil:
		return "nil"
	case Bool:
		return strconv.FormatBool(v.Bits != 0)
	case Uint:
		return strconv.FormatUint(v.Bits, 10)
	case Int, Sint:
		return strconv.FormatInt(int64(v.Bits), 10)
	case Enum:
		return fmt.Sprintf("%s (%d)", v.Text, int64(v.Bits))
	case Float:
		return formatFloat(v.Float(), 32)
	case Double:
		return formatFloat(v.Float(), 64)
	case String:
		quoted := strconv.Quote(string(v.Bytes[:min(len(v.Bytes), limit)]))
		if v.InBin {
			return "b" + quoted
		}
		return quoted
	case Bytes:
		return "<" + hex.EncodeToString(v.Bytes[:min(len(v.Bytes), limit)]) + ">"
	case Packed:
		return v.list(limit)
	case Message:
		return "{" + outline(v.Bytes, limit) + "}"
	case Array:
		return counted(v.Bits, "element", "elements")
	case Map:
		return counted(v.Bits, "entry", "entries")
	}
	return v.Text
}

func (v Value) list(limit int) string {
	var text strings.Builder
	for item := range v.Items() {
		if text.Len() > limit {
			break
		}
		text.WriteString(", " + item.String())
	}
	return "[" + strings.TrimPrefix(text.String(), ", ") + "]"
}

// outline lists the fields of a message without going into them.
func outline(b []byte, limit int) string {
	var text strings.Builder
	for len(b) > 0 && text.Len() <= limit {
		f, err := readField(b)
		switch {
		case err != nil:
			return strings.TrimPrefix(text.String()+" …", " ")
		case f.wire == protowire.StartGroupType:
			fmt.Fprintf(&text, " %d:{", f.number)
		case f.wire == protowire.EndGroupType:
			text.WriteString(" }")
		case f.wire == protowire.BytesType:
			fmt.Fprintf(&text, " %d:%s", f.number, Value{Kind: String, Bytes: f.payload}.Start(limit))
		default:
			fmt.Fprintf(&text, " %d:%d", f.number, f.bits)
		}
		b = b[f.size:]
	}
	return strings.TrimPrefix(text.String(), " ")
}

// formatFloat writes the shortest text that reads back the same, and not as an integer.
func formatFloat(f float64, bits int) string {
	if size := math.Abs(f); size != 0 && !(size >= 1e-6 && size < 1e16) {
		return strconv.FormatFloat(f, 'g', -1, bits)
	}
	text := strconv.FormatFloat(f, 'f', -1, bits)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// IsTypicalFloat reports whether v is a float of a magnitude that is common in data. The bits
// of an integer seldom make one.
func (v Value) IsTypicalFloat() bool {
	size := math.Abs(v.Float())
	return v.Kind == Double && size >= 1e-12 && size < 1e19 || v.Kind == Float && size >= 1e-6 && size < 1e9
}

func timeValue(t time.Time) Value { return Value{Kind: Time, Text: t.Format(time.RFC3339Nano)} }

func counted(n uint64, one, many string) string {
	switch {
	case n == 1:
		return "1 " + one
	case n > math.MaxInt32: // a damaged count, which an int may not hold
		return fmt.Sprint(n, " ", many)
	}
	return text.Thousands(int(n)) + " " + many
}
