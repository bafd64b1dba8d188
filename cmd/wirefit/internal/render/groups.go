package render

import "slices"

// Groups gathers names by what is to be said of them, so that it is said once. The keys
// are in the order in which they were first added.
type Groups[K comparable] []Group[K]

// A Group is the names that share a key.
type Group[K comparable] struct {
	Key   K
	Names []string
}

// Add puts a name into the group of a key.
func (g *Groups[K]) Add(name string, key K) {
	i := slices.IndexFunc(*g, func(other Group[K]) bool { return other.Key == key })
	if i < 0 {
		i, *g = len(*g), append(*g, Group[K]{Key: key})
	}
	(*g)[i].Names = append((*g)[i].Names, name)
}
