package keys

// A Pair is an entry of a map whose keys are strings.
type Pair[V any] struct {
	Key   string
	Value V
}

// SortPairs puts pairs in the order of their keys.
func SortPairs[V any](s *Stack, pairs []Pair[V]) {
	base := len(s.members)
	for i := range pairs {
		s.names = append(s.names, pairs[i].Key)
		s.members = append(s.members, member{prefix(pairs[i].Key), i})
	}
	order := s.members[base:]
	s.sort(order, s.names, 0)
	clear(s.names)
	s.names, s.members = s.names[:0], s.members[:base]

	// Each cycle of the permutation turns by one place. A place that is done names itself.
	for start := range order {
		if order[start].index == start {
			continue
		}
		first, to := pairs[start], start
		for from := order[to].index; from != start; from = order[to].index {
			pairs[to], order[to].index = pairs[from], to
			to = from
		}
		pairs[to], order[to].index = first, to
	}
}
