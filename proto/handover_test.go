package proto_test

import (
	"testing"

	"github.com/wirefit/wirefit/proto"
)

// A rawFrame passes its bytes through, as a proxy's message does.
type rawFrame struct{ Data []byte }

func (f *rawFrame) Reset()                   { *f = rawFrame{} }
func (*rawFrame) String() string             { return "rawFrame" }
func (*rawFrame) ProtoMessage()              {}
func (f *rawFrame) Marshal() ([]byte, error) { return f.Data, nil }

func (f *rawFrame) Unmarshal(data []byte) error {
	f.Data = append(f.Data[:0], data...)
	return nil
}

func TestTheResultOfAMarshalMethodIsCopied(t *testing.T) {
	f := &rawFrame{[]byte{8, 1}}
	got, err := proto.Marshal(f)
	if f.Data[1] = 2; err != nil || string(got) != "\x08\x01" {
		t.Errorf("got %x, %v", got, err)
	}
}
