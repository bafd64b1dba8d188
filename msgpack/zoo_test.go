package msgpack_test

import (
	"errors"
	"strings"
	"time"

	"github.com/wirefit/wirefit/msgpack"
)

type (
	basket struct {
		ID    int64             `json:"id"`
		Owner *string           `json:"owner"`
		Items []item            `json:"items"`
		Photo []byte            `json:"photo"`
		Made  time.Time         `json:"made"`
		Notes map[string]string `json:"notes,omitempty"`
	}
	item struct {
		Name  string  `json:"name"`
		Price float64 `json:"price"`
	}
	point struct {
		_msgpack struct{} `msgpack:",as_array"` //nolint:unused // a marker
		X, Y     int
	}

	chain struct{ Next *chain }
	nest  []nest
	web   map[string]web

	label string
	octet uint8
)

const basketText = "85 'id 07 'owner '李雷 'items 92 82 'name 'tea 'price cb400c000000000000" +
	" 82 'name 'milk 'price cb4028000000000000 'photo c402 0102 'made d6ff 00000001"

func newBasket() basket {
	return basket{ID: 7, Owner: new("李雷"), Items: []item{{"tea", 3.5}, {"milk", 12}}, Photo: []byte{1, 2}, Made: utc(1, 0)}
}

func utc(seconds, nanoseconds int64) time.Time { return time.Unix(seconds, nanoseconds).UTC() }

// Each of these types has one pair of methods more than the one before, and
// notes which was called.
type (
	texter  struct{ Got string }
	binarer struct{ texter }
	packer  struct{ binarer }
)

func (texter) MarshalText() ([]byte, error)     { return []byte("text"), nil }
func (*binarer) MarshalBinary() ([]byte, error) { return []byte{0xb1}, nil }
func (*packer) MarshalMsgpack() ([]byte, error) { return []byte{0x91, 0x01}, nil }

func (x *texter) UnmarshalText(b []byte) error    { x.Got = "text " + string(b); return nil }
func (x *binarer) UnmarshalBinary(b []byte) error { x.Got = "binary " + string(b); return nil }
func (x *packer) UnmarshalMsgpack(b []byte) error { x.Got = "msgpack " + string(b); return nil }

var (
	_ msgpack.Marshaler   = (*packer)(nil)
	_ msgpack.Unmarshaler = (*packer)(nil)
)

// A verbatim is whatever its methods are given.
type verbatim struct{ Data string }

func (v verbatim) MarshalMsgpack() ([]byte, error)  { return []byte(v.Data), nil }
func (v *verbatim) UnmarshalMsgpack(b []byte) error { v.Data = string(b); return nil }

// A blob is the same with the binary methods.
type blob struct{ Data string }

func (v blob) MarshalBinary() ([]byte, error)  { return []byte(v.Data), nil }
func (v *blob) UnmarshalBinary(b []byte) error { v.Data = string(b); return nil }

// A tagName has text methods that undo each other, as a map key needs.
type tagName string

func (n tagName) MarshalText() ([]byte, error) { return []byte("#" + n), nil }

func (n *tagName) UnmarshalText(b []byte) error {
	*n = tagName(strings.TrimPrefix(string(b), "#"))
	return nil
}

var errBroken = errors.New("broken")

type (
	brokenPacker  struct{}
	brokenBinarer struct{}
	brokenTexter  struct{}
)

func (brokenPacker) MarshalMsgpack() ([]byte, error) { return nil, errBroken }
func (brokenBinarer) MarshalBinary() ([]byte, error) { return nil, errBroken }
func (brokenTexter) MarshalText() ([]byte, error)    { return nil, errBroken }
func (*brokenPacker) UnmarshalMsgpack([]byte) error  { return errBroken }
func (*brokenBinarer) UnmarshalBinary([]byte) error  { return errBroken }
func (*brokenTexter) UnmarshalText([]byte) error     { return errBroken }

// An even has an IsZero method that is true of even numbers.
type even int

func (e even) IsZero() bool { return e%2 == 0 }
