package json_test

import (
	std "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// calls is the log of user methods run since the last observation began.
var calls []string

// called logs a method with its receiver or argument.
func called(method string, detail any) {
	calls = append(calls, fmt.Sprintf("%s(%#v)", method, detail))
}

var errUser = errors.New("refused by a user's method")

func quote(s string) []byte {
	data, _ := std.Marshal(s) // a string always encodes
	return data
}

// ValueJSON marshals through a value receiver.
type ValueJSON struct{ S string }

func (v ValueJSON) MarshalJSON() ([]byte, error) {
	called("ValueJSON.MarshalJSON", v.S)
	return quote(v.S), nil
}

func (v *ValueJSON) UnmarshalJSON(data []byte) error {
	called("ValueJSON.UnmarshalJSON", []string{v.S, string(data)})
	v.S = string(data)
	return nil
}

// PointerJSON marshals through its method only where it is addressable.
type PointerJSON struct{ N int16 }

func (p *PointerJSON) MarshalJSON() ([]byte, error) {
	called("PointerJSON.MarshalJSON", p.N)
	return fmt.Appendf(nil, "[%d]", p.N), nil
}

func (p *PointerJSON) UnmarshalJSON(data []byte) error {
	called("PointerJSON.UnmarshalJSON", string(data))
	p.N += int16(len(data))
	return nil
}

// ValueText marshals as text through a value receiver.
type ValueText struct{ S string }

func (v ValueText) MarshalText() ([]byte, error) {
	called("ValueText.MarshalText", v.S)
	return []byte(v.S), nil
}

func (v *ValueText) UnmarshalText(text []byte) error {
	called("ValueText.UnmarshalText", []string{v.S, string(text)})
	v.S = string(text)
	return nil
}

// PointerText marshals as text only where it is addressable.
type PointerText int32

func (p *PointerText) MarshalText() ([]byte, error) {
	called("PointerText.MarshalText", *p)
	return fmt.Appendf(nil, "<%d>", *p), nil
}

func (p *PointerText) UnmarshalText(text []byte) error {
	called("PointerText.UnmarshalText", string(text))
	*p += PointerText(len(text))
	return nil
}

// Both has JSON and text methods, on different receivers.
type Both string

func (b *Both) MarshalJSON() ([]byte, error) {
	called("Both.MarshalJSON", *b)
	return quote("json " + string(*b)), nil
}

func (b Both) MarshalText() ([]byte, error) {
	called("Both.MarshalText", b)
	return []byte("text " + b), nil
}

func (b *Both) UnmarshalJSON(data []byte) error {
	called("Both.UnmarshalJSON", string(data))
	*b = Both(data)
	return nil
}

func (b *Both) UnmarshalText(text []byte) error {
	called("Both.UnmarshalText", string(text))
	*b = Both(text)
	return nil
}

// Appender has AppendText beside MarshalText.
type Appender uint16

func (a Appender) AppendText(dst []byte) ([]byte, error) {
	called("Appender.AppendText", a)
	return fmt.Appendf(dst, "appended\t<%d>", a), nil
}

func (a Appender) MarshalText() ([]byte, error) {
	called("Appender.MarshalText", a)
	return fmt.Appendf(nil, "marshaled\t<%d>", a), nil
}

// OnlyAppender has AppendText alone.
type OnlyAppender struct{ S string }

func (a *OnlyAppender) AppendText(dst []byte) ([]byte, error) {
	called("OnlyAppender.AppendText", a.S)
	return append(dst, a.S...), nil
}

// Verbatim marshals to its own content, which may be indented or not JSON.
type Verbatim string

func (v Verbatim) MarshalJSON() ([]byte, error) {
	called("Verbatim.MarshalJSON", v)
	return []byte(v), nil
}

// fault returns, for some n, an error of a kind that encoding/json passes on,
// wraps or fills in.
func fault(n int) error {
	typeError := &std.UnmarshalTypeError{Value: "thing", Type: reflect.TypeFor[int](), Offset: 7, Struct: "Inner", Field: "inner"}
	switch n % 12 {
	case 1:
		return errUser
	case 2:
		return typeError
	case 3:
		return fmt.Errorf("wrapped: %w", typeError)
	case 4:
		return std.Unmarshal([]byte("[1,]"), new(any))
	case 5:
		return errors.ErrUnsupported
	}
	return nil
}

// FailingJSON fails for some values and some lengths of input.
type FailingJSON uint8

func (f FailingJSON) MarshalJSON() ([]byte, error) {
	called("FailingJSON.MarshalJSON", f)
	return []byte(strconv.Itoa(int(f))), fault(int(f))
}

func (f *FailingJSON) UnmarshalJSON(data []byte) error {
	called("FailingJSON.UnmarshalJSON", string(data))
	*f++
	return fault(len(data))
}

// FailingText fails for some values and some lengths of input.
type FailingText uint8

func (f FailingText) MarshalText() ([]byte, error) {
	called("FailingText.MarshalText", f)
	return []byte(strconv.Itoa(int(f))), fault(int(f))
}

func (f *FailingText) UnmarshalText(text []byte) error {
	called("FailingText.UnmarshalText", string(text))
	*f++
	return fault(len(text))
}

// MapJSON has methods on a type that an interface holds directly, and that may be nil.
type MapJSON map[string]int

func (m MapJSON) MarshalJSON() ([]byte, error) {
	called("MapJSON.MarshalJSON", map[string]int(m))
	return []byte(strconv.Itoa(len(m))), nil
}

func (m MapJSON) UnmarshalJSON(data []byte) error {
	called("MapJSON.UnmarshalJSON", string(data))
	if m != nil {
		m["length"] = len(data)
	}
	return nil
}

// BoxJSON is a struct that an interface holds directly.
type BoxJSON struct{ P *int8 }

func (b BoxJSON) MarshalJSON() ([]byte, error) {
	data, err := std.Marshal(b.P)
	called("BoxJSON.MarshalJSON", string(data))
	return data, err
}

// SliceText is a byte slice with text methods, as net.IP is.
type SliceText []byte

func (s SliceText) MarshalText() ([]byte, error) {
	called("SliceText.MarshalText", []byte(s))
	return s, nil
}

func (s *SliceText) UnmarshalText(text []byte) error {
	called("SliceText.UnmarshalText", string(text))
	*s = append(SliceText{}, text...)
	return nil
}

// ValueZero calls itself zero when it is odd.
type ValueZero int

func (z ValueZero) IsZero() bool {
	called("ValueZero.IsZero", z)
	return z%2 != 0
}

// PointerZero calls itself zero when it is odd, through a pointer receiver.
type PointerZero struct{ N int8 }

func (z *PointerZero) IsZero() bool {
	called("PointerZero.IsZero", z.N)
	return z.N%2 != 0
}

// encodedKey starts the log entries of map keys, whose methods run in the map's
// own random order. The text of distinct keys is distinct, so that the order of
// the output is fixed.
const encodedKey = "key "

// StructKey is a map key through its text methods.
type StructKey struct{ N int16 }

func (k StructKey) MarshalText() ([]byte, error) {
	called(encodedKey+"StructKey.MarshalText", k.N)
	return fmt.Appendf(nil, "<%d>", k.N), nil
}

func (k *StructKey) UnmarshalText(text []byte) error {
	called("StructKey.UnmarshalText", []any{k.N, string(text)})
	n, err := strconv.ParseInt(strings.Trim(string(text), "<>"), 10, 16)
	k.N = int16(n)
	return err
}

// IntKey is an integer key whose text methods take precedence.
type IntKey int8

func (k IntKey) MarshalText() ([]byte, error) {
	called(encodedKey+"IntKey.MarshalText", k)
	return fmt.Appendf(nil, "#%d", ^k), nil
}

func (k *IntKey) UnmarshalText(text []byte) error {
	called("IntKey.UnmarshalText", []any{*k, string(text)})
	*k = IntKey(len(text))
	return nil
}

// StringKey is a string key, for which encoding/json uses only one of the text methods.
type StringKey string

func (k StringKey) MarshalText() ([]byte, error) {
	called(encodedKey+"StringKey.MarshalText", k)
	return fmt.Appendf(nil, "%x", string(k)), nil
}

func (k *StringKey) UnmarshalText(text []byte) error {
	called("StringKey.UnmarshalText", []any{*k, string(text)})
	*k = StringKey(strings.ToUpper(string(text)))
	return nil
}
