// Package loss counts what a conversion cannot keep in its target format.
package loss

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// maxCounts bounds a Counter's memory, since paths hold the user's keys.
const maxCounts = 1000

// Elsewhere is the path under which a full Counter counts.
const Elsewhere = "other paths"

// An Error is one thing that the target cannot hold.
type Error struct {
	Path   string // such as $.items[2].price
	Reason string // holds no value of the user's, so that equal losses are counted together
	Kind   Kind
}

func (e *Error) Error() string { return e.Path + ": " + e.Reason }

// A Count says how often one loss happened. Its path has [] for each index.
type Count struct {
	Path, Reason string
	Times        int
}

func (c Count) String() string {
	return fmt.Sprintf("Lost at %s: %s (%s)", c.Path, c.Reason, text.Count(c.Times, "time"))
}

// A Counter counts the losses that the user has accepted. The zero value is ready
// to use and accepts all, and a nil Counter accepts none.
type Counter struct {
	Only []Kind // if not nil, no other kind is accepted

	counts []Count
	index  map[Error]int
}

// A quoted key is matched too, so that an index within one stays.
var keyOrIndex = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\[\d+\]`)

// Add is [Counter.AddAs] for the kind [Value].
func (c *Counter) Add(path, reason string) error { return c.AddAs(Value, path, reason) }

// AddAs counts a loss, or returns it as an [*Error] if it is not accepted.
func (c *Counter) AddAs(kind Kind, path, reason string) error {
	if c == nil || c.Only != nil && !slices.Contains(c.Only, kind) {
		return &Error{path, reason, kind}
	}
	key := Error{Path: keyOrIndex.ReplaceAllStringFunc(path, func(match string) string {
		if match[0] == '[' {
			return "[]"
		}
		return match
	}), Reason: reason}
	i, known := c.index[key]
	if !known && len(c.counts) >= maxCounts {
		key.Path = Elsewhere
		i, known = c.index[key]
	}
	if !known && len(c.counts) >= 2*maxCounts { // a reason may hold the number of a field
		key.Reason = "other losses"
		i, known = c.index[key]
	}
	if !known {
		if c.index == nil {
			c.index = map[Error]int{}
		}
		i, c.index[key] = len(c.counts), len(c.counts)
		c.counts = append(c.counts, Count{Path: key.Path, Reason: key.Reason})
	}
	c.counts[i].Times++
	return nil
}

// Counts returns the losses so far, in the order in which they first happened.
func (c *Counter) Counts() []Count {
	if c == nil {
		return nil
	}
	return c.counts
}

// keyColumns is how much of a key goes into a path, since the path is built again for each loss.
const keyColumns = 200

// MaxKeyBytes is how much of a key [ClipKey] reads.
const MaxKeyBytes = keyColumns*text.MaxBytesPerColumn + 1

// ClipKey returns as much of a key as goes into a path.
func ClipKey[T string | []byte](key T) string {
	if len(key) <= keyColumns {
		return string(key)
	}
	return text.Clip(string(key[:min(len(key), MaxKeyBytes)]), keyColumns)
}
