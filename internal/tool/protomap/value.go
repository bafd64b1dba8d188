package protomap

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/tool/jsonwalk"
)

// A Value is a document of JSON or MessagePack. Its numbers are text, so that no
// digit is lost before it is known which type must hold them.
type Value struct {
	Kind  Kind
	Text  string
	Items []Value // the elements of an Array; each key of an Object, followed by its value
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
	Array
	Object // a key may be a String, a Number or a Bool
)

var kindNames = [...]string{
	"null", "a bool", "a number", "a number", "a number", "a string", "binary data", "a timestamp", "an array", "an object",
}

func (k Kind) String() string { return kindNames[k] }

func (k Kind) isNumber() bool { return Number <= k && k <= Float64 }

// Float returns a number of 32 or 64 bits in its shortest spelling, or as NaN,
// Infinity or -Infinity.
func Float(f float64, bits int) Value {
	var (
		space numtext.Space
		v     Value
	)
	if bits == 32 {
		v = Value{Kind: Float32, Text: string(space[:numtext.PutFloat32(&space, float32(f))])}
	} else {
		v = Value{Kind: Float64, Text: string(space[:numtext.PutFloat64(&space, f)])}
	}
	switch {
	case math.IsNaN(f):
		v.Text = "NaN"
	case math.IsInf(f, 1):
		v.Text = "Infinity"
	case math.IsInf(f, -1):
		v.Text = "-Infinity"
	}
	return v
}

func isNonFinite(text string) bool { return text == "NaN" || text == "Infinity" || text == "-Infinity" }

// isFinite reports whether JSON can spell every number within v.
func (v Value) isFinite() bool {
	if v.Kind.isNumber() {
		return !isNonFinite(v.Text)
	}
	return !slices.ContainsFunc(v.Items, func(item Value) bool { return !item.isFinite() })
}

func boolean(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// ParseJSON returns the value in text, or the syntax error in it. Half a surrogate
// pair gives a String that is not valid UTF-8.
func ParseJSON(text []byte) (Value, error) {
	c, err := jsonwalk.New(text)
	if err != nil {
		return Value{}, err
	}
	p := parser{Cursor: c}
	return p.value(), nil
}

type parser struct {
	*jsonwalk.Cursor
	open []Value // the items of the containers that have not ended
}

func (p *parser) value() Value {
	start, kind := len(p.open), Array
	switch p.Kind() {
	case jsonwalk.Null:
		p.Value()
		return Value{}
	case jsonwalk.Bool:
		return boolean(p.Value()[0] == 't')
	case jsonwalk.Number:
		return Value{Kind: Number, Text: string(p.Value())}
	case jsonwalk.String:
		return Value{Kind: String, Text: string(jsonwalk.Unquote(p.Value()))}
	case jsonwalk.Array:
		for range p.Elements() {
			element := p.value()
			p.open = append(p.open, element)
		}
	case jsonwalk.Object:
		kind = Object
		for key := range p.Members() {
			member := p.value()
			p.open = append(p.open, Value{Kind: String, Text: string(key)}, member)
		}
	}
	items := slices.Clone(p.open[start:])
	p.open = p.open[:start]
	return Value{Kind: kind, Items: items}
}

// AppendJSON appends v as minified JSON: bytes as base64, every key as a string, and
// NaN and the infinities as null.
func (v Value) AppendJSON(dst []byte) []byte {
	switch v.Kind {
	case String, Time:
		return appendQuoted(dst, v.Text)
	case Bytes:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(v.Text)), '"')
	case Array:
		dst = append(dst, '[')
		for i, element := range v.Items {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = element.AppendJSON(dst)
		}
		return append(dst, ']')
	case Object:
		dst = append(dst, '{')
		for i := 0; i < len(v.Items); i += 2 {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = v.Items[i+1].AppendJSON(append(appendQuoted(dst, v.Items[i].Text), ':'))
		}
		return append(dst, '}')
	}
	if v.Kind == Null || isNonFinite(v.Text) {
		return append(dst, "null"...)
	}
	return append(dst, v.Text...)
}

// appendQuoted is the inverse of [jsonwalk.Unquote].
func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for i := 0; i < len(s); i++ {
		switch b := s[i]; {
		case b == 0xED && i+2 < len(s) && s[i+1] >= 0xA0: // half a surrogate pair
			dst = fmt.Appendf(dst, `\ud%03x`, int(s[i+1]&0x3F)<<6|int(s[i+2]&0x3F))
			i += 2
		case b >= ' ' && b != '"' && b != '\\':
			dst = append(dst, b)
		default:
			if short := strings.IndexByte("\"\\\b\f\n\r\t", b); short >= 0 {
				dst = append(dst, '\\', `"\bfnrt`[short])
			} else {
				dst = fmt.Appendf(dst, `\u%04x`, b)
			}
		}
	}
	return append(dst, '"')
}
