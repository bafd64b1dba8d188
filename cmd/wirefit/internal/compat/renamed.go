package compat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// A guess is the new message that an old one has most likely become.
type guess struct {
	messages pair[*model.Message]
	score    float64
	place    int // of the old message
}

// pairRenamed pairs the messages that are left, the most similar first. Each pair may lead
// to others by its fields, which is more reliable than similarity.
func (c *comparison) pairRenamed() {
	left := c.unpaired()
	if len(c.messages) == 0 && len(left.old) == 1 && len(left.new) == 1 {
		c.addPair(pair[*model.Message]{left.old[0], left.new[0]})
		c.compareQueued()
		return
	}
	candidates, held := newIndex(left.new, c.hasPair), heldBy(left.old)
	order := func(a, b guess) int {
		if held[a.messages.old] != held[b.messages.old] { // its holder may lead to it
			return map[bool]int{true: -1, false: 1}[held[a.messages.old]]
		}
		return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(b.place, a.place))
	}
	var queue []guess // the best last
	for i, m := range left.old {
		queue = append(queue, candidates.guess(m, i))
	}
	slices.SortFunc(queue, order)
	for len(queue) > 0 {
		next := queue[len(queue)-1]
		switch queue = queue[:len(queue)-1]; {
		case next.messages.new == nil || c.hasPair[next.messages.old]:
		case c.hasPair[next.messages.new]:
			next = candidates.guess(next.messages.old, next.place)
			at, _ := slices.BinarySearchFunc(queue, next, order)
			queue = slices.Insert(queue, at, next)
		default:
			c.addPair(next.messages)
			c.compareQueued()
		}
	}
}

// heldBy returns what the fields of the messages hold, apart from a message itself.
func heldBy(messages []*model.Message) map[*model.Message]bool {
	held := map[*model.Message]bool{}
	for _, m := range messages {
		for _, f := range m.Fields {
			if inner := f.Type.Leaf().Message; inner != m {
				held[inner] = true
			}
		}
	}
	return held
}

// An index finds messages that share a name with another, without a look at all of them.
type index struct {
	byKey map[string][]*model.Message
	place map[*model.Message]int
	taken map[*model.Message]bool
}

// maxPerKey limits the candidates from one key. A name that many have, such as id, says little.
const maxPerKey = 16

func newIndex(messages []*model.Message, taken map[*model.Message]bool) index {
	x := index{map[string][]*model.Message{}, map[*model.Message]int{}, taken}
	for i, m := range messages {
		x.place[m] = i
		for _, key := range keysOf(m) {
			x.byKey[key] = append(x.byKey[key], m)
		}
	}
	return x
}

// keysOf returns the names of a message and of its fields, each alone and all together.
func keysOf(m *model.Message) (keys []string) {
	for _, f := range m.Fields {
		keys = append(keys, f.Name)
	}
	slices.Sort(keys)
	own, fields := "."+lastPart(m.Name), "{"+strings.Join(keys, " ")
	return append(keys, own, fields, own+fields)
}

// free returns the first messages under a key that are not taken, and forgets the others among them.
func (x index) free(key string) (found []*model.Message) {
	all, seen := x.byKey[key], 0
	for ; seen < len(all) && len(found) < maxPerKey; seen++ {
		if !x.taken[all[seen]] {
			found = append(found, all[seen])
		}
	}
	x.byKey[key] = all[seen-len(found):]
	copy(x.byKey[key], found)
	return found
}

// guess finds the most similar message that is free, and the first of equals. It must have the
// same short name, or half the same field names.
func (x index) guess(m *model.Message, place int) guess {
	names := map[string]bool{}
	for _, f := range m.Fields {
		names[f.Name] = true
	}
	best, tried := guess{pair[*model.Message]{old: m}, 0.5, place}, map[*model.Message]bool{}
	for _, key := range keysOf(m) {
		for _, other := range x.free(key) {
			if tried[other] {
				continue
			}
			tried[other] = true
			score := sharedFields(names, other)
			if lastPart(m.Name) == lastPart(other.Name) {
				score++
			}
			if score > best.score || score == best.score && (best.messages.new == nil || x.place[other] < x.place[best.messages.new]) {
				best.messages.new, best.score = other, score
			}
		}
	}
	return best
}

// sharedFields is the share of the fields that have kept their name.
func sharedFields(names map[string]bool, other *model.Message) float64 {
	shared := 0
	for _, f := range other.Fields {
		if names[f.Name] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(names), len(other.Fields), 1))
}

func lastPart(name string) string { return name[strings.LastIndex(name, ".")+1:] }
