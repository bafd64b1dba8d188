package msgpacktest

import (
	"strconv"
	"strings"

	vmihailenco "github.com/vmihailenco/msgpack/v5"
)

const moneyExtension = 7

// Each of these is written by methods of its own.
type (
	money   struct{ Cents int64 } // as an extension
	packed  struct{ Text string }
	binary  struct{ Text string }
	textual struct{ Text string }

	// A streamed has only the methods that take vmihailenco's own types.
	streamed struct{ N int64 }
	// A streamedIn has only the one for reading.
	streamedIn int64
	// A bilingual has both pairs.
	bilingual struct{ streamed }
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
func (b bilingual) MarshalMsgpack() ([]byte, error)            { return vmihailenco.Marshal(b.N) }
func (b *bilingual) UnmarshalMsgpack(data []byte) error        { return vmihailenco.Unmarshal(data, &b.N) }

func (s *streamedIn) DecodeMsgpack(d *vmihailenco.Decoder) error { return d.Decode((*int64)(s)) }

// An odd is zero by its own account.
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
