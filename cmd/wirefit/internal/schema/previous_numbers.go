package schema

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// number gives fields the numbers that follow all that were ever used.
func (s *successor) number(next, was *Struct, fields []*Field, path string) {
	number, taken := 0, map[int]bool{}
	for _, f := range was.Fields {
		number, taken[f.Number] = max(number, f.Number), true
	}
	for _, f := range fields {
		if at := path + jsonwalk.KeyStep(f.Key); f.Pinned && (taken[f.Number] || next.reserved.end(f.Number) > 0) {
			s.err = cmp.Or(s.err, fmt.Errorf("%s has number %d in its Go tag, which old messages use for something else", at, f.Number))
		}
		taken[f.Number] = taken[f.Number] || f.Pinned
	}
	for _, f := range fields {
		if !f.Pinned {
			number = next.reserved.free(number+1, taken)
			f.Number, taken[number] = number, true
		}
		if f.Number > int(protowire.MaxValidNumber) {
			s.err = cmp.Or(s.err, fmt.Errorf("%s has no field number left", path))
		}
		s.say(path+jsonwalk.KeyStep(f.Key), "gets the new number %d", f.Number)
	}
}

// followEnum gives the enum of a Go type its old name. Its constants have their numbers
// already, so one that has moved is an error.
func (s *successor) followEnum(is, was *Enum, path string) {
	if is == nil || was == nil || is == was {
		return
	}
	for _, old := range was.Values {
		i := slices.IndexFunc(is.Values, func(v EnumValue) bool { return v.Name == old.Name })
		switch {
		case i >= 0 && is.Values[i].Number != old.Number:
			s.err = cmp.Or(s.err, fmt.Errorf("%s: %s is %d in Go, and was %d", path, old.Name, is.Values[i].Number, old.Number))
		case !slices.ContainsFunc(is.Values, func(v EnumValue) bool { return v.Number == old.Number }):
			is.Values = append(is.Values, old) // old messages have it
		}
	}
	if is.Name == "" && was.foreign == nil && !s.enums[was] {
		s.enums[was], is.Name, is.Doc, is.reserved = true, was.Name, was.Doc, was.reserved
	}
}

func (r *reservations) add(number int, name string) {
	if r.numbers = append(r.numbers, [2]int{number, number}); name != "" {
		r.names = append(r.names, name)
	}
}

// end returns the last number of the range that holds n, or 0.
func (r *reservations) end(n int) int {
	for _, span := range append([][2]int{{int(protowire.FirstReservedNumber), int(protowire.LastReservedNumber)}}, r.numbers...) {
		if span[0] <= n && n <= span[1] {
			return span[1]
		}
	}
	return 0
}

// free returns the first number from n on that is neither reserved nor taken.
func (r *reservations) free(n int, taken map[int]bool) int {
	for taken[n] || r.end(n) > 0 {
		n = max(n, r.end(n)) + 1
	}
	return n
}
