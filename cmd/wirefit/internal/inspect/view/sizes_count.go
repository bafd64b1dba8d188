package view

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
)

// Limits that keep the counts small, whatever the keys are.
const (
	maxKeys  = 256 // under one path; more are taken for the ids of a map, and merged
	maxPaths = 50_000
)

// byteCounts counts the bytes of an input by path. Each byte counts once.
type byteCounts struct {
	root                         pathCount
	framing, unread, compression int64 // the last is what was saved

	open      []*pathCount
	paths     int
	untracked int // open nodes that count as part of an ancestor, because of maxPaths
}

// A pathCount holds the bytes at one path, apart from those of its children.
type pathCount struct {
	step                         string
	count, tags, lengths, values int64
	children                     map[string]*pathCount
	merged                       bool  // all keys count as AnyKey
	total                        int64 // with the children; set by sum
}

func (t *byteCounts) Enter(n *tree.Node) {
	a := &t.root
	if len(t.open) > 0 {
		a = t.open[len(t.open)-1]
	}
	switch n.Role {
	case tree.Record:
		if n.Branch {
			a.count++
		}
	case tree.Root, tree.Unread:
	default:
		child := t.child(a, n)
		if child == nil {
			t.untracked++
			break
		}
		if a = child; n.Role != tree.Key {
			a.count++
		}
	}
	t.open = append(t.open, a)
}

func (t *byteCounts) Leave(n *tree.Node) {
	a := t.open[len(t.open)-1]
	t.open = t.open[:len(t.open)-1]
	if n.Role != tree.Unread {
		t.untracked = max(0, t.untracked-1)
	}
	size, own := int64(n.Size), int64(n.Tag+n.Head)
	switch {
	case n.Role == tree.Unread:
		t.unread += size
	case n.Role == tree.Record && n.Branch:
		t.framing += own
		t.compression += int64(len(n.Value.Bytes)) - (size - own)
	case n.Role == tree.Record && n.Marks&tree.Trailers != 0:
		t.framing += size
	case n.Role == tree.Record: // it could not be decompressed
		t.framing += own
		t.unread += size - own
	case n.Role == tree.Key && !n.Branch:
		a.tags += size
	default:
		a.tags += int64(n.Tag)
		a.lengths += int64(n.Head)
		if !n.Branch {
			a.values += size - own
		}
	}
}

// child returns the pathCount of n, or nil if there are too many paths.
func (t *byteCounts) child(parent *pathCount, n *tree.Node) *pathCount {
	if t.untracked > 0 {
		return nil
	}
	step := jsonwalk.AnyKey
	if !parent.merged || n.Role != tree.Entry {
		step = n.Step()
	}
	if a := parent.children[step]; a != nil {
		return a
	}
	if n.Role == tree.Entry && len(parent.children) >= maxKeys {
		t.mergeKeys(parent)
		return parent.children[jsonwalk.AnyKey]
	}
	if t.paths >= maxPaths {
		return nil
	}
	t.paths++
	return parent.addChild(&pathCount{step: step})
}

func (a *pathCount) addChild(child *pathCount) *pathCount {
	if a.children == nil {
		a.children = map[string]*pathCount{}
	}
	a.children[child.step] = child
	return child
}

func (t *byteCounts) mergeKeys(a *pathCount) {
	all := &pathCount{step: jsonwalk.AnyKey}
	t.paths++
	for step, child := range a.children {
		if step != jsonwalk.Element {
			delete(a.children, step)
			t.merge(all, child)
		}
	}
	a.merged = true
	a.addChild(all)
}

// merge adds from to into, and drops it.
func (t *byteCounts) merge(into, from *pathCount) {
	t.paths--
	into.add(from)
	for step, child := range from.children {
		if same := into.children[step]; same != nil {
			t.merge(same, child)
		} else {
			into.addChild(child)
		}
	}
	if into.merged || from.merged {
		t.mergeKeys(into)
	}
}

func (a *pathCount) add(b *pathCount) {
	a.count, a.tags, a.lengths, a.values = a.count+b.count, a.tags+b.tags, a.lengths+b.lengths, a.values+b.values
}

// sum sets the totals, and adds the bytes of a and of all below it to all.
func (a *pathCount) sum(all *pathCount) {
	all.add(a)
	a.total = a.tags + a.lengths + a.values
	for _, child := range a.children {
		child.sum(all)
		a.total += child.total
	}
}

func (a *pathCount) largestFirst() []*pathCount {
	return slices.SortedFunc(maps.Values(a.children), func(x, y *pathCount) int {
		return cmp.Or(cmp.Compare(y.total, x.total), cmp.Compare(x.step, y.step))
	})
}
