package json_test

import (
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

func TestRPCMethods(t *testing.T) {
	c, err := json.New(json.Config{MaxSize: enginetest.RPCLimit, Ownership: json.Aliased})
	if err != nil {
		t.Fatal(err)
	}
	enginetest.CheckRPC(t, c)
}
