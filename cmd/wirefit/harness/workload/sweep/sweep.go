// Package sweep generates messages that differ in one property at a time.
//
// A message is an object of scalar fields (integers, strings and floats in turn)
// with a chain of such objects nested in it, an array of integers, a map of strings
// and a binary payload. A [Dimension] varies one of their properties and leaves the
// rest at a middle value. Only the dimension of total size has another form: a list
// of small records.
//
// A benchmark needs no more than this:
//
//	for _, d := range sweep.Dimensions() {
//		for _, p := range d.Points {
//			values, messages := p.Values(1), p.Messages(1)
//			// Encode each of values, and decode each of messages into p.New().
//		}
//	}
package sweep

//go:generate go run gen.go

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// A Dimension is one property of a message, and the values that it takes.
type Dimension struct {
	Name   string
	About  string  // what the values count
	Points []Point // in ascending order
}

// A Point is one value of a Dimension.
type Point struct {
	Value int
	Label string // the value with its unit
	// Secondary marks a point that a quick sweep leaves out.
	Secondary bool

	shape shape
}

// A shape has a value for every dimension.
type shape struct {
	depth, fields, keyLength  int
	stringLength              int // in characters
	intDigits, floatDigits    int
	nonASCII, escaped, absent int // in percent
	array, entries, payload   int

	sparse bool // scalar fields are omitempty
	size   int  // of a batch as JSON, or 0 for the usual form
}

var middle = shape{
	depth: 1, fields: 8, keyLength: 8, stringLength: 32, intDigits: 6, floatDigits: 7,
	array: 8, entries: 2, payload: 32,
}

// Dimensions returns all of them, in the order in which they are reported.
func Dimensions() []Dimension {
	const kb, mb = 1000, 1000 * 1000
	return []Dimension{
		vary("depth", "levels of nested objects", strconv.Itoa, func(s *shape, n int) { s.depth = n },
			[]int{0, 1, 2, 4, 8}, 3, 5, 6, 7),
		vary("fields", "scalar fields per object", strconv.Itoa, func(s *shape, n int) { s.fields = n },
			[]int{1, 8, 16, 64}, 4, 32),
		vary("string-length", "characters per string", strconv.Itoa, func(s *shape, n int) { s.stringLength = n },
			[]int{1, 32, 256, 65535}, 8, 4096),
		vary("float-digits", "significant digits per float", strconv.Itoa, func(s *shape, n int) { s.floatDigits = n },
			[]int{3, 7, 15, 17}),
		vary("array-length", "integers in the array", strconv.Itoa, func(s *shape, n int) { s.array = n },
			[]int{0, 10, 1000, 100_000}, 100, 10_000),
		vary("map-entries", "entries in the map", strconv.Itoa, func(s *shape, n int) { s.entries = n },
			[]int{0, 10, 100, 10_000}, 1, 1000),
		vary("int-digits", "digits per integer", strconv.Itoa, func(s *shape, n int) { s.intDigits = n },
			[]int{1, 6, 10, 19}, 3, 15),
		vary("key-length", "characters per key", strconv.Itoa, func(s *shape, n int) { s.keyLength = n },
			[]int{1, 8, 16, 64}, 4, 32),
		vary("non-ascii", "share of characters beyond ASCII", percent, func(s *shape, n int) { s.nonASCII = n },
			[]int{0, 10, 50, 100}, 1, 25),
		vary("escaped", "share of characters that JSON escapes", percent, func(s *shape, n int) { s.escaped = n },
			[]int{0, 2, 10, 50}, 25),
		vary("absent", "share of scalar fields left out", percent, func(s *shape, n int) { s.absent, s.sparse = n, true },
			[]int{0, 50, 90}, 25, 75),
		vary("payload", "size of the binary payload", byteSize, func(s *shape, n int) { s.payload = n },
			[]int{0, kb, 100 * kb, 10 * mb}, 100, 10*kb, mb),
		vary("size", "size of the whole message as JSON", byteSize, func(s *shape, n int) { s.size = n },
			[]int{100, kb, 8 * kb, 16 * kb, mb, 10 * mb}, 4*kb, 32*kb, 100*kb),
	}
}

func vary(name, about string, label func(int) string, set func(*shape, int), primary []int, secondary ...int) Dimension {
	d := Dimension{Name: name, About: about}
	for _, value := range slices.Sorted(slices.Values(slices.Concat(primary, secondary))) {
		p := Point{Value: value, Label: label(value), Secondary: slices.Contains(secondary, value), shape: middle}
		set(&p.shape, value)
		d.Points = append(d.Points, p)
	}
	return d
}

func percent(n int) string { return fmt.Sprint(n, "%") }

func byteSize(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprint(n/1e6, " MB")
	case n >= 1e3:
		return fmt.Sprint(n/1e3, " KB")
	}
	return fmt.Sprint(n, " B")
}

// Types lists the types of package model that the points decode into.
func Types() []string { return slices.Sorted(maps.Keys(roots)) }

// Type is the name of the point's type in package model.
func (p Point) Type() string {
	s, sparse := p.shape, ""
	if s.size > 0 {
		return "Batch"
	}
	if s.sparse {
		sparse = "Sparse"
	}
	return fmt.Sprintf("Fields%dKeys%d%sDepth%d", s.fields, s.keyLength, sparse, s.depth)
}

// New returns a pointer to a fresh value of the point's type. It looks the type up,
// so a timed loop should call the result of [Point.Maker] instead.
func (p Point) New() any { return p.Maker()() }

// Maker returns a function that does what [Point.New] does.
func (p Point) Maker() func() any { return roots[p.Type()] }
