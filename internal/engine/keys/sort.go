package keys

import (
	"math/bits"
	"slices"
	"strings"
)

// Up to these numbers, members are best sorted by insertion: at once, after [place], and
// after [spread].
const handful, few, some = 6, 16, 64

// sort is a radix sort, since a comparison of keys in a map's random order is a branch
// that cannot be predicted. The names, if any, are equal up to byte depth, and their ranks
// are the bytes from there on. Integers have no names, and must not repeat.
func (s *Stack) sort(members []member, names []string, depth int) {
	if len(members) <= few {
		if len(members) > handful {
			place(members)
		}
		insertionSort(members, names)
		return
	}
	differing := differingBits(members)
	for ; differing == 0; differing = differingBits(members) {
		if depth += 8; !rankFrom(depth, members, names) {
			slices.SortFunc(members, func(a, b member) int { return strings.Compare(names[a.index], names[b.index]) })
			return
		}
	}
	if len(members) <= some {
		spread(members, uint(max(bits.Len64(differing)-5, 0)))
		insertionSort(members, names)
		return
	}
	start := 0
	for _, end := range s.distribute(members, uint(max(bits.Len64(differing)-8, 0))) {
		if end-start > 1 {
			s.sort(members[start:end], names, depth)
		}
		start = end
	}
}

func differingBits(members []member) (differing uint64) {
	for _, m := range members {
		differing |= m.rank ^ members[0].rank
	}
	return differing
}

// rankFrom ranks names by their bytes from depth on. It reports false if a name ended
// eight or more bytes earlier, which happens only if names repeat or hold zero bytes.
func rankFrom(depth int, members []member, names []string) bool {
	for i, m := range members {
		name := names[m.index]
		if len(name) <= depth-8 {
			return false
		}
		members[i].rank = prefix(name[min(depth, len(name)):])
	}
	return true
}

// distribute orders members by the eight bits of their ranks from shift up, and
// returns where the bucket for each value ends.
func (s *Stack) distribute(members []member, shift uint) (ends [256]int) {
	for _, m := range members {
		ends[byte(m.rank>>shift)]++
	}
	start := 0
	for bucket, size := range &ends {
		ends[bucket], start = start, start+size
	}
	s.spare = append(s.spare[:0], members...)
	for _, m := range s.spare {
		end := &ends[byte(m.rank>>shift)]
		members[*end] = m
		*end++
	}
	return ends
}

// place orders a few members by rank, with no branch on a comparison: the place of each is
// the number of those that come before it.
func place(members []member) {
	var spare [few]member
	var places [few]uint8
	unsorted := spare[:copy(spare[:], members)]
	for i, m := range unsorted {
		before := uint64(places[i])
		for j := i + 1; j < len(unsorted); j++ {
			_, less := bits.Sub64(unsorted[j].rank, m.rank, 0)
			before += less
			places[j] += uint8(1 - less)
		}
		members[before] = m
	}
}

// spread is distribute for some members and five bits.
func spread(members []member, shift uint) {
	var starts [32]uint8
	var spare [some]member
	for _, m := range members {
		starts[m.rank>>(shift&63)&31]++
	}
	start := uint8(0)
	for bucket, size := range &starts {
		starts[bucket], start = start, start+size
	}
	for _, m := range spare[:copy(spare[:], members)] {
		next := &starts[m.rank>>(shift&63)&31]
		members[*next] = m
		*next++
	}
}

func insertionSort(members []member, names []string) {
	for i, m := range members {
		for ; i > 0 && m.before(members[i-1], names); i-- {
			members[i] = members[i-1]
		}
		members[i] = m
	}
}
