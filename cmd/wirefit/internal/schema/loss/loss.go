// Package loss accounts for what a conversion cannot carry into its target.
package loss

import (
	"fmt"
	"regexp"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// maxCounts bounds a Ledger's memory, since paths hold the user's keys.
const maxCounts = 1000

// Elsewhere is the path under which a full Ledger counts.
const Elsewhere = "other paths"

// An Error is one thing that the target cannot hold.
type Error struct {
	Path   string // such as $.items[2].price
	Reason string // holds no value of the user's, so that like losses count together
}

func (e *Error) Error() string { return e.Path + ": " + e.Reason }

// A Count says how often one loss happened. Its path has [] for each index.
type Count struct {
	Path, Reason string
	Times        int
}

func (c Count) String() string {
	return fmt.Sprintf("Lost at %s: %s (%s)", c.Path, c.Reason, records.Count(c.Times, "time"))
}

// A Ledger counts the losses that the user has accepted. The zero value is ready
// to use, and a nil Ledger accepts none.
type Ledger struct {
	counts []Count
	index  map[Error]int
}

// A quoted key is matched too, so that an index within one stays.
var keyOrIndex = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\[\d+\]`)

// Add counts a loss. On a nil Ledger it returns the loss as an [*Error] instead.
func (l *Ledger) Add(path, reason string) error {
	if l == nil {
		return &Error{path, reason}
	}
	key := Error{keyOrIndex.ReplaceAllStringFunc(path, func(match string) string {
		if match[0] == '[' {
			return "[]"
		}
		return match
	}), reason}
	i, known := l.index[key]
	if !known && len(l.counts) >= maxCounts {
		key.Path = Elsewhere
		i, known = l.index[key]
	}
	if !known && len(l.counts) >= 2*maxCounts { // a reason may hold the number of a field
		key.Reason = "other losses"
		i, known = l.index[key]
	}
	if !known {
		if l.index == nil {
			l.index = map[Error]int{}
		}
		i, l.index[key] = len(l.counts), len(l.counts)
		l.counts = append(l.counts, Count{Path: key.Path, Reason: key.Reason})
	}
	l.counts[i].Times++
	return nil
}

// Counts returns the losses so far, in the order in which they first happened.
func (l *Ledger) Counts() []Count {
	if l == nil {
		return nil
	}
	return l.counts
}

// ClipKey returns as much of a key as goes into a path, which is spelled again for each loss.
func ClipKey[T string | []byte](key T) string {
	const longest = 200
	if len(key) > longest {
		return string(key[:longest]) + "…"
	}
	return string(key)
}
