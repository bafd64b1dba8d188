package schema

import (
	"bytes"
	"encoding/base64"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

func (c *GoCheck) checkText(text []byte) {
	if !utf8.Valid(text) {
		c.lose("half a surrogate pair or invalid UTF-8 becomes U+FFFD")
	}
}

// cannotHold returns why a value would not survive a round trip through t, or "". The value
// is not null, nor an array or object that t accepts.
func (t *Type) cannotHold(kind jsonwalk.Kind, text []byte) (reason string) {
	if t.Quoted {
		inner, err := jsonwalk.New(unquoted(kind, text))
		if err != nil {
			return "the value is not inside a string"
		}
		kind = inner.Kind()
		text = inner.Value()
	}
	var ok bool
	switch content := unquoted(kind, text); {
	case t.Kind == Open && kind == jsonwalk.Number && !holdsNumber(reflect.Float64, text):
		return "a number in an open value loses digits"
	case t.Kind == Open:
		ok = true
	case t.Kind == Time && kind == jsonwalk.String && !IsTime(content):
		return "the time does not come back with its offset and digits"
	case t.Kind == Time, t.Kind == Duration && !t.Nanos, t.Basic == reflect.String:
		ok = kind == jsonwalk.String
	case t.Numeric:
		ok = kind == jsonwalk.Number && holdsNumber(reflect.Int32, text)
	case t.Kind == Enumerated:
		ok = slices.ContainsFunc(t.Enum.Values, func(v protoprint.EnumValue) bool { return v.Name == string(content) })
	case t.Kind == Bytes:
		decoded, err := base64.StdEncoding.AppendDecode(nil, content)
		ok = kind == jsonwalk.String && err == nil && base64.StdEncoding.EncodeToString(decoded) == string(content)
	case t.Basic == reflect.Bool:
		ok = kind == jsonwalk.Bool
	case kind == jsonwalk.Number:
		ok = t.Kind == Number || t.Kind == Duration && holdsNumber(reflect.Int64, text) || t.Kind == Scalar && holdsNumber(t.Basic, text)
	}
	if ok {
		return ""
	}
	return "the value does not fit the type " + t.describe()
}

// unquoted returns nil for a value that is not a string.
func unquoted(kind jsonwalk.Kind, text []byte) []byte {
	if kind != jsonwalk.String {
		return nil
	}
	return jsonwalk.Unquote(text)
}

// IsTime reports whether text is a time that comes back unchanged from all three formats.
// MessagePack and Protobuf keep neither an offset nor zeros at the end of a fraction.
func IsTime(text []byte) bool {
	t, err := time.Parse(time.RFC3339, string(text))
	return err == nil && t.Year() > 0 && bytes.Equal(t.UTC().AppendFormat(nil, time.RFC3339Nano), text)
}

// holdsNumber reports whether encoding/json reads a number into a Go type and writes the
// same again.
func holdsNumber(basic reflect.Kind, text []byte) bool {
	bits, err := strconv.Atoi(strings.TrimLeft(basic.String(), "abcdefghijklmnopqrstuvwxyz"))
	if err != nil {
		bits = 64
	}
	switch basic.String()[0] {
	case 'f':
		f, err := strconv.ParseFloat(string(text), bits)
		return err == nil && jsonwalk.SameNumber(text, strconv.AppendFloat(nil, f, 'e', -1, bits))
	case 'u':
		_, err = strconv.ParseUint(string(text), 10, bits)
	default:
		_, err = strconv.ParseInt(string(text), 10, bits)
	}
	return err == nil && string(text) != "-0"
}

// holdsKey requires the type of a map's keys.
func (t *Type) holdsKey(key []byte) bool {
	switch t.Basic {
	case reflect.String:
		return true
	case reflect.Bool:
		return string(key) == "true" || string(key) == "false"
	}
	digits := bytes.TrimPrefix(key, []byte("-"))
	return holdsNumber(t.Basic, key) && key[0] != '+' && (len(digits) == 1 || digits[0] != '0')
}

// isZero reports whether minified JSON is the zero value of t, or an empty one.
func (t *Type) isZero(text []byte) bool {
	switch t.Kind {
	case List, Map, Bytes:
		return len(text) == len("[]") && strings.ContainsRune(`[{"`, rune(text[0]))
	case Time:
		return string(text) == `"0001-01-01T00:00:00Z"`
	case Scalar, Duration, Enumerated:
		if t.Kind == Enumerated && !t.Numeric {
			return string(text) == `"`+t.Enum.Values[0].Name+`"`
		}
		if t.Quoted && text[0] == '"' {
			text = jsonwalk.Unquote(text)
		}
		return string(text) == `""` || string(text) == "false" || len(text) > 0 && len(bytes.Trim(text, "0.")) == 0
	}
	return false
}

// GoLimits returns where the JSON of the Go type differs from what the model says,
// whatever the samples.
func (m *Model) GoLimits() (limits []Note) {
	for at := range m.places() {
		var text string
		switch f := at.field; {
		case at.Kind == Record && at.Struct.customJSON:
			text = "in Go, JSON has the fields of " + at.Struct.Name + ", not its own form"
		case at.Kind == Duration && !at.Nanos:
			text = `in Go, JSON has the duration as nanoseconds, not as a string such as "1.5s"`
		case at.Kind == Map && at.Key.Basic == reflect.Bool:
			text = "encoding/json refuses a map whose keys are bool"
		case at.Quoted && (f == nil || f.Type.Pointee() != at.Type):
			text = "Go cannot put a value within a string inside a list or a map"
		case f != nil && f.Type == at.Type && !f.Hidden && !f.taggable():
			text = "no Go tag can spell this key"
		case f != nil && f.Type == at.Type && f.Unset == Null && !at.canBeNil():
			text = "in Go, an unset field is zero in JSON, not null"
		default:
			continue
		}
		limits = append(limits, Note{at.path, text})
	}
	return limits
}
