package protojson_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/protojson"
)

func rpcCodec(t *testing.T) *protojson.Codec {
	c, err := protojson.New(protojson.Config{MaxSize: 5000, Ownership: protojson.Aliased})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestRPCMethodsWriteTheSameText(t *testing.T) {
	c := rpcCodec(t)
	m, err := structpb.NewStruct(map[string]any{"d": 4, "b": 2, "a": 1, "c": 3})
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"a":1,"b":2,"c":3,"d":4}`
	for range 10 {
		var out bytes.Buffer
		stable, err := c.MarshalStable(m)
		appended, again := c.MarshalAppend(stable, m)
		err = errors.Join(err, again, c.MarshalWrite(t.Context(), &out, m), c.MarshalWriteStable(t.Context(), &out, m))
		if err != nil || string(appended) != want+want || out.String() != want+want {
			t.Fatalf("got %s and %s, %v", appended, &out, err)
		}
	}
}

func TestUnmarshalReadKeepsNothingOfItsBuffer(t *testing.T) {
	c := rpcCodec(t)
	names := []string{"first", strings.Repeat("long", 1000), "other"}
	got := make([]typepb.Field, len(names))
	for i, name := range names {
		if err := c.UnmarshalRead(t.Context(), iotest.HalfReader(strings.NewReader(`{"name":"`+name+`"}`)), &got[i]); err != nil {
			t.Fatal(err)
		}
	}
	for i, name := range names {
		if got[i].GetName() != name {
			t.Errorf("%.10q became %.10q", name, got[i].GetName())
		}
	}
}

func TestRPCMethodsFail(t *testing.T) {
	c, ctx := rpcCodec(t), t.Context()
	large := strings.NewReader(strings.Repeat(" ", 1<<20))
	if _, ok := errors.AsType[*protojson.LimitError](c.UnmarshalRead(ctx, large, new(typepb.Field))); !ok || large.Len() < 1<<19 {
		t.Errorf("past the limit: refused %v, with %d bytes unread", ok, large.Len())
	}
	if err := c.UnmarshalRead(ctx, strings.NewReader(""), new(typepb.Field)); err == nil || errors.Is(err, io.EOF) {
		t.Errorf("no input gave %v, which Connect must not take for the end of a stream", err)
	}
	if err := c.UnmarshalRead(ctx, iotest.ErrReader(io.ErrNoProgress), new(typepb.Field)); !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("a failed read gave %v", err)
	}
	_, closed := io.Pipe()
	closed.Close()
	if err := c.MarshalWrite(ctx, closed, new(typepb.Field)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed write gave %v", err)
	}
	var out bytes.Buffer
	if err := c.MarshalWrite(ctx, &out, &typepb.Field{Name: "\xff"}); err == nil || out.Len() > 0 {
		t.Errorf("text that is not UTF-8 gave %q, %v", &out, err)
	}
}
