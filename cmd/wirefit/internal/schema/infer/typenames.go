package infer

import (
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

const (
	maxNameWords  = 8  // of one key
	maxNameLength = 40 // past this, a name takes only the end of its parent's
)

// generalNouns say what a thing is, where keys such as owner and sender say
// what role it has.
var generalNouns = strings.Fields("User Person Author Account Address Location Point Image File Link Price Amount")

// A use is one place that holds a record.
type use struct {
	path   string
	noun   string // the nearest key, made singular inside a list or a map
	parent *record
}

// findUses walks breadth first, so that the records nearest the top come first
// in order, and each one's shortest path first in uses.
func findUses(root *shape) (order []*record, uses map[*record][]use) {
	uses = map[*record][]use{}
	note := func(s *shape, u use) {
		for ; s.elem != nil; s = s.elem {
			step := jsonwalk.AnyKey
			if s.kind == listKind {
				step = jsonwalk.Element
			}
			u.path, u.noun = u.path+step, singular(u.noun)
		}
		if s.record == nil {
			return
		}
		if uses[s.record] == nil {
			order = append(order, s.record)
		}
		uses[s.record] = append(uses[s.record], u)
	}
	note(root, use{path: jsonwalk.Root})
	for i := 0; i < len(order); i++ { //nolint:intrange // note adds to order
		r := order[i]
		for _, m := range r.members {
			note(m.shape, use{uses[r][0].path + jsonwalk.KeyStep(m.key), m.key, r})
		}
	}
	return order, uses
}

// typeNames gives the plain names to the records that come first in order.
func typeNames(root *shape, rootName string, order []*record, uses map[*record][]use) map[*record]string {
	names, taken := map[*record]string{}, namespace{rootName: 1}
	for _, r := range order {
		if r == root.record && !root.nullable {
			names[r] = rootName
			continue
		}
		name, first := plainName(r, uses[r], names), uses[r][0]
		if taken[name] > 0 {
			name = naming.Exported(naming.Words(first.noun), "Item")
		}
		if taken[name] > 0 {
			name = qualify(names[first.parent], name)
		}
		names[r] = taken.claim(name)
	}
	return names
}

// plainName returns the name that the uses of a record have in common, or else
// the most frequent one.
func plainName(r *record, uses []use, names map[*record]string) string {
	ending, votes := commonEnding(uses)
	if 2*votes > len(uses) {
		return ending
	}
	// The members of Links are each a Link.
	group := names[uses[0].parent]
	outside := func(u use) bool { return u.parent != uses[0].parent && !strings.HasSuffix(names[u.parent], group) }
	if one := singular(group); one != group && !slices.ContainsFunc(uses, outside) {
		return one
	}
	for _, noun := range generalNouns {
		if slices.ContainsFunc(uses, func(u use) bool { return slices.Contains(endings(u.noun), noun) }) {
			return noun
		}
	}
	// Unrelated uses often share a pair, such as NameValue or LatLng.
	if m := r.members; len(m) == 2 && len(m[0].key+m[1].key) <= maxNameLength/2 {
		return naming.Exported(slices.Concat(naming.Words(m[0].key), naming.Words(m[1].key)), ending)
	}
	return ending
}

// commonEnding returns the ending that most uses share: Probe for livenessProbe
// and readinessProbe. Of equals, the first and longest wins.
func commonEnding(uses []use) (ending string, votes int) {
	var all []string
	count := map[string]int{}
	for _, u := range uses {
		for _, e := range endings(u.noun) {
			all = append(all, e)
			count[e]++
		}
	}
	ending = "Item"
	for _, e := range all {
		if count[e] > count[ending] || votes == 0 {
			ending, votes = e, count[e]
		}
	}
	return ending, votes
}

// endings returns the names made of a key's last few words, longest first.
func endings(key string) (names []string) {
	parts := naming.Words(key)
	for i := max(0, len(parts)-maxNameWords); i < len(parts); i++ {
		names = append(names, naming.Exported(parts[i:], ""))
	}
	return names
}

// qualify puts as much of the parent's name before name as reads well.
func qualify(parent, name string) string {
	if strings.HasSuffix(parent, name) {
		name = "Detail"
	}
	prefixes := endings(parent)
	for i, prefix := range prefixes {
		if len(prefix+name) <= maxNameLength || i == len(prefixes)-1 {
			return prefix + name
		}
	}
	return name
}
