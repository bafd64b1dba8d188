package typeinfo

import "slices"

// A Member is a field as its struct declares it. T identifies a struct type and F describes
// a field, so that the library can use reflect for them and the command go/types.
type Member[T comparable, F any] struct {
	Field    F
	GoName   string
	Exported bool
	Embeds   T // the struct that it embeds, directly or by a pointer; otherwise zero
}

// A Visible is a field that a format reads and writes.
type Visible[F any] struct {
	Name   string // as the format spells it
	Field  F
	Within []F // the embedded fields that lead to it, outermost first

	index  []int
	tagged bool
}

// VisibleFields returns the fields of the struct root in the order of their declaration.
// Embedding follows encoding/json: the fields of an embedded struct are promoted unless
// its tag has a name; of several fields with one name the shallowest wins, then the tagged
// one, and a tie hides them all.
//
// Members lists what a struct declares, and namer is as a [Namer].
func VisibleFields[T comparable, F any](root T, members func(T) []Member[T, F], namer func(F) (name string, hidden bool)) []Visible[F] {
	byName := map[string][]Visible[F]{}
	for _, f := range candidates(root, members, namer) {
		byName[f.Name] = append(byName[f.Name], f)
	}
	var fields []Visible[F]
	for _, group := range byName {
		slices.SortFunc(group, func(a, b Visible[F]) int { return a.rank() - b.rank() })
		if len(group) == 1 || group[0].rank() < group[1].rank() {
			fields = append(fields, group[0])
		}
	}
	slices.SortFunc(fields, func(a, b Visible[F]) int { return slices.Compare(a.index, b.index) })
	return fields
}

// rank is lowest for the field that wins a name.
func (f *Visible[F]) rank() int {
	if f.tagged {
		return 2 * len(f.Within)
	}
	return 2*len(f.Within) + 1
}

// candidates walks the embedded structs breadth first. For a struct that it has seen before,
// it lists the fields again, so that they tie, but does not enter the structs embedded there.
func candidates[T comparable, F any](root T, members func(T) []Member[T, F], namer func(F) (string, bool)) (found []Visible[F]) {
	type visit struct {
		t      T
		within []F
		index  []int
	}
	var none T
	seen := map[T]bool{}
	for queue := []visit{{t: root}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		again := seen[v.t]
		seen[v.t] = true
		for i, m := range members(v.t) {
			if !m.Exported && m.Embeds == none {
				continue
			}
			index := append(slices.Clip(v.index), i)
			switch name, hidden := namer(m.Field); {
			case hidden:
			case name != "":
				found = append(found, Visible[F]{name, m.Field, v.within, index, true})
			case m.Embeds == none:
				found = append(found, Visible[F]{m.GoName, m.Field, v.within, index, false})
			case !again:
				queue = append(queue, visit{m.Embeds, append(slices.Clip(v.within), m.Field), index})
			}
		}
	}
	return found
}
