package json

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// ErrNotFound is what the error of [Get] wraps if an object lacks the key, an
// array is too short, or a step meets a value of another kind.
var ErrNotFound = errors.New("json: value not found")

// A notFoundError is worded only on demand, since many callers expect it.
type notFoundError struct {
	position int    // in the path
	step     []byte // the key, or the index in decimal
	isKey    bool
	first    byte // of the value that the step met
}

func (e *notFoundError) Unwrap() error { return ErrNotFound }

func (e *notFoundError) Error() string {
	step := "index " + string(e.step)
	if e.isKey {
		step = "key " + strconv.Quote(string(e.step))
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

// stepError tells why path[n] failed in the value at data[i], which may be
// known to be valid. It keeps nothing of path, or else the steps of every call
// would be allocated.
func stepError(data []byte, path []any, n, i int, valid bool) error {
	if err := checkPath(path); err != nil {
		return err
	}
	if !valid {
		if end, _ := simd.SkipValue(mem.String(data), i, fault.MaxDepth-n); end < 0 {
			return malformedError(data)
		}
	}
	err := &notFoundError{position: n, first: data[i]}
	switch step := path[n].(type) {
	case string:
		err.step, err.isKey = []byte(step), true
	case int:
		err.step = strconv.AppendInt(nil, int64(step), 10)
	}
	return err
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

// malformedError returns the referee's error for the first fault in data.
func malformedError(data []byte) error {
	if err := refereeUnmarshal(data, new(RawMessage), &Config{}); err != nil {
		return err
	}
	return errOverruled
}
