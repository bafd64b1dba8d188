package keys

// A Pair is an entry of a map whose keys are strings.
type Pair[V any] struct {
	Key   string
	Value V
}

// SortPairs copies pairs to sorted, in the order of their keys.
func SortPairs[V any](s *Stack, sorted, pairs []Pair[V]) {
	base := len(s.members)
	for i := range pairs {
		s.names = append(s.names, pairs[i].Key)
		s.members = append(s.members, member{prefix(pairs[i].Key), i})
	}
	order := s.members[base:]
	s.sort(order, s.names, 0)
	clear(s.names)
	s.names, s.members = s.names[:0], s.members[:base]
	for i, m := range order {
		sorted[i] = pairs[m.index]
	}
}

// Before reports whether a sorts before b. It needs no call if their first bytes differ.
func Before(a, b string) bool {
	if a != "" && b != "" && a[0] != b[0] {
		return a[0] < b[0]
	}
	return a < b
}
