package schema

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// number gives fields numbers above all that the old struct used.
func (u *upgrade) number(next, was *Struct, fields []*Field, path string) {
	number, taken := 0, map[int]bool{}
	for _, f := range was.Fields {
		number, taken[f.Number] = max(number, f.Number), true
	}
	for _, f := range fields {
		if at := path + jsonwalk.KeyStep(f.Key); f.Pinned && (taken[f.Number] || next.reservedUntil(f.Number) > 0) {
			u.err = cmp.Or(u.err, fmt.Errorf("%s has number %d in its Go tag, which old messages use for something else", at, f.Number))
		}
		taken[f.Number] = taken[f.Number] || f.Pinned
	}
	for _, f := range fields {
		if !f.Pinned {
			number = next.freeNumber(number+1, taken)
			f.Number, taken[number] = number, true
		}
		if f.Number > int(protowire.MaxValidNumber) {
			u.err = cmp.Or(u.err, fmt.Errorf("%s has no field number left", path))
		}
		u.note(path+jsonwalk.KeyStep(f.Key), "gets the new number %d", f.Number)
	}
}

// upgradeEnum gives the enum of a Go type its old name. Its constants have their numbers
// already, so one with a different number is an error.
func (u *upgrade) upgradeEnum(is, was *Enum, path string) {
	if is == nil || was == nil || is == was {
		return
	}
	for _, old := range was.Values {
		i := slices.IndexFunc(is.Values, func(v protoprint.EnumValue) bool { return v.Name == old.Name })
		switch {
		case i >= 0 && is.Values[i].Number != old.Number:
			u.err = cmp.Or(u.err, fmt.Errorf("%s: %s is %d in Go, and was %d", path, old.Name, is.Values[i].Number, old.Number))
		case !slices.ContainsFunc(is.Values, func(v protoprint.EnumValue) bool { return v.Number == old.Number }):
			is.Values = append(is.Values, old) // old messages have it
		}
	}
	if is.Name == "" && was.imported == nil && !u.enums[was] {
		u.enums[was], is.Name, is.Doc, is.reserved = true, was.Name, was.Doc, was.reserved
	}
}

func reserve(r *protoprint.Reserved, number int, name string) {
	if r.Numbers = append(r.Numbers, [2]int{number, number}); name != "" {
		r.Names = append(r.Names, name)
	}
}

// reservedUntil returns the last number of the reserved range that holds n, or 0.
func (d *Declaration) reservedUntil(n int) int {
	for _, span := range append([][2]int{{int(protowire.FirstReservedNumber), int(protowire.LastReservedNumber)}}, d.reserved.Numbers...) {
		if span[0] <= n && n <= span[1] {
			return span[1]
		}
	}
	return 0
}

// freeNumber returns the first number from n on that is neither reserved nor taken.
func (d *Declaration) freeNumber(n int, taken map[int]bool) int {
	for taken[n] || d.reservedUntil(n) > 0 {
		n = max(n, d.reservedUntil(n)) + 1
	}
	return n
}
