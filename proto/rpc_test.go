package proto_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/proto"
)

func TestRPCMethods(t *testing.T) {
	c, err := proto.New(proto.Config{MaxSize: enginetest.RPCLimit, Ownership: proto.Aliased})
	if err != nil {
		t.Fatal(err)
	}
	enginetest.CheckRPC(t, c)
}

func TestStableMethodsSortMaps(t *testing.T) {
	type counts struct {
		ByName map[string]string `protobuf:"1"`
		ByID   map[int32]int32   `protobuf:"2"`
	}
	v := &counts{map[string]string{}, map[int32]int32{}}
	for i := range int32(20) {
		v.ByName[string('a'+i)], v.ByID[i] = "x", i
	}
	plain, err := proto.New(proto.Config{})
	sorting, again := proto.New(proto.Config{Deterministic: true})
	if err := errors.Join(err, again); err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	want, err := sorting.Marshal(v)
	got, again := plain.MarshalStable(v)
	if err := errors.Join(err, again, plain.MarshalWriteStable(t.Context(), &written, v)); err != nil || !bytes.Equal(got, want) || !bytes.Equal(written.Bytes(), want) {
		t.Errorf("got %x and %x, want %x: %v", got, &written, want, err)
	}
}
