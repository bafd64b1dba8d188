//go:build (linux || darwin) && !purego

package simd

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func TestFieldLayoutsAreThoseOfTheGenerator(t *testing.T) {
	var put Put
	var pack Pack
	got := []uintptr{
		unsafe.Offsetof(put.Tag), unsafe.Offsetof(put.TagSize), unsafe.Offsetof(put.Offset), unsafe.Offsetof(put.Flag),
		unsafe.Offsetof(put.Stride), unsafe.Offsetof(put.Nested), unsafe.Offsetof(put.Cost), unsafe.Offsetof(put.Op),
		unsafe.Offsetof(put.Then), unsafe.Offsetof(put.Zero), unsafe.Offsetof(put.Indirect), unsafe.Offsetof(put.Mask),
		unsafe.Sizeof(put), PutSpace,
		unsafe.Offsetof(pack.Key), unsafe.Offsetof(pack.Nested), unsafe.Offsetof(pack.Offset), unsafe.Offsetof(pack.EmptyAt),
		unsafe.Offsetof(pack.Stride), unsafe.Offsetof(pack.KeySize), unsafe.Offsetof(pack.EmptySize), unsafe.Offsetof(pack.Op),
		unsafe.Offsetof(pack.Then), unsafe.Offsetof(pack.Indirect), unsafe.Sizeof(pack), PackSpace,
		MaxLevels, mem.LongPayload,
	}
	want := []uintptr{0, 8, 16, 24, 32, 40, 48, 56, 57, 58, 59, 60, 64, 80, 0, 32, 40, 44, 48, 52, 53, 54, 55, 56, 64, 80, 16, 1024}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// longTag and longKey are the longest that a field can have.
const longTag, longKey = "\xfa\xff\xff\xff\x0f", "\xbf0123456789012345678901234567890"

func putOf(op PutOp) Put {
	return Put{Tag: binary.LittleEndian.Uint64([]byte("\x00\x00\x00" + longTag)), TagSize: 5, Op: op, Stride: 1, Zero: true, Mask: AllBits}
}

func packOf(op PackOp) Pack { return Pack{Key: [32]byte([]byte(longKey)), KeySize: 32, Op: op} }

func listOf(op PackOp, stride uint32) Pack {
	pack := packOf(PackList)
	pack.Then, pack.Stride = op, stride
	return pack
}

// A fieldResult is what a kernel did with one field.
type fieldResult struct {
	written         []byte
	taken           bool
	part, abandoned int
}

// runPut writes one field into buf, of which it may use all.
func runPut(buf []byte, put Put, value unsafe.Pointer) fieldResult {
	start, done, part, abandoned := PutFields(unsafe.SliceData(buf), len(buf), (*byte)(value), &[]Put{put, {Op: PutEnd}}[0], MaxLevels)
	return fieldResult{buf[start:], done == 1, part, abandoned}
}

func runPack(buf []byte, pack Pack, value unsafe.Pointer) fieldResult {
	end, done, part, abandoned := PackFields(unsafe.SliceData(buf), len(buf), 0, 0, (*byte)(value), &[]Pack{pack, {Op: PackEnd}}[0], MaxLevels)
	return fieldResult{buf[:end], done == 1, part, abandoned}
}

// put checks what is written into room bytes that follow a guard page. Want is nil if the
// kernel is to stop.
func (b fixture) put(put Put, value unsafe.Pointer, room int, want []byte) {
	if got := runPut(b.out[:room], put, value); !bytes.Equal(got.written, want) || got.taken != (want != nil) {
		b.Fatalf("op %d: wrote %q, taken %t; want %q", put.Op, got.written, got.taken, want)
	}
}

// pack is like put, with the guard page after the room.
func (b fixture) pack(pack Pack, value unsafe.Pointer, room int, want []byte) {
	if got := runPack(b.output(room), pack, value); !bytes.Equal(got.written, want) || got.taken != (want != nil) {
		b.Fatalf("op %d: wrote %q, taken %t; want %q", pack.Op, got.written, got.taken, want)
	}
}

func needAssembly(t testing.TB) {
	if Path() == "go" {
		t.Skip("no assembly runs here")
	}
}

// inBothForms runs check with AVX-512, if the CPU has that, and with AVX2.
func (b fixture) inBothForms(check func(fixture)) {
	needAssembly(b)
	onEachPath(func() { check(b) })
}

func delimited(s string) []byte {
	return append(binary.AppendUvarint([]byte(longTag), uint64(len(s))), s...)
}

func packedText(code8 byte, s string) []byte {
	switch {
	case len(s) < 32 && code8 == 0xd9:
		return append([]byte{0xa0 + byte(len(s))}, s...)
	case len(s) < 256:
		return append([]byte{code8, byte(len(s))}, s...)
	}
	return append([]byte{code8 + 1, byte(len(s) >> 8), byte(len(s))}, s...)
}

func (b fixture) checkStringField(s string) {
	var text, raw, str, bin []byte
	if len(s) < mem.LongPayload {
		raw, str, bin = delimited(s), append([]byte(longKey), packedText(0xd9, s)...), append([]byte(longKey), packedText(0xc4, s)...)
	}
	if utf8.ValidString(s) {
		text = raw
	}
	p, more := unsafe.Pointer(&s), len(s)+len(longKey)
	if len(s) < 32 {
		more = 0
	}
	b.put(putOf(PutString), p, PutSpace+more, text)
	b.put(putOf(PutBytes), p, PutSpace+more, raw)
	b.pack(packOf(PackString), p, PackSpace+more, str)
	if s != "" { // which may have no address, as nil bytes do
		b.pack(packOf(PackBytes), p, PackSpace+more, bin)
	}
	b.put(putOf(PutString), p, PutSpace-1, nil)
	b.pack(packOf(PackString), p, PackSpace-1, nil)

	// With the least space the kernels may stop, and must not reach the guard page.
	runPut(b.out[:PutSpace], putOf(PutString), p)
	runPack(b.output(PackSpace), packOf(PackString), p)
}

func TestStringFieldsAtEveryLength(t *testing.T) {
	newFixture(t).inBothForms(func(b fixture) {
		letters := strings.Repeat("abcdefghijklmnopqrstuvwxyz0123456", 32)
		for n := range len(letters) {
			b.place(letters[:n], b.checkStringField)
			for at := 0; at < n && n <= 200; at++ {
				for _, odd := range []string{"\xff", "é", "名", "\xe5\x90", "😀"} {
					b.place((letters[:at] + odd + letters[at:])[:n], b.checkStringField)
				}
			}
		}
	})
}

func TestStringFieldsWithEveryPairOfBytes(t *testing.T) {
	newFixture(t).inBothForms(func(b fixture) {
		for pair := range 1 << 16 {
			for _, tail := range []string{"", "\x80", "\x80\x80"} {
				s := strings.Repeat("a", pair%67) + string([]byte{byte(pair >> 8), byte(pair)}) + tail
				if got := runPut(b.out[:256], putOf(PutString), unsafe.Pointer(&s)); got.taken != utf8.ValidString(s) {
					t.Fatalf("%q: taken %t", s, got.taken)
				}
			}
		}
	})
}

func packedInteger(x uint64, signed bool) []byte {
	negative := signed && int64(x) < 0
	if x < 128 || negative && int64(x) >= -32 {
		return []byte{byte(x)}
	}
	for log := byte(0); ; log++ {
		size, code := 1<<log, 0xcc+log
		fits := size == 8 || x < 1<<(8*size)
		if negative {
			code, fits = 0xd0+log, int64(x) >= -1<<(8*size-1)
		}
		if fits {
			return append([]byte{code}, binary.BigEndian.AppendUint64(nil, x)[8-size:]...)
		}
	}
}

func (b fixture) checkIntegerField(x uint64) {
	p, narrow := unsafe.Pointer(&x), uint64(int32(x))
	zigzag := func(x uint64) uint64 { return x<<1 ^ uint64(int64(x)>>63) }
	for op, value := range map[PutOp]uint64{
		PutVarint64: x, PutInt32: narrow, PutUint32: uint64(uint32(x)), PutZigzag64: zigzag(x), PutZigzag32: zigzag(narrow),
	} {
		b.put(putOf(op), p, PutSpace, binary.AppendUvarint([]byte(longTag), value))
	}
	b.put(putOf(PutPacked64), unsafe.Pointer(&[]uint64{7, x}), 2*PutSpace, delimited(string(binary.AppendUvarint([]byte{7}, x))))
	b.put(putOf(PutPacked32), unsafe.Pointer(&[]int32{7, int32(x)}), 2*PutSpace, delimited(string(binary.AppendUvarint([]byte{7}, narrow))))
	for op, value := range map[PackOp]uint64{PackInt64: x, PackInt32: narrow, PackInt16: uint64(int16(x)), PackInt8: uint64(int8(x))} {
		b.pack(packOf(op), p, PackSpace, append([]byte(longKey), packedInteger(value, true)...))
	}
	for op, value := range map[PackOp]uint64{PackUint64: x, PackUint32: x & (1<<32 - 1), PackUint16: x & 0xffff, PackUint8: x & 0xff} {
		b.pack(packOf(op), p, PackSpace, append([]byte(longKey), packedInteger(value, false)...))
	}
}

func TestIntegerFieldsAtEveryWidth(t *testing.T) {
	newFixture(t).inBothForms(func(b fixture) {
		for bit := range 64 {
			for _, x := range []uint64{1 << bit, 1<<bit - 1, 0x9e3779b97f4a7c15 >> bit} {
				b.checkIntegerField(x)
				b.checkIntegerField(^x)
			}
		}
	})
}

func TestTimeFields(t *testing.T) {
	if HasFieldKernels && !KnowsTime {
		t.Fatal("the layout of time.Time has changed")
	}
	times := []time.Time{time.Now(), {}}
	for _, seconds := range []int64{-year1970 - 1, -1, 0, 1<<32 - 1, 1 << 32, 1<<34 - 1, 1 << 34, 253402300799, 253402300800} {
		times = append(times, time.Unix(seconds, 0), time.Unix(seconds, 999_999_999))
	}
	newFixture(t).inBothForms(func(b fixture) {
		for _, at := range times {
			var stamp, put []byte
			seconds, nanos := uint64(at.Unix()), uint64(at.Nanosecond())
			for i, x := range []uint64{seconds, nanos} {
				if x != 0 {
					stamp = binary.AppendUvarint(append(stamp, byte(i+1)<<3), x)
				}
			}
			if year := at.UTC().Year(); year >= 1 && year <= 9999 {
				put = delimited(string(stamp))
			}
			b.put(putOf(PutTime), unsafe.Pointer(&at), PutSpace, put)

			pack := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32([]byte(longKey+"\xc7\x0c\xff"), uint32(nanos)), seconds)
			if seconds < 1<<32 && nanos == 0 {
				pack = binary.BigEndian.AppendUint32([]byte(longKey+"\xd6\xff"), uint32(seconds))
			} else if seconds < 1<<34 {
				pack = binary.BigEndian.AppendUint64([]byte(longKey+"\xd7\xff"), nanos<<34|seconds)
			}
			b.pack(packOf(PackTime), unsafe.Pointer(&at), PackSpace, pack)
		}
	})
}

