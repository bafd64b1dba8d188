package protobufgo

import (
	"testing"

	opaque "google.golang.org/protobuf/cmd/protoc-gen-go/testdata/nameclash/test_name_clash_opaque"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Both messages have an int32 as field 1, but only the opaque one gives it presence.
func TestOpaqueBridge(t *testing.T) {
	to := ToOpaque[opaque.M1](func(n *int32) (*wrapperspb.Int32Value, error) { return wrapperspb.Int32(*n), nil })
	from := FromOpaque[opaque.M1](func(m *wrapperspb.Int32Value, n *int32) error {
		*n = m.GetValue()
		return nil
	})
	for _, n := range []int32{0, 7} {
		back := int32(-1)
		m, err := to(&n)
		if err != nil || m.GetFoo() != n || m.HasFoo() != (n != 0) {
			t.Fatalf("%d became %v: %v", n, m, err)
		}
		if err := from(m, &back); err != nil || back != n {
			t.Errorf("%d came back as %d: %v", n, back, err)
		}
	}
	if err := from(opaque.M1_builder{Foo: new(int32(0))}.Build(), new(int32)); err == nil {
		t.Error("a zero that is present passed for an absent one")
	}
}
