package fault

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Failed is what a codec's inner functions return in place of an offset.
const Failed = -1

// An ErrorPath collects the path to an error while the calls above it return, so
// that success pays nothing. Its methods return Failed.
type ErrorPath struct {
	err   error
	path  *string
	steps []string // innermost first
}

// Fail starts collecting the path to err. Err stores the result at path, unless that is nil.
func (t *ErrorPath) Fail(err error, path *string) int {
	*t = ErrorPath{err: err, path: path}
	return Failed
}

// Field notes that the error lies within a field.
func (t *ErrorPath) Field(name string) int {
	if name != "" {
		t.steps = append(t.steps, "."+name)
	}
	return Failed
}

// Index notes that the error lies within an element.
func (t *ErrorPath) Index(i int) int { return t.Key(i) }

// Key notes that the error lies within a map entry. The key may be a reflect.Value.
func (t *ErrorPath) Key(key any) int {
	v, ok := key.(reflect.Value)
	if !ok {
		v = reflect.ValueOf(key)
	}
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	text := "…" // printing any other key could run a method, or go round a cycle
	switch {
	case v.Kind() == reflect.String:
		text = fmt.Sprintf("%.64q", v.String())
	case v.CanInt():
		text = fmt.Sprint(v.Int())
	case v.CanUint():
		text = fmt.Sprint(v.Uint())
	case v.Kind() == reflect.Bool:
		text = fmt.Sprint(v.Bool())
	}
	t.steps = append(t.steps, "["+text+"]")
	return Failed
}

// maxSteps keeps the path of a deep error readable.
const maxSteps = 32

// Err returns the error with its path.
func (t *ErrorPath) Err() error {
	if t.path != nil {
		slices.Reverse(t.steps)
		if n := len(t.steps); n > maxSteps {
			t.steps = slices.Replace(t.steps, maxSteps/2, n-maxSteps/2, ".…")
		}
		*t.path = strings.TrimPrefix(strings.Join(t.steps, ""), ".")
	}
	return t.err
}
