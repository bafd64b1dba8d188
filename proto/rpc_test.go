package proto_test

import (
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
