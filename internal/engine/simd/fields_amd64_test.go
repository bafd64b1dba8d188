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
		unsafe.Offsetof(put.Pointer), unsafe.Offsetof(put.Zero), unsafe.Sizeof(put), PutSpace,
		unsafe.Offsetof(pack.Key), unsafe.Offsetof(pack.KeySize), unsafe.Offsetof(pack.Offset), unsafe.Offsetof(pack.EmptyWord),
		unsafe.Offsetof(pack.OmitEmpty), unsafe.Offsetof(pack.Op), unsafe.Sizeof(pack), PackSpace,
	}
	if want := []uintptr{0, 8, 16, 24, 25, 26, 32, 192, 0, 32, 40, 48, 56, 57, 64, 320}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// longTag and longKey are the longest that a field can have.
const longTag, longKey = "\xfa\xff\xff\xff\x0f", "\xbf0123456789012345678901234567890"

// runPut writes one field into room bytes that follow a guard page.
func (b fixture) runPut(op PutOp, value unsafe.Pointer, room int) (written []byte, taken bool) {
	puts := []Put{{Tag: binary.LittleEndian.Uint64([]byte("\x00\x00\x00" + longTag)), TagSize: 5, Op: op, Zero: true}}
	start, done := PutFields(&b.out[0], room, (*byte)(value), puts)
	return b.out[start:room], done == 1
}

// runPack is like runPut, with the guard page after the room.
func (b fixture) runPack(op PackOp, value unsafe.Pointer, room int) (written []byte, taken bool) {
	out := b.output(room)
	end, done, _ := PackFields(out, 0, (*byte)(value), []Pack{{Key: [32]byte([]byte(longKey)), KeySize: 32, Op: op}})
	return out[:end], done == 1
}

// put checks what runPut writes. Want is nil if the kernel is to stop.
func (b fixture) put(op PutOp, value unsafe.Pointer, room int, want []byte) {
	if got, taken := b.runPut(op, value, room); !bytes.Equal(got, want) || taken != (want != nil) {
		b.Fatalf("op %d: wrote %q, taken %t; want %q", op, got, taken, want)
	}
}

func (b fixture) pack(op PackOp, value unsafe.Pointer, room int, want []byte) {
	if got, taken := b.runPack(op, value, room); !bytes.Equal(got, want) || taken != (want != nil) {
		b.Fatalf("op %d: wrote %q, taken %t; want %q", op, got, taken, want)
	}
}

func needAssembly(t testing.TB) {
	if Path() == "go" {
		t.Skip("no assembly runs here")
	}
}

func fieldFixture(t *testing.T) fixture {
	needAssembly(t)
	return newFixture(t)
}

func (b fixture) checkStringField(s string) {
	var put, pack []byte
	if len(s) < 128 && utf8.ValidString(s) {
		put = append(append([]byte(longTag), byte(len(s))), s...)
	}
	if len(s) < 32 {
		pack = append(append([]byte(longKey), 0xa0+byte(len(s))), s...)
	} else if len(s) < 256 {
		pack = append(append([]byte(longKey), 0xd9, byte(len(s))), s...)
	}
	b.put(PutString, unsafe.Pointer(&s), PutSpace, put)
	b.pack(PackString, unsafe.Pointer(&s), PackSpace, pack)
	b.put(PutString, unsafe.Pointer(&s), PutSpace-1, nil)
	b.pack(PackString, unsafe.Pointer(&s), PackSpace-1, nil)
}

func TestStringFieldsAtEveryLength(t *testing.T) {
	b := fieldFixture(t)
	letters := strings.Repeat("abcdefghijklmnopqrstuvwxyz0123456", 8)
	for n := range len(letters) {
		b.place(letters[:n], b.checkStringField)
		for at := range n {
			for _, odd := range []string{"\xff", "é", "名", "\xe5\x90"} {
				b.place((letters[:at] + odd + letters[at:])[:n], b.checkStringField)
			}
		}
	}
}

