package msgpacktest

import (
	"strconv"
	"strings"

	vmihailenco "github.com/vmihailenco/msgpack/v5"
)

const moneyExtension = 7

// Each of these types has its own marshaling methods.
type (
	money   struct{ Cents int64 } // as an extension
	packed  struct{ Text string }
	binary  struct{ Text string }
	textual struct{ Text string }

	// A streamed has only EncodeMsgpack and DecodeMsgpack, which take vmihailenco's types.
	streamed struct{ N int64 }
	// A streamedIn has only DecodeMsgpack.
	streamedIn int64
	// A bothMethods has those two, and also MarshalMsgpack and UnmarshalMsgpack.
	bothMethods struct{ streamed }
)

func (m *money) MarshalMsgpack() ([]byte, error) { return strconv.AppendInt(nil, m.Cents, 10), nil }

func (m *money) UnmarshalMsgpack(b []byte) (err error) {
	m.Cents, err = strconv.ParseInt(string(b), 10, 64)
	return err
}

func (p packed) MarshalMsgpack() ([]byte, error) { return vmihailenco.Marshal([]string{p.Text}) }

func (p *packed) UnmarshalMsgpack(b []byte) error {
	var list [1]string
	err := vmihailenco.Unmarshal(b, &list)
	p.Text = list[0]
	return err
}

func (x binary) MarshalBinary() ([]byte, error) { return []byte("b" + x.Text), nil }
func (x textual) MarshalText() ([]byte, error)  { return []byte("t" + x.Text), nil }

func (x *binary) UnmarshalBinary(b []byte) error {
	x.Text = strings.TrimPrefix(string(b), "b")
	return nil
}

func (x *textual) UnmarshalText(b []byte) error {
	x.Text = strings.TrimPrefix(string(b), "t")
	return nil
}

func (s streamed) EncodeMsgpack(e *vmihailenco.Encoder) error  { return e.EncodeInt(s.N) }
func (s *streamed) DecodeMsgpack(d *vmihailenco.Decoder) error { return d.Decode(&s.N) }
func (b bothMethods) MarshalMsgpack() ([]byte, error)          { return vmihailenco.Marshal(b.N) }
func (b *bothMethods) UnmarshalMsgpack(data []byte) error      { return vmihailenco.Unmarshal(data, &b.N) }

func (s *streamedIn) DecodeMsgpack(d *vmihailenco.Decoder) error { return d.Decode((*int64)(s)) }

// An odd has an IsZero method that is true for odd numbers.
type odd int

func (o odd) IsZero() bool { return o%2 == 1 }

// These are for embedding.
type (
	Base   struct{ A, B int }
	Other  struct{ B, C int }
	Middle struct {
		Base
		D int
	}
	Tagged struct {
		A int `json:"a"`
		E int `msgpack:"e"`
	}
	Renamed struct {
		E int `msgpack:"e"`
	}
	Count   int
	private struct{ P int }
)
