package simd

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Member tells [ReadMembers] how to read one JSON value: a field of a struct, or the
// outermost value, which has no key.
type Member struct {
	key     [32]byte // the start of text
	keyMask uint32   // a bit for each byte of that

	Op     MemberOp
	OnNull NullRule
	Size   uint8   // of an integer
	Max    uint64  // of its magnitude
	Offset uintptr // from the outermost value
	Inner  *Object // of a struct

	next  *Member // the one that follows it in the struct, if any
	alike *Member // the next with the same hash
	in    *Object
	text  string // `,"name":`

	Scalars *Scalars // for ReadAny

	// If the members of an object have a Bit each, a key that comes before the last one's
	// gives AtKey. Through has the Bit of a member and of all before it.
	Bit, Through uint64
}

// MaxShortKey is the longest key, with its quotes and colon, that the kernel finds out of turn.
const MaxShortKey = 31

// Scalars are the members for the values that ReadAny takes, apart from null.
type Scalars struct{ Text, Truth, Number *Member }

// Pair makes the outermost value a pair of m, a colon and another value.
func (m *Member) Pair(value *Member) {
	m.next, value.text, value.key[0], value.keyMask = value, ":", ':', 1
}

// Next returns the member that follows m, if any.
func (m *Member) Next() *Member { return m.next }

// A MemberOp is the Go type of a value.
type MemberOp uint8

// The kernel tries them in this order.
const (
	ReadString MemberOp = iota
	ReadInt
	ReadOther // by the caller
	ReadAny   // stores the first byte of the value, and goes on as one of Scalars if that fits
	ReadFloat64
	ReadBool
	ReadStruct
	ReadSlice // by the caller, unless it is null or empty
	ReadUint
	ReadQuoted // an integer of 64 bits in quotes, unless it is negative
)

// A NullRule says when null leaves a value as it is.
type NullRule uint8

// The rules.
const (
	NullIsUnknown NullRule = iota
	NullIsIgnored
	NullClears // so it changes nothing if the first word is nil
)

// An Object is the members of one struct, at one place within the outermost value.
type Object struct {
	opening  *Member // stands before the first
	parent   *Member
	slots    []*Member
	shift    uint64 // of a hash, to index those
	allASCII bool   // so a key in ASCII that has no member in its slot is unknown
}

// Link makes o the object of a member whose Op is ReadStruct. Each of the members, of which
// there must be one, has a key of the form `"name":` that needs no escapes.
func (o *Object) Link(parent *Member, members []*Member, keys []string) {
	size := bits.Len(uint(4*len(members) - 1))
	*o = Object{opening: new(Member), parent: parent, slots: make([]*Member, 1<<size), shift: uint64(64 - size), allASCII: true}
	parent.Inner = o
	last := o.opening
	for i, m := range members {
		m.text, m.in, last.next = ","+keys[i], o, m
		last = m
		m.keyMask = uint32(uint64(1)<<copy(m.key[:], m.text) - 1)
		o.allASCII = o.allASCII && utf8.RuneCountInString(m.text) == len(m.text)
		if len(m.text) <= len(m.key) {
			slot := &o.slots[hashKey(strings.TrimSuffix(keys[i], ":"))>>o.shift]
			m.alike, *slot = *slot, m
		}
	}
}

// LeaveUnknownKeys makes every key of a linked object that is no member's give AtKey.
func (o *Object) LeaveUnknownKeys() { o.allASCII = false }

// hashKey is the kernel's hash of a name in quotes: of its first and last eight bytes,
// whatever their case.
func hashKey(quoted string) uint64 {
	const caseBits, mix = 0x20 * lanes, 0x9e3779b97f4a7c15
	var first, last [8]byte
	copy(first[:], quoted)
	copy(last[:], quoted[max(len(quoted)-8, 0):])
	word := func(b []byte) uint64 { return mem.Load64(mem.String(b), 0) | caseBits }
	return (word(first[:])*mix + word(last[:])) * mix
}

// A Reader is a position in the values that [ReadMembers] fills. It must lie on the stack,
// since the kernel stores pointers in it without a write barrier.
type Reader struct {
	State  ReaderState
	Member *Member // the one whose value is next, or else the last one that was read
	Object *Object // the one that is open, if any

	Root    *Member
	Element uintptr // the offset of the current outermost value
	Stride  uintptr // the size of one
	Left    int     // how many more may follow it, each after a comma

	_, _ uintptr // during one call, the kernel keeps the limits of its text and its stores here

	KnownKeysOnly bool // any other gives AtKey
	SharesText    bool // a string that is not copied may give AfterString
	Merges        bool // for ReadUniqueMembers: the values may not be zero, so null is never ignored

	Skipped uint64 // the Bit of each member that a key has jumped over
	Seen    uint64 // for ReadUniqueMembers: that of each member so far in the outermost value
}

// A ReaderState says where [ReadMembers] has stopped, or is to go on.
type ReaderState int

const (
	// BeforeValue is where it starts, and where it stops when its Stores are full.
	BeforeValue ReaderState = iota
	// AfterValue is where it goes on after AfterString, AtValue, AtUnknown and AtKey. It
	// stops there if the input ends or is malformed.
	AfterValue
	// AfterString lets the caller find new space for text.
	AfterString
	// AtValue leaves the value of Member to the caller. There may be white space first.
	AtValue
	// AtUnknown leaves it the value of a key that is no member's, in any case of letters.
	AtUnknown
	// AtKey leaves it a key and its value, or the colon and the value of a pair. There may be white space first.
	AtKey
	// AtEnd means that the last outermost value has ended.
	AtEnd
)

// Stores are what the kernel leaves to its caller because they take a pointer.
type Stores struct {
	Count    int
	TextSize int // of all the strings that it has copied
	List     [32]Store
}

// A Store sets the string or the slice at an offset from the first value.
type Store struct {
	Offset uintptr
	Start  int // of a string in the input, or one of the constants below
	Length int // of a string
}

const (
	// StoreCopied is for the next string in the copied text. All of these come before any
	// string that is only in the input.
	StoreCopied = -1 - iota
	// StoreEmpty is for an empty slice.
	StoreEmpty
	// StoreNil is for a nil slice.
	StoreNil
)
