package probe

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Faker generates realistic fake values, choosing their form and size by the name of
// the field.
type Faker struct{ *rand.Rand }

// NewFaker returns a generator whose values depend only on the seed.
func NewFaker(seed uint64) Faker { return Faker{rand.New(rand.NewPCG(seed, 0))} }

var vocabulary = []string{
	"amber", "bridge", "canvas", "delta", "east", "field", "garden", "harbor", "iron", "junction", "kettle",
	"lantern", "market", "north", "orchard", "paper", "quartz", "river", "signal", "timber", "upper", "valley",
	"window", "yellow", "of", "the", "and", "with", "café", "Zürich", "東京",
}

// Word returns one word.
func (f Faker) Word() string { return f.oneOf(vocabulary...) }

// Text returns a string for the named field.
func (f Faker) Text(name string) string {
	switch is := lastWordMatcher(name); {
	case is("uuid", "guid"):
		return f.uuid()
	case is("id", "ids", "sku", "key", "token", "hash", "ref"):
		return fmt.Sprintf("%012x", f.Uint64N(1<<48))
	case is("email", "mail"):
		return fmt.Sprintf("user%d@example.com", f.IntN(100_000))
	case is("url", "uri", "link", "href"):
		return fmt.Sprintf("https://example.com/items/%d", f.IntN(100_000))
	case is("ip", "addr"):
		return f.address()
	case is("at", "time", "date", "timestamp"):
		return f.Time().Format(time.RFC3339)
	case is("zip", "zipcode", "code", "phone"):
		return fmt.Sprintf("%06d", f.IntN(1_000_000))
	case is("status", "state", "kind", "type", "level"):
		return f.oneOf("new", "active", "pending", "closed")
	case is("description", "text", "body", "message", "comment", "note", "summary", "content", "bio"):
		return f.words(5 + f.IntN(20))
	}
	return f.words(1 + f.IntN(3))
}

// Integer returns a number from 0 to 2^31-1 for the named field.
func (f Faker) Integer(name string) int64 {
	switch is := lastWordMatcher(name); {
	case is("id", "ids"):
		return 1 + f.Int64N(100_000_000)
	case is("at", "time", "timestamp", "ts"):
		return f.Time().Unix()
	case is("count", "quantity", "qty", "age", "page", "level", "version"):
		return 1 + f.Int64N(50)
	}
	return f.Int64N(10 << f.IntN(14))
}

// Float returns a number with few decimals for the named field.
func (f Faker) Float(name string) float64 {
	if lastWordMatcher(name)("lat", "latitude", "lon", "lng", "longitude") {
		return float64(f.IntN(180e5)-90e5) / 1e5
	}
	return float64(f.IntN(100<<f.IntN(11))) / 100
}

// Time returns a whole second of 2023 to 2025, in UTC.
func (f Faker) Time() time.Time {
	const start, span = 1_672_531_200, 3 * 365 * 24 * 3600
	return time.Unix(start+f.Int64N(span), 0).UTC()
}

// Bytes returns a short payload.
func (f Faker) Bytes() []byte {
	data := make([]byte, 8+f.IntN(40))
	for i := range data {
		data[i] = byte(f.Uint32())
	}
	return data
}

func (f Faker) oneOf(texts ...string) string { return texts[f.IntN(len(texts))] }

func (f Faker) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = f.Word()
	}
	return strings.Join(words, " ")
}

func (f Faker) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", f.Uint32(), f.IntN(1<<16), f.IntN(1<<12), f.IntN(1<<12), f.Uint64N(1<<48))
}

func (f Faker) address() string { return fmt.Sprintf("192.0.2.%d", f.IntN(256)) }

// lastWordMatcher returns a function that reports whether the last word of a name, such as
// created_at or UserID, is one of the given words.
func lastWordMatcher(name string) func(words ...string) bool {
	start, previous := 0, ' '
	for i, r := range name {
		if unicode.IsLetter(r) && (!unicode.IsLetter(previous) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			start = i
		}
		previous = r
	}
	last := strings.ToLower(name[start:])
	return func(words ...string) bool { return slices.Contains(words, last) }
}
