package infer

import (
	"slices"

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
