package grpccodec_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"google.golang.org/grpc/mem"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/rpc/grpccodec"
	"github.com/wirefit/wirefit/rpc/internal/must"
)

// A wipingPool overwrites the buffers that come back to it, and counts them.
type wipingPool struct{ out int }

func (p *wipingPool) Get(length int) *[]byte {
	p.out++
	return new(make([]byte, length))
}

func (p *wipingPool) Put(buffer *[]byte) {
	p.out--
	clear(*buffer)
}

// A keeper decodes itself as gogo's messages do, and keeps its input.
type keeper struct{ data []byte }

func (*keeper) Reset()                     {}
func (*keeper) String() string             { return "" }
func (*keeper) ProtoMessage()              {}
func (k *keeper) Marshal() ([]byte, error) { return k.data, nil }
func (k *keeper) Unmarshal(data []byte) error {
	k.data = data
	return nil
}

func TestValuesOutliveTheBuffers(t *testing.T) {
	want := &anypb.Any{TypeUrl: strings.Repeat("url", 1000), Value: bytes.Repeat([]byte{1}, 3000)}
	wire := must.Get(protobuf.Marshal(want))
	for _, ownership := range []proto.Ownership{proto.Shared, proto.Separate, proto.Aliased} {
		for _, pieces := range [][][]byte{{wire}, {wire[:2000], wire[2000:]}} {
			c, pool := must.Get(grpccodec.New(proto.Config{Ownership: ownership})), new(wipingPool)
			var data mem.BufferSlice
			for _, piece := range pieces {
				data = append(data, mem.Copy(piece, pool))
			}
			got, kept := new(anypb.Any), new(keeper)
			if err := errors.Join(c.Unmarshal(data, got), c.Unmarshal(data, kept)); err != nil || pool.out != len(pieces) {
				t.Fatalf("%v: %v, with %d buffers out", ownership, err, pool.out)
			}
			data.Free()
			must.Get(c.Marshal(&anypb.Any{Value: make([]byte, len(wire))})).Free() // uses gRPC's own pool again
			if pool.out != 0 || !protobuf.Equal(got, want) || !bytes.Equal(kept.data, wire) {
				t.Errorf("%v in %d pieces: %d buffers are out, or the values changed", ownership, len(pieces), pool.out)
			}
		}
	}
}

func TestResultsOutliveLaterCalls(t *testing.T) {
	c := must.Get(grpccodec.New(proto.Config{}))
	results := map[*anypb.Any]mem.BufferSlice{}
	for i, size := range []int{0, 1, 1000, 1100, 5000, 5000, 3 << 20} {
		m := &anypb.Any{Value: bytes.Repeat([]byte{byte(i)}, size)}
		results[m] = must.Get(c.Marshal(m))
	}
	for m, data := range results {
		if !bytes.Equal(data.Materialize(), must.Get(protobuf.Marshal(m))) {
			t.Errorf("a value of %d bytes has other bytes than in protobuf-go", len(m.GetValue()))
		}
		data.Free()
	}
}

func TestLargeResultsArePooled(t *testing.T) {
	data := must.Get(must.Get(grpccodec.New(proto.Config{})).Marshal(&anypb.Any{Value: make([]byte, 5000)}))
	defer data.Free()
	if _, plain := data[0].(mem.SliceBuffer); plain {
		t.Error("the buffer does not go back to a pool")
	}
}

func TestErrors(t *testing.T) {
	if _, err := grpccodec.New(proto.Config{MaxDepth: -1}); err == nil {
		t.Error("New took a negative MaxDepth")
	}
	c := must.Get(grpccodec.New(proto.Config{}))
	if data, err := c.Marshal(&anypb.Any{TypeUrl: "\xff"}); !errors.Is(err, proto.ErrInvalidUTF8) || data != nil {
		t.Errorf("text that is not UTF-8 gave %v, %v", data, err)
	}
	if _, ok := errors.AsType[*proto.SyntaxError](c.Unmarshal(mem.BufferSlice{mem.SliceBuffer("\x0a\x05")}, new(anypb.Any))); !ok {
		t.Error("a truncated message gave no SyntaxError")
	}
}
