package protojson_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/protojson"
)

func typeOf(m pb.Message) protoreflect.MessageType { return m.ProtoReflect().Type() }

// generatedTypes returns those of testpb, a descriptor, and each well-known type.
func generatedTypes() []protoreflect.MessageType {
	types, known := append(prototest.TypesIn("wirefit.test."), typeOf(&descriptorpb.FieldDescriptorProto{})), new(testpb.WellKnown).ProtoReflect()
	for _, field := range prototest.Fields(known.Descriptor()) {
		if strings.HasPrefix(string(field.Name()), "one_") && field.Message() != nil {
			types = append(types, known.NewField(field).Message().Type())
		}
	}
	return types
}

func TestGeneratedTypes(t *testing.T) {
	var c comparison
	types, complete := generatedTypes(), 0
	for _, typ := range types {
		t.Run(string(typ.Descriptor().Name()), func(t *testing.T) {
			rounds := 40 + 3*min(typ.Descriptor().Fields().Len(), 30)
			if prototest.Run(t, rounds, func(r enginetest.Rand) error { return c.round(r, typ) }) {
				complete++
			}
		})
	}
	if complete == len(types) {
		c.requireVariety(t)
	}
}

// TestBuiltTypes tests types that are generated as it runs: from random schemas,
// and from those of the public payloads.
func TestBuiltTypes(t *testing.T) {
	prototest.WithBuiltTypes(t, func(types []protoreflect.MessageType) {
		t.Run("random", func(t *testing.T) {
			var c comparison
			if prototest.Run(t, 1000, func(r enginetest.Rand) error {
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
	if len(data) > 200<<10 {
		t.Skip("protobuf-go would take seconds")
	}
	var c comparison
	m, before := typ.New().Interface(), protojson.ReferenceCalls()
	if err := pb.Unmarshal(data, m); err != nil {
		t.Fatal(err)
	}
	text, err := referenceMarshal(protojson.MarshalOptions{}, m)
	err = errors.Join(err, c.marshal(protojson.MarshalOptions{}, m), c.unmarshal(protojson.UnmarshalOptions{}, text, typ, 1))
	// OTLP's examples are also there as their authors wrote them. Their hexadecimal ids pass for base64.
	if _, name, ok := strings.Cut(t.Name(), "/otlp/"); ok && err == nil {
		text, err = os.ReadFile(filepath.Join(os.Getenv("WIREFIT_TESTDATA"), "protobuf", "otlp", strings.TrimSuffix(name, ".binpb")+".json"))
		err = errors.Join(err, c.unmarshal(protojson.UnmarshalOptions{}, text, typ, 1))
	}
	if handed := protojson.ReferenceCalls() - before; err != nil || handed > 0 || c.refused > 0 {
		t.Fatalf("handed over %d times and refused %d times; error: %v", handed, c.refused, err)
	}
	prototest.Run(t, min(20_000/len(data), 20), func(r enginetest.Rand) error {
		return errors.Join(
			c.marshal(randomMarshalOptions(r), m),
			c.unmarshal(randomUnmarshalOptions(r), respell(r, typ.Descriptor(), text), typ, r.Uint64()))
	})
}

func TestDynamicMessages(t *testing.T) {
	var c comparison
	types := generatedTypes()
	prototest.Run(t, 100, func(r enginetest.Rand) error {
		return c.round(r, dynamicpb.NewMessageType(enginetest.Pick(r, types...).Descriptor()))
	})
}

func TestLegacyMessages(t *testing.T) {
	var c comparison
	typ, codec := typeOf(protoadapt.MessageV2Of(new(testpb.Legacy))), codecFor(protojson.Config{AllowPartial: true})
	prototest.Run(t, 50, func(r enginetest.Rand) error { return c.round(r, typ) })

	// A Codec takes one as it is.
	const text = `{"id":1,"deltas":["-2"]}`
	m := new(testpb.Legacy)
	err := codec.Unmarshal([]byte(text), m)
	got, marshalErr := codec.Marshal(m)
	if err := errors.Join(err, marshalErr, textDiff(got, []byte(text))); err != nil {
		t.Error(err)
	}
}

// TestDecodedMessagesAreIndependent changes decoded messages through protobuf-go, which
// appends to their slices and writes through their pointers. That would show in
// neighbours which shared memory with them.
func TestDecodedMessagesAreIndependent(t *testing.T) {
	types := generatedTypes()
	prototest.Run(t, 400, func(r enginetest.Rand) error {
		typ, o := enginetest.Pick(r, types...), protojson.UnmarshalOptions{AllowPartial: true}
		text, err := referenceMarshal(protojson.MarshalOptions{AllowPartial: true}, prototest.RandomMessage(typ, r.Uint64()))
		got, want := typ.New().Interface(), typ.New().Interface()
		more, merge := prototest.Canonical(prototest.RandomMessage(typ, r.Uint64())), pb.UnmarshalOptions{Merge: true, AllowPartial: true}
		if err != nil || referenceUnmarshal(o, text, want) != nil || merge.Unmarshal(more, want) != nil {
			return nil
		}
		return enginetest.WithArena(func(a *arena.Arena) error {
			return within(string(text), errors.Join(randomWay(r).read(o, a, text, got), merge.Unmarshal(more, got), prototest.Diff(got, want)))
		})
	})
}