func (b fixture) checkIntegerField(x uint64) {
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
	b.put(PutVarint64, unsafe.Pointer(&x), PutSpace, put)
	var packed []byte
	if put != nil {
		packed = slices.Concat([]byte(longTag), []byte{byte(len(put) - 4), 7}, put[5:])
	}
	b.put(PutPacked64, unsafe.Pointer(&[]uint64{7, x}), 2*PutSpace, packed)
	b.pack(PackInt64, unsafe.Pointer(&x), PackSpace, pack)
}

func TestIntegerFieldsAtEveryWidth(t *testing.T) {
	b := fieldFixture(t)
	for bit := range 64 {
		b.checkIntegerField(1 << bit)
		b.checkIntegerField(1<<bit - 1)
	}
}

func TestASliceOfStringsIsWrittenWholeOrNotAtAll(t *testing.T) {
	b := fieldFixture(t)
	list := []string{"a", ""}
	b.put(PutStrings, unsafe.Pointer(&list), 2*PutSpace, []byte(longTag+"\x01a"+longTag+"\x00"))
	b.pack(PackStrings, unsafe.Pointer(&list), 2*PackSpace, []byte(longKey+"\x92\xa1a\xa0"))
	for _, list := range [][]string{{"a", strings.Repeat("x", 256), "b"}, slices.Repeat([]string{strings.Repeat("x", 100)}, 15)} {
		b.put(PutStrings, unsafe.Pointer(&list), 2*PutSpace, nil)
		b.pack(PackStrings, unsafe.Pointer(&list), 2*PackSpace, nil)
	}
}

// checkLists checks the kernels against the formats' rules wherever they take a list, for
// any amount of space.
func (b fixture) checkLists(text []string, numbers []uint64, room int) {
	var put, varints []byte
	pack := append([]byte(longKey), 0x90+byte(len(text)))
	if len(text) > 15 {
		pack = binary.BigEndian.AppendUint16(append([]byte(longKey), 0xdc), uint16(len(text)))
	}
	for _, s := range text {
		put = append(binary.AppendUvarint(append(put, longTag...), uint64(len(s))), s...)
		if len(s) < 32 {
			pack = append(append(pack, 0xa0+byte(len(s))), s...)
		} else {
			pack = append(append(pack, 0xd9, byte(len(s))), s...)
		}
	}
	for _, x := range numbers {
		varints = binary.AppendUvarint(varints, x)
	}
	packed := append(binary.AppendUvarint([]byte(longTag), uint64(len(varints))), varints...)
	agree := func(list string, got []byte, taken bool, want []byte) {
		if taken && !bytes.Equal(got, want) || !taken && len(got) > 0 {
			b.Fatalf("%s: wrote %q, taken %t; want %q", list, got, taken, want)
		}
	}
	got, taken := b.runPut(PutStrings, unsafe.Pointer(&text), room)
	agree("PutStrings", got, taken, put)
	if taken && slices.ContainsFunc(text, func(s string) bool { return !utf8.ValidString(s) }) {
		b.Fatalf("PutStrings took %q", text)
	}
	got, taken = b.runPut(PutPacked64, unsafe.Pointer(&numbers), room)
	agree("PutPacked64", got, taken, packed)
	got, taken = b.runPack(PackStrings, unsafe.Pointer(&text), room)
	agree("PackStrings", got, taken, pack)
}

// FuzzFields takes s as a string, as a list with commas between, and as integers of all widths.
func FuzzFields(f *testing.F) {
	needAssembly(f)
	f.Add("one,,名字,"+strings.Repeat("x", 40), uint64(300), uint16(1000))
	f.Add("a,\xff", uint64(1<<63), uint16(PackSpace))
	f.Add("", uint64(0), uint16(1000))
	in, out := guarded(f), guarded(f)
	f.Fuzz(func(t *testing.T, s string, x uint64, room uint16) {
		b := fixture{t, in, out}
		b.checkIntegerField(x)
		b.place(s[:min(len(s), 4096)], func(s string) {
			b.checkStringField(s)
			var numbers []uint64
			for _, c := range []byte(s) {
				numbers = append(numbers, x>>(c%64))
			}
			b.checkLists(strings.Split(s, ","), numbers, int(room))
		})
	})
}
