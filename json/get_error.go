package json

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// ErrNotFound is what the error of [Get] wraps if an object lacks the key, an
// array is too short, or a step meets a value of another kind.
var ErrNotFound = errors.New("json: value not found")

// A notFoundError builds its message only on demand, since many callers expect it.
type notFoundError struct {
	position int // in the path
	key      string
	index    int
	isKey    bool
	first    byte // of the value that the step met
}

func (e *notFoundError) Unwrap() error { return ErrNotFound }

func (e *notFoundError) Error() string {
	step := "index " + strconv.Itoa(e.index)
	if e.isKey {
		step = "key " + strconv.Quote(e.key)
	}
	return fmt.Sprintf("%v: path[%d]: no %s in %s", ErrNotFound, e.position, step, kindStartingWith(e.first))
}

func kindStartingWith(c byte) string {
	switch c {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case 't', 'f':
		return "a boolean"
	case 'n':
		return "null"
	}
	return "a number"
}

// stepError tells why simd.Find stopped before path[n], at data[at]. It keeps
// nothing of path, or else the steps of every call would be allocated.
func stepError(data []byte, at int, path []any, n int) error {
	if err := checkPath(path); err != nil {
		return err
	}
	if at < 0 {
		return malformedError(data)
	}
	s := mem.String(data)
	key, isKey := path[n].(string)
	first := jsonwire.Peek(s, at)
	if searched := isKey && first == '{' || !isKey && first == '['; !searched {
		if skipWhole(s, at, path[:n]) < 0 {
			return malformedError(data)
		}
	}
	index, _ := path[n].(int)
	return &notFoundError{position: n, key: strings.Clone(key), index: index, isKey: isKey, first: first}
}

func checkPath(path []any) error {
	for n, step := range path {
		switch index := step.(type) {
		case string:
		case int:
			if index < 0 {
				return fmt.Errorf("json: Get: path[%d] is %d, want an index of 0 or more", n, index)
			}
		default:
			return fmt.Errorf("json: Get: path[%d] has type %v, want string or int", n, reflect.TypeOf(step))
		}
	}
	return nil
}

// malformedError returns encoding/json's error for the first fault in data.
func malformedError(data []byte) error {
	if err := referenceUnmarshal(data, new(RawMessage), &Config{}); err != nil {
		return err
	}
	return errDisagreement
}
