// Package query says what is at a path in JSON messages, by encoding/json, and
// makes the damaged messages that show how much a reader of paths checks.
package query

import (
	"encoding/json"
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// A Query is a path, and what is there in each message.
type Query struct {
	Path    string   // in its canonical spelling
	Steps   []any    // a string for a key, an int for an index
	Answers [][]byte // nil where a message lacks the path
	Found   int      // how many have it
}

// Parse returns a Query without answers. The path must lead to one value.
func Parse(path string) (*Query, error) {
	steps, err := jsonwalk.Locate(path)
	if err != nil {
		return nil, err
	}
	return &Query{Path: jsonwalk.Spell(steps), Steps: steps}, nil
}

// Ask fills in the answers. It is an error if no message has the path.
func (q *Query) Ask(messages [][]byte) error {
	deepest := 0
	for _, message := range messages {
		value, taken := follow(message, q.Steps)
		if value != nil {
			q.Found++
		}
		q.Answers, deepest = append(q.Answers, value), max(deepest, taken)
	}
	if q.Found == 0 {
		return fmt.Errorf("no sample has %s", jsonwalk.Spell(q.Steps[:min(deepest+1, len(q.Steps))]))
	}
	return nil
}

// follow also returns the number of steps that led somewhere.
func follow(value json.RawMessage, steps []any) (_ json.RawMessage, taken int) {
	for i, step := range steps {
		var inner json.RawMessage
		switch step := step.(type) {
		case string:
			var object map[string]json.RawMessage
			_ = json.Unmarshal(value, &object) // anything but an object has no keys
			inner = object[step]
		case int:
			var array []json.RawMessage
			if json.Unmarshal(value, &array) == nil && step < len(array) {
				inner = array[step]
			}
		}
		if value = inner; value == nil {
			return nil, i
		}
	}
	return value, len(steps)
}
