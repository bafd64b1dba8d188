package proto

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func TestVarintsOfEveryLength(t *testing.T) {
	for size := 1; size <= maxVarint+1; size++ {
		for last := range 0x80 {
			for _, after := range []string{"", "\x01", "\xff\xff\xff"} {
				b := append(append(bytes.Repeat([]byte{0xa5}, size-1), byte(last)), after...)
				want, wantEnd := protowire.ConsumeVarint(b)
				if got, end := consumeVarint(string(b), 0); got != want || max(end, -1) != max(wantEnd, -1) {
					t.Fatalf("consumeVarint(%x) = %d, %d, want %d, %d", b, got, end, want, wantEnd)
				}
			}
		}
	}
}

func TestLongPackedLists(t *testing.T) {
	type list struct {
		Numbers []uint64 `protobuf:"1"`
	}
	r := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{7, 21, 56, 57, 64} {
		for count := 1; count < 300; count++ {
			var want, got list
			var packed []byte
			for i := range count {
				want.Numbers = append(want.Numbers, r.Uint64()>>(64-width)>>r.IntN(width))
				packed = protowire.AppendVarint(packed, want.Numbers[i])
			}
			field := protowire.AppendBytes([]byte{0x0a}, packed)
			if err := Unmarshal(field, &got); err != nil || !slices.Equal(got.Numbers, want.Numbers) {
				t.Fatalf("%x gave %v, %v", field, got, err)
			}
			damaged := protowire.AppendBytes([]byte{0x0a}, slices.Concat(packed, bytes.Repeat([]byte{0x80}, 9+count), []byte{2}, packed))
			if Unmarshal(damaged, new(list)) == nil {
				t.Fatalf("%x was accepted", damaged)
			}
		}
	}
}
