package msgpack

import "github.com/wirefit/wirefit/internal/engine/mem"

// A shortKey recognises a fixstr by whole words. Its methods need 32 bytes to read, and
// leave it to the caller to check that the key ends within the input. The zero shortKey is
// empty, and matches everywhere.
type shortKey struct {
	head, masks [2]uint64 // the first 16 bytes
	size        int       // with the byte that starts a fixstr
	tail        [2]uint64 // the last 16 bytes, if there are more than that
	hash        uint
}

// noKey matches nowhere, since it has a bit outside its masks.
var noKey = shortKey{head: [2]uint64{1}}

// isShortKey reports whether c starts a fixstr that is not empty.
func isShortKey(c byte) bool { return c-fixStr-1 < maxFixStr }

func newShortKey(encoded string) shortKey {
	in, size := mem.ReaderOf(encoded+string(make([]byte, 32))), len(encoded)
	k := shortKey{masks: [2]uint64{lowBytes(size), lowBytes(max(size-8, 0))}, size: size, hash: hashKey(in, 0)}
	k.head = [2]uint64{in.Word(0) & k.masks[0], in.Word(8) & k.masks[1]}
	if size > 16 {
		k.tail = [2]uint64{in.Word(size - 16), in.Word(size - 8)}
	}
	return k
}

// lowBytes returns a mask for the first n bytes of a word, or for all.
func lowBytes(n int) uint64 { return 1<<(8*uint(n)) - 1 }

func (k *shortKey) startsAt(in mem.Reader, i int) bool {
	return in.Word(i)&k.masks[0] == k.head[0] && in.Word(i+8)&k.masks[1] == k.head[1]
}

func (k *shortKey) endsAt(in mem.Reader, i int) bool {
	return k.size <= 16 || in.Word(i+k.size-16) == k.tail[0] && in.Word(i+k.size-8) == k.tail[1]
}

// hashKey mixes the length, the first and the last two bytes of the fixstr at i. It must not
// be empty.
func hashKey(in mem.Reader, i int) uint {
	start := uint32(in.Word(i))
	return uint((start<<16 | uint32(in.Word(i+int(start&maxFixStr)-1))&0xffff) * 0x9e3779b1 >> 20)
}

// A keyTable holds all the fields of a struct whose key is a fixstr, by open addressing.
type keyTable []*decodeField

func newKeyTable(fields int) keyTable {
	size := 1
	for size < 8*fields {
		size *= 2
	}
	return make(keyTable, size)
}

func (t keyTable) add(f *decodeField) {
	at := f.key.hash
	for t[at&uint(len(t)-1)] != nil {
		at++
	}
	t[at&uint(len(t)-1)] = f
}

// find returns the field for the fixstr at i, or nil.
func (t keyTable) find(in mem.Reader, i int) *decodeField {
	for at := hashKey(in, i); ; at++ {
		if f := t[at&uint(len(t)-1)]; f == nil || f.key.startsAt(in, i) && f.key.endsAt(in, i) {
			return f
		}
	}
}
