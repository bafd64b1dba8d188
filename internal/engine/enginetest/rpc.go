package enginetest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/wirefit/wirefit/internal/engine/fault"
)

// An RPCCodec has the methods that gRPC and Connect call.
type RPCCodec interface {
	Marshal(v any) ([]byte, error)
	MarshalAppend(dst []byte, v any) ([]byte, error)
	MarshalWrite(ctx context.Context, w io.Writer, v any) error
	UnmarshalRead(ctx context.Context, r io.Reader, v any) error
}

// RPCLimit is the MaxSize that [CheckRPC] expects.
const RPCLimit = 5000

// CheckRPC tests a codec whose Config has [RPCLimit] and aliases its input.
func CheckRPC(t *testing.T, c RPCCodec) {
	type note struct {
		Text string `protobuf:"1"`
	}
	ctx, errBroken := t.Context(), errors.New("broken")
	var sent, got []note
	for _, text := range []string{"first", "", strings.Repeat("long", 1000), "other"} {
		var out bytes.Buffer
		want, err := c.Marshal(note{text})
		appended, again := c.MarshalAppend([]byte("x"), note{text})
		if err := errors.Join(err, again, c.MarshalWrite(ctx, &out, note{text})); err != nil || out.String() != string(want) || string(appended) != "x"+string(want) {
			t.Errorf("wrote %q and %q, want %q: %v", &out, appended, want, err)
		}
		sent, got = append(sent, note{text}), append(got, note{})
		if err := c.UnmarshalRead(ctx, iotest.DataErrReader(iotest.HalfReader(&out)), &got[len(got)-1]); err != nil {
			t.Error(err)
		}
	}
	if err := Diff(got, sent); err != nil {
		t.Errorf("after the buffer was used again: %v", err)
	}

	large := strings.NewReader(strings.Repeat(" ", 1000*RPCLimit))
	if _, ok := errors.AsType[*fault.LimitError](c.UnmarshalRead(ctx, large, new(note))); !ok || large.Len() < 900*RPCLimit {
		t.Errorf("past the limit: refused %v, with %d bytes unread", ok, large.Len())
	}
	_, closed := io.Pipe()
	closed.Close()
	if err := c.MarshalWrite(ctx, closed, note{"a"}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed write gave %v", err)
	}
	if err := c.UnmarshalRead(ctx, iotest.ErrReader(errBroken), new(note)); !errors.Is(err, errBroken) {
		t.Errorf("a failed read gave %v", err)
	}
	var out bytes.Buffer
	if err := c.MarshalWrite(ctx, &out, make(chan int)); err == nil || out.Len() > 0 {
		t.Errorf("a channel gave %q, %v", &out, err)
	}
}