// checkLists checks that what the kernels write of a list is what they report, for any
// amount of space. It takes the list both as strings and as structs of one string.
func (b fixture) checkLists(text []string, room int) {
	const size = 16
	structPuts := []Put{putOf(PutString), {Op: PutEnd}}
	messages := putOf(PutMessages)
	messages.Stride, messages.Nested = size, &structPuts[0]
	for _, put := range []Put{putOf(PutStrings), messages} {
		got := runPut(b.out[:room], put, unsafe.Pointer(&text))
		if got.taken {
			got.part = size * len(text)
		}
		var want []byte
		for _, s := range text[len(text)-got.part/size:] {
			if !utf8.ValidString(s) {
				b.Fatalf("op %d took %q", put.Op, s)
			}
			if put.Op == PutMessages {
				s = string(delimited(s))
			}
			want = append(want, delimited(s)...)
		}
		if !bytes.Equal(got.written, want) {
			b.Fatalf("op %d: wrote %q, want %q", put.Op, got.written, want)
		}
	}

	structPacks := []Pack{{Key: [32]byte{0x81}, KeySize: 1}, packOf(PackString), {Op: PackEnd}}
	structs := listOf(PackStruct, size)
	structs.Nested = &structPacks[0]
	for prefix, pack := range map[string]Pack{"": listOf(PackString, size), "\x81" + longKey: structs} {
		got := runPack(b.output(room), pack, unsafe.Pointer(&text))
		if got.taken {
			got.part = size * len(text)
		}
		want := append([]byte(longKey), 0x90+byte(len(text)))
		if len(text) > 15 {
			want = binary.BigEndian.AppendUint16([]byte(longKey+"\xdc"), uint16(len(text)))
		}
		if !got.taken && got.part == 0 {
			want = nil
		}
		for _, s := range text[:got.part/size] {
			want = append(append(want, prefix...), packedText(0xd9, s)...)
		}
		if !bytes.Equal(got.written, want) {
			b.Fatalf("elements of op %d: wrote %q, want %q", pack.Then, got.written, want)
		}
	}
}

