package proto_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	pb "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/proto"
)

// TestMalformedInput puts each fault behind valid fields, at the top and in a
// sub-message that valid fields follow. The offset must lie in the fault.
func TestMalformedInput(t *testing.T) {
	const valid = "1005 720161"
	for _, c := range []struct {
		name, fault string
		cut         bool
	}{
		{"cut tag", "80", true},
		{"no value", "10", true},
		{"cut varint", "10 8080", true},
		{"cut fixed32", "65 000000", true},
		{"cut fixed64", "69 00000000000000", true},
		{"cut length", "72 80", true},
		{"cut string", "72 03 6161", true},
		{"cut packed varint", "d202 02 0180", true},
		{"cut packed fixed32", "8203 05 0100000002", true},
		{"cut map key", "9205 01 08", true},
		{"unended group", "c33e 0801", true},
		{"string of 2 GiB", "72 ffffffff07", true},
		{"bytes of 4 GiB and one", "7a 8180808010 61", true},
		{"packed run of 1 GiB", "aa03 8080808004", true},
		{"message of 2^63 bytes", "8a01 80808080808080808001", true},
		{"element of 2^64-1 bytes", "ca03 00 ca03" + minusOne, true},
		{"map value of 2 GiB", "e205 06 12 ffffffff07", true},
		{"unknown field of 2 GiB", "c23e ffffffff07", true},
		{"value of eleven bytes", "10 8080808080808080808000", false},
		{"value of 65 bits", "10 ffffffffffffffffff02", false},
		{"packed value of 65 bits", "d202 0a ffffffffffffffffff02", false},
		{"unknown value of 65 bits", "c03e ffffffffffffffffff02", false},
		{"tag of eleven bytes", "9080808080808080808000 01", false},
		{"length of eleven bytes", "72 8080808080808080808000", false},
		{"field 0", "00 00", false},
		{"field 2^29", "8080808010 00", false},
		{"field 2^32+2", "908080808001 00", false},
		{"wire type 6", "16 00", false},
		{"wire type 7", "17 00", false},
		{"end of no group", "14", false},
		{"end of another group", "c33e cc3e", false},
		{"invalid UTF-8", "72 02 c080", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			fault := unhex(c.fault)
			top := append(unhex(valid), fault...)
			nested := record{17, protowire.BytesType, top}.bytes()
			for end, data := range map[int][]byte{len(top): top, len(nested): append(nested, unhex(strings.Repeat(valid, 4))...)} {
				if pb.Unmarshal(data, new(testpb.Kinds3)) == nil {
					t.Fatalf("protobuf-go accepts %x", data)
				}
				for _, target := range []any{new(testpb.Kinds3), new(testpb.OpaqueKinds), new(plainKinds)} {
					var err error
					used := enginetest.Allocated(func() { err = proto.Unmarshal(data, target) })
					at := int(offsetOf(err))
					if !isA[*proto.SyntaxError](err) || at < end-len(fault) || at > end || errors.Is(err, io.ErrUnexpectedEOF) != c.cut {
						t.Errorf("%x into %T: %s; want an offset from %d to %d, and cut=%t", data, target, errorText(err), end-len(fault), end, c.cut)
					}
					if used > 32<<10 && !enginetest.Race {
						t.Errorf("%x into %T: allocated %d bytes", data, target, used)
					}
				}
			}
		})
	}
}

func TestEveryTruncation(t *testing.T) {
	types := generatedTypes()
	var c comparison
	prototest.Run(t, 100, func(r enginetest.Rand) error {
		typ := enginetest.Pick(r, types...)
		data := canonical(prototest.RandomMessage(typ, r.Uint64()))
		for size := range min(len(data), 400) {
			if err := c.unmarshal(proto.Config{}, data[:size], typ.New().Interface(), typ.New().Interface()); err != nil {
				return err
			}
		}
		return nil
	})
}

// nest returns a message with depth others in it, each inside the last. The
// fields that hold them have the given numbers in turn, from the outside in.
func nest(depth int, numbers ...protowire.Number) []byte {
	var reversed []byte
	for level := depth - 1; level >= 0; level-- {
		head := protowire.AppendTag(nil, numbers[level%len(numbers)], protowire.BytesType)
		head = protowire.AppendVarint(head, uint64(len(reversed)))
		slices.Reverse(head)
		reversed = append(reversed, head...)
	}
	slices.Reverse(reversed)
	return reversed
}

func nestGroups(depth int, number protowire.Number) []byte {
	return slices.Concat(
		bytes.Repeat(protowire.AppendTag(nil, number, protowire.StartGroupType), depth),
		bytes.Repeat(protowire.AppendTag(nil, number, protowire.EndGroupType), depth))
}

