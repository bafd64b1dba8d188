package infer

import (
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// shortNumbers is how many field numbers fit in a tag of one byte.
const shortNumbers = 15

// fieldNumbers gives the short numbers to the members that are written most
// often. Otherwise numbers follow the order of the members.
func fieldNumbers(r *record) map[*member]int {
	ranked := slices.Clone(r.members)
	slices.SortStableFunc(ranked, func(a, b *member) int { return b.written - a.written })
	frequent := ranked[:min(len(ranked), shortNumbers)]

	numbers := map[*member]int{}
	short, long := protowire.Number(1), protowire.Number(shortNumbers+1)
	for _, m := range r.members {
		next := &long
		if slices.Contains(frequent, m) {
			next = &short
		}
		if *next == protowire.FirstReservedNumber {
			*next = protowire.LastReservedNumber + 1
		}
		numbers[m] = int(*next)
		*next++
	}
	return numbers
}

func protobufTags(r *record) map[*member]string {
	tags := map[*member]string{}
	for m, number := range fieldNumbers(r) {
		if tags[m] = strconv.Itoa(number); holdsNullMessage(m.shape) {
			tags[m] += ",nullable"
		}
	}
	return tags
}

// holdsNullMessage reports whether a list or map has null where Protobuf has a
// message, which takes a wrapper.
func holdsNullMessage(s *shape) bool {
	for s = s.elem; s != nil; s = s.elem {
		if s.nullable && (s.kind == recordKind || s.kind == timeKind) {
			return true
		}
	}
	return false
}
