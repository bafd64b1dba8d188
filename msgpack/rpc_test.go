package msgpack_test

import (
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

func TestRPCMethods(t *testing.T) {
	c, err := msgpack.New(msgpack.Config{MaxSize: enginetest.RPCLimit, Ownership: msgpack.Aliased})
	if err != nil {
		t.Fatal(err)
	}
	enginetest.CheckRPC(t, c)
}