// nestings are the ways in which input can be deep, with the targets for each.
// The first target is generated.
var nestings = []struct {
	name    string
	input   func(depth int) []byte
	targets []any
}{
	{"field", func(n int) []byte { return nest(n, 1) }, []any{new(testpb.Tree), new(testpb.OpaqueTree), new(plainTree)}},
	{"list", func(n int) []byte { return nest(n, 2) }, []any{new(testpb.Tree), new(testpb.OpaqueTree), new(plainTree)}},
	{"map", func(n int) []byte { return nest(n, 3, 2) }, []any{new(testpb.Tree), new(testpb.OpaqueTree), new(plainTree)}},
	{"oneof", func(n int) []byte { return nest(n, 4) }, []any{new(testpb.Tree), new(testpb.OpaqueTree), new(plainTree)}},
	{"group", func(n int) []byte { return nestGroups(n, 11) }, []any{new(testpb.Features)}},
	{"opaque", func(n int) []byte { return nest(n, 3, 2) }, []any{new(testpb.Holder)}},
	{"extension range", func(n int) []byte { return nest(n, 2) }, []any{new(testpb.Unextended), new(testpb.OpaqueExtendable)}},
	{"hybrid", func(n int) []byte { return nest(n, 2) }, []any{new(testpb.Hybrid)}},
	{"opaque further in", func(n int) []byte { return nest(n, 2, 2, 2, 3) }, []any{new(testpb.Holder)}},
}

func TestDepthAtItsEdge(t *testing.T) {
	for _, c := range nestings {
		for _, limit := range []int{1, 2, 3, 4, 5, 100, 0} {
			config := proto.Config{MaxDepth: limit, AllowPartial: true}
			most := cmp.Or(limit, 10_000)
			for _, depth := range []int{most, most + 1} {
				data := c.input(depth - 1)
				if err := referenceDecode(config, data, c.targets[0].(pb.Message)); (err != nil) != (depth > most) {
					t.Fatalf("%s, depth %d of %d: protobuf-go says %v", c.name, depth, most, err)
				}
				for _, target := range c.targets {
					err := codecFor(config).Unmarshal(data, target)
					if depth <= most && err != nil || depth > most && !isA[*proto.LimitError](err) || offsetOf(err) > int64(len(data)) {
						t.Errorf("%s, depth %d of %d, into %T: %s", c.name, depth, most, target, errorText(err))
					}
				}
			}
		}
	}
}

func TestUnknownGroupsAtTheirEdge(t *testing.T) {
	var c comparison
	for depth := 9_999; depth <= 10_003; depth++ {
		for _, config := range []proto.Config{{}, {MaxDepth: 2}} {
			if err := c.both(config, typeOf(&testpb.Tree{}), nestGroups(depth, 1000)); err != nil {
				t.Errorf("depth %d: %v", depth, err)
			}
		}
	}
}

// TestDeepInputCostsLittle checks that the cost of refusing deep input is set by
// the limit on depth, and not by the size of the input.
func TestDeepInputCostsLittle(t *testing.T) {
	const depth = 100_000
	check := func(name string, data []byte, target any) {
		var err error
		used := enginetest.Allocated(func() { err = proto.Unmarshal(data, target) })
		if offsetOf(err) < 0 || len(err.Error()) > 2000 || used > 8<<20 && !enginetest.Race {
			t.Errorf("%s into %T: allocated %d bytes for %s, of %d bytes", name, target, used, errorText(err), len(fmt.Sprint(err)))
		}
	}
	for _, c := range nestings {
		data := c.input(depth)
		for _, target := range c.targets {
			check(c.name, data, target)
		}
	}
	check("unknown groups", nestGroups(depth, 1000), new(plainTree))
	check("open lists", nest(depth, 8, 1), new(any))
	check("open objects", nest(depth, 9, 1, 2), new(any))
}

func TestCyclesAreErrors(t *testing.T) {
	tree, listed, mapped, holder := new(testpb.Tree), new(testpb.Tree), new(testpb.Tree), new(testpb.Holder)
	tree.Child, listed.Children, mapped.Index, holder.Child = tree, []*testpb.Tree{listed}, map[int32]*testpb.Tree{1: mapped}, holder
	plain, slice, list, object := new(plainTree), make([]plainTree, 1), make([]any, 1), map[string]any{}
	plain.Next, slice[0].Children, list[0], object["self"] = plain, slice, list, object
	opaque, opaqueListed, extendable := new(testpb.OpaqueTree), new(testpb.OpaqueTree), new(testpb.Unextended)
	opaque.SetChild(opaque)
	opaqueListed.SetChildren([]*testpb.OpaqueTree{opaqueListed})
	extendable.Child = extendable
	for i, v := range []any{tree, listed, mapped, holder, opaque, opaqueListed, extendable, plain, slice, list, object} {
		if err := refusesToEncode[*proto.UnsupportedValueError](proto.Config{}, v, errors.New("a cycle")); err != nil {
			t.Errorf("value %d, a %T: %v", i, v, err)
		}
	}
}

func TestMaxSizeAtItsEdge(t *testing.T) {
	data := canonical(&testpb.Tree{Label: "0123456789"})
	for _, target := range []any{new(testpb.Tree), new(plainTree), new(testpb.Opaque)} {
		if err := codecFor(proto.Config{MaxSize: len(data)}).Unmarshal(data, target); err != nil {
			t.Errorf("%T at the limit: %v", target, err)
		}
		if err := codecFor(proto.Config{MaxSize: len(data) - 1}).Unmarshal(data, target); !isA[*proto.LimitError](err) {
			t.Errorf("%T past the limit: %s", target, errorText(err))
		}
	}
}