func TestListsInEveryAmountOfSpace(t *testing.T) {
	text := strings.Split("one,,名字,"+strings.Repeat("x", 40)+","+strings.Repeat("é", 150), ",")
	newFixture(t).inBothForms(func(b fixture) {
		for room := range 2500 {
			b.checkLists(slices.Repeat(text, 4), room)
		}
		b.checkLists([]string{"a", strings.Repeat("x", mem.LongPayload), "b", "\xff", "c"}, 2500)
	})
}

func TestFieldKernelsRunBriefly(t *testing.T) {
	const maxRun = 64 << 10
	buf, text, numbers := make([]byte, 16*maxRun), slices.Repeat([]string{"abc"}, 60_000), make([]int64, 4*maxRun)

	// These structs have a thousand fields, and all are left out.
	emptyPuts := append(slices.Repeat([]Put{{Op: PutVarint64}}, 1000), Put{Op: PutEnd})
	messages := Put{Op: PutMessages, Stride: 8, Nested: &emptyPuts[0], Cost: 1000, Zero: true}
	emptyPacks := append(slices.Repeat([]Pack{{EmptySize: 8}}, 1000), Pack{Op: PackEnd})
	structs := Pack{Op: PackElements, Then: PackStruct, Stride: 8, Nested: &emptyPacks[0]}

	newFixture(t).inBothForms(func(fixture) {
		for name, c := range map[string]struct {
			fieldResult
			minPart, maxPart int
		}{
			"PutStrings":  {runPut(buf, putOf(PutStrings), unsafe.Pointer(&text)), 16, 16 * maxRun / 9},
			"PutPacked64": {runPut(buf, putOf(PutPacked64), unsafe.Pointer(&numbers)), 0, 0},
			"PutMessages": {runPut(buf, messages, unsafe.Pointer(&numbers)), 8, 8 * maxRun / 900},
			"PackList":    {runPack(buf, listOf(PackString, 16), unsafe.Pointer(&text)), 16, 16 * maxRun / 4},
			"PackStruct":  {runPack(buf, structs, unsafe.Pointer(&numbers)), 8, 8 * maxRun / 900},
		} {
			if c.taken || c.part < c.minPart || c.part > c.maxPart {
				t.Errorf("%s: taken %t, with %d bytes of elements", name, c.taken, c.part)
			}
		}
	})
}

