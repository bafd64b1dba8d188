package infer

import (
	"cmp"
	"slices"
)

// A merger joins positions. It works from a queue, so that joining an object
// with its own descendant never sees a half-merged one.
type merger struct{ queue [][2]*object }

func (m *merger) values(into, from *value) {
	into.traits |= from.traits
	into.nulls += from.nulls
	into.strings += from.strings
	for _, s := range from.distinct {
		into.addDistinct(s)
	}
	if into.elem == nil {
		into.elem = from.elem
	} else if from.elem != nil {
		m.values(into.elem, from.elem)
	}
	if into.obj == nil {
		into.obj = from.obj
	} else if from.obj != nil {
		m.queue = append(m.queue, [2]*object{into.obj, from.obj})
	}
}

func (m *merger) run() {
	for i := 0; i < len(m.queue); i++ { //nolint:intrange // merging adds to the queue
		into, from := (&value{obj: m.queue[i][0]}).object(), (&value{obj: m.queue[i][1]}).object()
		if into != from {
			m.objects(into, from)
		}
	}
}

func (m *merger) objects(into, from *object) {
	from.mergedInto = into
	into.count += from.count
	into.was = cmp.Or(into.was, from.was)
	if into.form == asMap || from.form == asMap {
		m.toMap(into)
		m.toMap(from)
		m.values(into.entry, from.entry)
		return
	}
	into.form = max(into.form, from.form)
	for _, f := range from.fields {
		if same := into.byKey[f.key]; same != nil {
			same.count += f.count
			m.values(&same.value, &f.value)
		} else {
			f.lastSeen = 0
			into.add(f)
		}
	}
	if into.form == undecided && len(into.fields) > maxFields {
		m.toMap(into)
	}
}

func (m *merger) toMap(o *object) {
	if o.form == asMap {
		return
	}
	o.form, o.entry = asMap, new(value)
	for _, f := range o.fields {
		m.values(o.entry, &f.value)
	}
	o.fields, o.byKey = nil, nil
}

func (o *object) becomeMap() {
	var m merger
	m.toMap(o)
	m.run()
}

// A sharer gives one object to every shape that repeats or nests in itself.
type sharer struct {
	visited map[*object]bool
	done    []*object
	assumed map[[2]*object]bool
	work    int // comparisons left; shapes stay apart once it runs out
}

type link struct {
	from *object
	key  string
}

func shareShapes(root *value) {
	s := sharer{visited: map[*object]bool{}, work: 5_000_000}
	s.visit(root, nil)
}

func (s *sharer) visit(v *value, above []link) {
	if v == nil || s.work <= 0 {
		return
	}
	s.visit(v.elem, above)
	o := v.object()
	if o == nil || s.visited[o] {
		return
	}
	s.visited[o] = true
	if o.form == asMap {
		s.visit(o.entry, above)
		return
	}
	// Recursion: o is like an ancestor and has the key that led down from it.
	for _, up := range slices.Backward(above[max(0, len(above)-8):]) {
		if o.byKey[up.key] != nil && overlap(up.from, o) >= 0.5 && s.join(up.from, o, 0) {
			return
		}
	}
	for i := 0; i < len(o.fields); i++ { //nolint:intrange // folding a descendant in adds fields
		s.visit(&o.fields[i].value, append(above, link{o, o.fields[i].key}))
	}
	for _, earlier := range s.done {
		if s.work--; s.work <= 0 || overlap(earlier, o) >= repeatOverlap && s.join(earlier, o, repeatOverlap) {
			return
		}
	}
	s.done = append(s.done, o)
}

// repeatOverlap is the share of keys that two uses of one shape have in common.
const repeatOverlap = 0.8

func overlap(a, b *object) float64 {
	common := commonKeys(a, b)
	return float64(common) / float64(max(1, len(a.fields)+len(b.fields)-common))
}

func commonKeys(a, b *object) (n int) {
	for _, f := range b.fields {
		if a.byKey[f.key] != nil {
			n++
		}
	}
	return n
}

// join merges b into a unless that would widen a type or lose something.
func (s *sharer) join(a, b *object, minOverlap float64) bool {
	s.assumed = map[[2]*object]bool{}
	if a.mergedInto != nil || b.mergedInto != nil || !s.objectsFit(a, b, minOverlap) {
		return false
	}
	(&merger{queue: [][2]*object{{a, b}}}).run()
	return true
}

func (s *sharer) objectsFit(a, b *object, minOverlap float64) bool {
	if a == nil || b == nil || a == b || s.assumed[[2]*object{a, b}] {
		return true
	}
	s.assumed[[2]*object{a, b}] = true
	if s.work -= 1 + len(a.fields) + len(b.fields); s.work <= 0 || a.was != nil && b.was != nil && a.was != b.was {
		return false
	}
	if a.form == asMap || b.form == asMap {
		return a.form == b.form && s.valuesFit(a.entry, b.entry, minOverlap)
	}
	if len(a.fields) > 0 && len(b.fields) > 0 && overlap(a, b) < minOverlap || mixesNullAndMissing(a, b) || mixesNullAndMissing(b, a) {
		return false
	}
	return !slices.ContainsFunc(a.fields, func(f *field) bool {
		g := b.byKey[f.key]
		return g != nil && !s.valuesFit(&f.value, &g.value, minOverlap)
	})
}

// mixesNullAndMissing reports whether b lacks a key that a always has, at
// times as null. One struct could not keep both.
func mixesNullAndMissing(a, b *object) bool {
	return slices.ContainsFunc(a.fields, func(f *field) bool {
		g := b.byKey[f.key]
		return f.has(sawNull) && f.count == a.count && (g == nil || g.count < b.count)
	})
}

func (s *sharer) valuesFit(a, b *value, minOverlap float64) bool {
	if a == nil || b == nil || !a.has(kinds) || !b.has(kinds) {
		return true
	}
	return a.traits&kinds == b.traits&kinds && s.valuesFit(a.elem, b.elem, minOverlap) && s.objectsFit(a.object(), b.object(), minOverlap)
}
