package msgwalk

import (
	"errors"
	"io"
	"math"
	"testing"
	"time"

	"github.com/wirefit/wirefit/msgpack"
)

func TestRead(t *testing.T) {
	for _, c := range []struct {
		in, format string
		kind       Kind
		n          int64
		payload    string
	}{
		{"\x7f", "positive fixint", Uint, 127, ""},
		{"\xe0", "negative fixint", Int, -32, ""},
		{"\xc0", "nil", Nil, 0, ""},
		{"\xc3", "true", Bool, 1, ""},
		{"\xcd\x01\x02", "uint 16", Uint, 258, ""},
		{"\xd0\x05", "int 8", Uint, 5, ""},
		{"\xd2\xff\xff\xff\xfe", "int 32", Int, -2, ""},
		{"\xd3\x80\x00\x00\x00\x00\x00\x00\x00", "int 64", Int, math.MinInt64, ""},
		{"\xca\x3f\x80\x00\x00", "float 32", Float32, 0x3f800000, ""},
		{"\xa2hi", "fixstr", Str, 2, "hi"},
		{"\xc5\x00\x01x", "bin 16", Bin, 1, "x"},
		{"\xd5\x07ab", "fixext 2", Ext, 2, "ab"},
		{"\xc7\x03\x07abc", "ext 8", Ext, 3, "abc"},
		{"\xdd\xff\xff\xff\xff", "array 32", Array, math.MaxUint32, ""},
		{"\x83", "fixmap", Map, 3, ""},
	} {
		in := []byte(c.in)
		h, payload, err := Read(in)
		if err != nil || h.Format() != c.format || h.Kind != c.kind || h.Int() != c.n || string(payload) != c.payload ||
			int(h.Size)+len(payload) != len(in) || (h.ExtType == 7) != (c.kind == Ext) {
			t.Errorf("%x: %s %+v %q, %v", in, h.Format(), h, payload, err)
		}
		if n := testing.AllocsPerRun(1, func() { _, _, _ = Read(in) }); n > 0 {
			t.Errorf("%x: %v allocations", in, n)
		}
		for size := range in {
			if _, _, err := Read(in[:size]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%x: %v", in[:size], err)
			}
		}
	}
	if _, _, err := Read([]byte{0xc1}); !errors.Is(err, ErrNeverUsed) {
		t.Errorf("0xc1: %v", err)
	}
}

func TestTimestamp(t *testing.T) {
	for _, want := range []time.Time{time.Unix(1<<32-1, 0), time.Unix(1<<34-1, 999999999), time.Unix(-1, 1)} {
		wire, _ := msgpack.Marshal(want)
		h, payload, _ := Read(wire)
		if got, err := Timestamp(payload); err != nil || h.ExtType != TimestampType || !got.Equal(want) {
			t.Errorf("%x: %v, %v; want %v", wire, got, err, want)
		}
	}
	for _, bad := range []string{"", "\xff\xff\xff\xff\x00\x00\x00\x00", "\x00\x00\x00\x00\x7f\xff\xff\xff\xff\xff\xff\xff"} {
		if got, err := Timestamp([]byte(bad)); err == nil {
			t.Errorf("%x: %v", bad, got)
		}
	}
}
