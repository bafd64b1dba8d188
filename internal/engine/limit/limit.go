// Package limit holds the limits that all codecs share.
package limit

import "fmt"

// MaxDepth is the default, and the highest, limit on nesting.
const MaxDepth = 10000

// An Error reports input that exceeds a limit of the codec's Config.
type Error struct {
	Format string // "json", for example
	Limit  string // the field of Config: "MaxDepth" or "MaxSize"
	Max    int    // its value
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: input exceeds Config.%s of %d", e.Format, e.Limit, e.Max)
}