func TestFieldKernelsNestUpToMaxLevels(t *testing.T) {
	type link struct{ next *link }
	puts, packs := []Put{putOf(PutPointer | PutOptional), {Op: PutEnd}}, []Pack{{KeySize: 1}, packOf(PackPointer), {Op: PackEnd}}
	puts[0].Then, puts[0].Nested = PutMessage, &puts[0]
	packs[1].Then, packs[1].Nested = PackStruct, &packs[0]
	newFixture(t).inBothForms(func(b fixture) {
		chain := &link{}
		for levels := range MaxLevels + 3 {
			for _, got := range []fieldResult{runPut(b.out, puts[0], unsafe.Pointer(chain)), runPack(b.out, packs[1], unsafe.Pointer(chain))} {
				if got.taken != (levels <= MaxLevels) || got.taken == (got.abandoned > 0) || !got.taken && len(got.written) > 0 {
					t.Errorf("%d levels: %+v", levels, got)
				}
			}
			chain = &link{chain}
		}
	})
}

// FuzzFields takes s as a string, and as a list with commas between.
func FuzzFields(f *testing.F) {
	needAssembly(f)
	f.Add("one,,名字,"+strings.Repeat("x", 40), uint64(300), uint16(1000))
	f.Add("a,\xff", uint64(1<<63), uint16(PackSpace))
	f.Add("", uint64(0), uint16(1000))
	in, out := guarded(f), guarded(f)
	f.Fuzz(func(t *testing.T, s string, x uint64, room uint16) {
		fixture{t, in, out}.inBothForms(func(b fixture) {
			b.checkIntegerField(x)
			b.place(s[:min(len(s), 4096)], func(s string) {
				b.checkStringField(s)
				b.checkLists(strings.Split(s, ","), int(room))
			})
		})
	})
}
