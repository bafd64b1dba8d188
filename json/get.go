package json

import (
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Get returns the value at a path in data, without decoding anything. Each step
// of the path is a string, for the key of an object, or an int, for the index
// of an array. The result is a slice of data, with no white space around it and
// no spare capacity. A call that succeeds allocates nothing.
//
// Get checks data as strictly as [Valid] does, from the first byte to the comma
// or bracket that follows the value, and checks nothing after that. So the
// result is always valid and whole, but data may not be. With no path, Get
// checks all of data. Values nest at most 10,000 deep, counted from the top.
//
// A key must match byte for byte once its escapes are decoded. Of repeated keys
// Get takes the first, whereas [Unmarshal] ignores case in the keys of a struct
// and keeps the last: do not vet a message with one and act on it with the other.
//
// The error is a [*SyntaxError] if what Get checks is malformed, and wraps
// [ErrNotFound] if a step leads nowhere in a value that is valid to its end. A
// negative index, or a step of another type, is an error of neither kind,
// whatever data holds.
func Get(data []byte, path ...any) (RawMessage, error) {
	s, at := mem.String(data), 0
	var steps [8]simd.Step // a longer path is followed in stages
	for depth := 0; depth < len(path); depth += len(steps) {
		stage := steps[:min(len(steps), len(path)-depth)]
		if !convertSteps(stage, path[depth:]) {
			return nil, checkPath(path)
		}
		var taken int
		if at, taken = simd.Find(s, at, fault.MaxDepth-depth, stage); taken < len(stage) {
			return nil, stepError(data, at, path, depth+taken)
		}
	}
	at = jsonwire.SkipSpace(s, at)
	end := skipWhole(s, at, path)
	if end < 0 {
		return nil, malformedError(data)
	}
	return data[at:end:end], nil
}

// convertSteps fills steps from the start of path, unless it meets a bad step.
func convertSteps(steps []simd.Step, path []any) bool {
	for i := range steps {
		if key, ok := path[i].(string); ok {
			steps[i] = simd.Step{Key: key, Index: -1}
		} else if index, ok := path[i].(int); ok && index >= 0 {
			steps[i].Index = index
		} else {
			return false
		}
	}
	return true
}

// skipWhole returns the end of the value at s[i], to which path has led, or
// failed. It checks the next token too, since only that tells a whole number
// from one that was cut off.
func skipWhole(s string, i int, path []any) int {
	end, _ := simd.SkipValue(s, i, fault.MaxDepth-len(path))
	next := jsonwire.SkipSpace(s, end)
	whole := next == len(s)
	if len(path) > 0 {
		_, inArray := path[len(path)-1].(int)
		c := jsonwire.Peek(s, next)
		whole = c == ',' || c == ']' && inArray || c == '}' && !inArray
	}
	if !whole {
		return failed
	}
	return end
}
