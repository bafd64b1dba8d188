package proto_test

import (
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/proto"
)

// TestBuiltTypes tests types that are generated as it runs: from random schemas,
// and from those of the public payloads.
func TestBuiltTypes(t *testing.T) {
	prototest.WithBuiltTypes(t, func(types []protoreflect.MessageType) {
		t.Run("random", func(t *testing.T) {
			var c comparison
			if prototest.Run(t, 2000, func(r enginetest.Rand) error {
				typ := enginetest.Pick(r, types...)
				return prototest.Explain(c.round(r, typ), typ)
			}) {
				c.requireVariety(t)
			}
		})
		t.Run("payloads", func(t *testing.T) { prototest.EachPayload(t, testPayload) })
	})
}

func testPayload(t *testing.T, typ protoreflect.MessageType, data []byte) {
	var c comparison
	if err := c.both(proto.Config{}, typ, data); err != nil || c.refused > 0 {
		t.Fatalf("refused %d times; error: %v", c.refused, err)
	}
	prototest.Run(t, min(1+200_000/len(data), 100), func(r enginetest.Rand) error {
		return c.both(enginetest.Pick(r, decodeConfigs...), typ, mutate(r, typ.Descriptor(), data))
	})
}
