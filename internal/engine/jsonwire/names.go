package jsonwire

import "strings"

// Names finds the names that repeat within an object. The sets of nested objects lie on
// one stack, so only the innermost one that is open may be added to.
type Names struct{ stack []name }

type name struct {
	hash  uint32
	scope int32
	text  string
}

// A NameSet is the names of one object so far.
type NameSet struct {
	start  int               // on the stack
	filter [2]uint64         // a bit for each hash
	large  map[name]struct{} // the names after the first maxListed
}

// maxListed bounds the names that are searched one by one.
const maxListed = 64

// Open returns an empty set, for Close to take back.
func (n *Names) Open() NameSet { return NameSet{start: len(n.stack)} }

// Close empties the set, and any that was opened after it. It may then be used again.
func (n *Names) Close(set *NameSet) {
	if len(n.stack) > set.start {
		clear(n.stack[set.start:]) // they point into the input
		n.stack, *set = n.stack[:set.start], NameSet{start: set.start}
	}
}

// Add reports whether the text, which must last until Close, is new to the set. Objects that
// share a set have a scope each.
func (n *Names) Add(set *NameSet, scope int, text string) bool {
	hash := uint32(len(text))
	if last := len(text) - 1; last >= 0 {
		hash += uint32(text[0])<<8 | uint32(text[last/2])<<16 | uint32(text[last])<<24
	}
	hash *= 0x9e3779b1
	entry := name{hash, int32(scope), text}
	word, bit := &set.filter[hash>>31], uint64(1)<<(hash>>25&63)
	listed := n.stack[set.start:]
	if *word&bit != 0 {
		for i := range listed {
			if listed[i].hash == hash && listed[i] == entry {
				return false
			}
		}
	}
	if len(listed) < maxListed {
		*word |= bit
		n.stack = append(n.stack, entry)
		return true
	}
	if set.large == nil {
		set.large = map[name]struct{}{}
	}
	before := len(set.large)
	set.large[entry] = struct{}{}
	return len(set.large) > before
}

// Lasting returns the text that an [Unquoter] has read from the string s[i:end], in memory
// that the next string does not overwrite.
func Lasting(text, s string, i, end int) string {
	if raw := s[i+1 : end-1]; raw == text {
		return raw
	}
	return strings.Clone(text)
}
