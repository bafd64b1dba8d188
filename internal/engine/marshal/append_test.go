package marshal_test

import (
	"bytes"
	"fmt"
	"reflect"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

type plain struct {
	ID    int64    `protobuf:"1"`
	Name  string   `protobuf:"2" json:",omitempty"`
	Price float64  `protobuf:"3"`
	Done  bool     `protobuf:"4"`
	Tags  []string `protobuf:"5"`
	Parts []part   `protobuf:"6"`
	Main  *part    `protobuf:"7"`
}

type part struct {
	Count uint32 `protobuf:"1"`
	Text  string `protobuf:"2"`
}

func changed(b []byte) bool { return bytes.Count(b, []byte{0xee}) < len(b) }

// This test is here because no test of this package decodes with Aliased, after which Append
// no longer writes into its buffer directly.
func TestAppendIntoItsBuffer(t *testing.T) {
	for name, c := range map[string]struct {
		marshal func(any) ([]byte, error)
		append  func([]byte, any) ([]byte, error)
	}{"json": {json.Marshal, json.Append}, "msgpack": {msgpack.Marshal, msgpack.Append}, "proto": {proto.Marshal, proto.Append}} {
		direct := 0
		enough := enginetest.Run(t, 6000, func(r enginetest.Rand) error {
			v := enginetest.Values{}.New(reflect.TypeFor[plain](), r.Uint64()).Interface()
			if r.Chance(80) {
				v = &plain{ID: int64(r.Bits()), Name: "a name", Parts: make([]part, r.IntN(4))}
			}
			want, wantErr := c.marshal(v)
			start, room := r.IntN(9), enginetest.Pick(r, len(want), len(want)+r.IntN(200), len(want)+4000)
			buf := bytes.Repeat([]byte{0xee}, start+room+64)
			got, err := c.append(buf[:start:start+room], v)
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || !bytes.Equal(got[start:], want) {
				return fmt.Errorf("%s: got %q, %w; want %q, %w", name, got, err, want, wantErr)
			}
			if changed(buf[:start]) || changed(buf[start+room:]) {
				return fmt.Errorf("%s: Append wrote outside the spare capacity", name)
			}
			if changed(buf[len(got):]) {
				direct++
			}
			return nil
		})
		if enough && simd.HasJSONKernels() && direct == 0 {
			t.Errorf("%s: no value was written directly", name)
		}
	}
}
