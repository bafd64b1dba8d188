//go:build (linux || darwin) && !purego

package simd

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
	"unsafe"
)

func TestFieldLayoutsAreThoseOfTheGenerator(t *testing.T) {
	var put Put
	var pack Pack
	got := []uintptr{
		unsafe.Offsetof(put.Tag), unsafe.Offsetof(put.TagSize), unsafe.Offsetof(put.Offset), unsafe.Offsetof(put.Op),
		unsafe.Offsetof(put.Pointer), unsafe.Offsetof(put.Zero), unsafe.Sizeof(put), PutRoom,
		unsafe.Offsetof(pack.Key), unsafe.Offsetof(pack.KeySize), unsafe.Offsetof(pack.Offset), unsafe.Offsetof(pack.EmptyWord),
		unsafe.Offsetof(pack.OmitEmpty), unsafe.Offsetof(pack.Op), unsafe.Sizeof(pack), PackRoom,
	}
	if want := []uintptr{0, 8, 16, 24, 25, 26, 32, 160, 0, 32, 40, 48, 56, 57, 64, 320}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// longTag and longKey are the longest that a field can have.
const longTag, longKey = "\xfa\xff\xff\xff\x0f", "\xbf0123456789012345678901234567890"

// put writes one field with the least room that the kernel accepts, before which
// lies a guard page. Want is nil if it is to stop.
func (b bench) put(op PutOp, value unsafe.Pointer, room int, want []byte) {
	puts := []Put{{Tag: binary.LittleEndian.Uint64([]byte("\x00\x00\x00" + longTag)), TagSize: 5, Op: op, Zero: true}}
	start, done := PutFields(unsafe.Pointer(&b.out[0]), room, value, puts)
	if got := b.out[start:room]; !bytes.Equal(got, want) || (done == 1) != (want != nil) {
		b.Fatalf("op %d: wrote %q as %d fields, want %q", op, got, done, want)
	}
}

// pack is like put, with the guard page after the room.
func (b bench) pack(op PackOp, value unsafe.Pointer, room int, want []byte) {
	out := b.output(room)
	end, done, _ := PackFields(out, 0, value, []Pack{{Key: [32]byte([]byte(longKey)), KeySize: 32, Op: op}})
	if got := out[:end]; !bytes.Equal(got, want) || (done == 1) != (want != nil) {
		b.Fatalf("op %d: wrote %q as %d fields, want %q", op, got, done, want)
	}
}

func fieldBench(t *testing.T) bench {
	if Path() == "go" {
		t.Skip("no assembly runs here")
	}
	return newBench(t)
}

func TestStringFieldsAtEveryLength(t *testing.T) {
	b := fieldBench(t)
	check := func(s string) {
		var put, pack []byte
		if len(s) < 128 && utf8.ValidString(s) {
			put = append(append([]byte(longTag), byte(len(s))), s...)
		}
		if len(s) < 32 {
			pack = append(append([]byte(longKey), 0xa0+byte(len(s))), s...)
		} else if len(s) < 256 {
			pack = append(append([]byte(longKey), 0xd9, byte(len(s))), s...)
		}
		b.put(PutString, unsafe.Pointer(&s), PutRoom, put)
		b.pack(PackString, unsafe.Pointer(&s), PackRoom, pack)
		b.put(PutString, unsafe.Pointer(&s), PutRoom-1, nil)
		b.pack(PackString, unsafe.Pointer(&s), PackRoom-1, nil)
	}
	letters := strings.Repeat("abcdefghijklmnopqrstuvwxyz0123456", 8)
	for n := range len(letters) {
		b.place(letters[:n], check)
		for at := range n {
			for _, odd := range []string{"\xff", "é", "名", "\xe5\x90"} {
				b.place((letters[:at] + odd + letters[at:])[:n], check)
			}
		}
	}
}

func TestIntegerFieldsAtEveryWidth(t *testing.T) {
	b := fieldBench(t)
	for bit := range 64 {
		for _, x := range []uint64{1 << bit, 1<<bit - 1} {
			var put, pack []byte
			if x < 1<<56 {
				put = binary.AppendUvarint([]byte(longTag), x)
			}
			for log, code := range []byte{0xcc, 0xcd, 0xce, 0xcf} {
				if size := 1 << log; pack == nil && x < 1<<63 && (size == 8 || x < 1<<(8*size)) {
					pack = append(append([]byte(longKey), code), binary.BigEndian.AppendUint64(nil, x)[8-size:]...)
				}
			}
			if x < 128 {
				pack = append([]byte(longKey), byte(x))
			}
			b.put(PutVarint64, unsafe.Pointer(&x), PutRoom, put)
			var packed []byte
			if put != nil {
				packed = slices.Concat([]byte(longTag), []byte{byte(len(put) - 4), 7}, put[5:])
			}
			b.put(PutPacked64, unsafe.Pointer(&[]uint64{7, x}), 2*PutRoom, packed)
			b.pack(PackInt64, unsafe.Pointer(&x), PackRoom, pack)
		}
	}
}

func TestASliceOfStringsIsWrittenWholeOrNotAtAll(t *testing.T) {
	b := fieldBench(t)
	list := []string{"a", ""}
	b.put(PutStrings, unsafe.Pointer(&list), 2*PutRoom, []byte(longTag+"\x01a"+longTag+"\x00"))
	b.pack(PackStrings, unsafe.Pointer(&list), 2*PackRoom, []byte(longKey+"\x92\xa1a\xa0"))
	for _, list := range [][]string{{"a", strings.Repeat("x", 256), "b"}, slices.Repeat([]string{strings.Repeat("x", 100)}, 15)} {
		b.put(PutStrings, unsafe.Pointer(&list), 2*PutRoom, nil)
		b.pack(PackStrings, unsafe.Pointer(&list), 2*PackRoom, nil)
	}
}
