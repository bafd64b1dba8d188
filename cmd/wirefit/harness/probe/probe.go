// Package probe generates test values of the user's type. [Try] puts edge-case values into
// its fields and checks that they survive a round trip through a codec. [Generate] makes
// random samples for a type that has none.
//
// It works by reflection inside a harness process. It imports only the standard library
// and runs none of it at start-up, so it does not affect first-call timings.
package probe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"
)

// A Subject is a codec with a type and its samples. All values are pointers.
type Subject struct {
	Samples int
	Load    func(sample int) (any, error) // returns a fresh value each time
	New     func() any
	// Marshal is nil for a codec that only decodes JSON. encoding/json then does the
	// encoding.
	Marshal   func(any) ([]byte, error)
	Unmarshal func([]byte, any) error
	JSON      bool // the codec reads JSON text
}

// An Outcome is the result of testing one edge in all fields that can hold it.
type Outcome struct {
	Fields   int      // how many were tried
	Affected int      // how many of those failed the round trip
	First    *Finding // the first failure
}

// A Finding describes an edge value that did not survive the round trip.
type Finding struct {
	Path string // such as $.items[].labels.*
	Kind string // "crash", "refusal", "value" or "presence"
	// Operation is "encode" or "decode", or empty if either may be at fault.
	Operation string
	// Before is the edge value. After is the decoded value, or empty if its location is
	// missing from the result. After a crash or a refusal, it is the error text.
	Before, After string
}

// maxTextLength limits the characters of a text in a Finding, because some codecs quote
// their whole input in an error.
const maxTextLength = 300

// The bounds on one call of Try.
const (
	maxFields   = 200
	maxSamples  = 64
	maxPickTime = 50 * time.Millisecond
	maxTestTime = 250 * time.Millisecond
)

// Try puts the edge into each field that can hold it, one field at a time, in a real
// sample whose long slices and maps are truncated. It encodes and decodes the sample with
// the codec, and compares that field.
//
// A field that also fails with a typical value is not counted, because the edge is not the
// cause. The number of fields and the time are limited, so fields that differ in type or
// tag options are tried first.
func Try(e Edge, s Subject) Outcome {
	var outcome Outcome
	locations := locationsFor(e, reflect.TypeOf(s.New()).Elem())
	var deadline time.Time
	for i, sample := range s.pickSamples(locations) {
		if i > 0 && time.Now().After(deadline) {
			break
		}
		if finding, counts := (fieldTest{s, locations[i], sample}).run(e); counts {
			outcome.Fields++
			if finding != nil {
				outcome.Affected++
				outcome.First = cmp.Or(outcome.First, finding)
			}
		}
		if i == 0 { // a codec may have compiled the type just now
			deadline = time.Now().Add(maxTestTime)
		}
	}
	return outcome
}

// pickSamples returns, for each location, the sample in which the longest part of the path
// to it exists. It returns the zero value if no sample can be loaded.
func (s Subject) pickSamples(locations []location) []reflect.Value {
	best := slices.Repeat([]reflect.Value{reflect.ValueOf(s.New()).Elem()}, len(locations))
	reached := slices.Repeat([]int{-1}, len(locations))
	deadline := time.Now().Add(maxPickTime)
	candidates, unreached := min(s.Samples, maxSamples), len(locations)
	for n := 0; n < candidates && unreached > 0 && (n == 0 || time.Now().Before(deadline)); n++ {
		var sample any
		err := catchPanic(func() (err error) {
			sample, err = s.Load(n * s.Samples / candidates)
			return err
		})
		if err != nil {
			continue
		}
		root := reflect.ValueOf(sample).Elem()
		pruner{}.prune(root)
		for i, at := range locations {
			if _, taken := follow(root, at.steps); taken > reached[i] {
				best[i], reached[i] = root, taken
				if taken == len(at.steps) {
					unreached--
				}
			}
		}
	}
	return best
}

// A fieldTest tests one location in one sample.
type fieldTest struct {
	Subject
	location
	sample reflect.Value // shared with other tests
}

// errNotTried marks a failure that is not the codec's.
var errNotTried = errors.New("the value did not reach the codec")

// run returns the first finding, if any, and whether the location counts as tried.
func (t fieldTest) run(e Edge) (finding *Finding, counts bool) {
	for _, c := range e.cases(t.typ) {
		for _, rawJSON := range t.rawInputs(c) {
			finding, err := t.roundTrip(c.value, rawJSON, e == TimeZone)
			if err != nil {
				continue
			}
			if finding != nil {
				control, err := t.roundTrip(e.control(t.typ), "", false)
				return finding, err == nil && control == nil
			}
			counts = true
		}
	}
	return nil, counts
}

// rawInputs lists the raw JSON texts to test for a case. The empty string means that the
// codec encodes the value itself.
func (t fieldTest) rawInputs(c edgeCase) []string {
	switch {
	case !t.JSON || c.rawJSON == "":
		return []string{""}
	case t.Marshal == nil && !utf8.ValidString(c.value.String()): // encoding/json would repair it
		return []string{c.rawJSON}
	}
	return []string{c.rawJSON, ""}
}

// placeholder is encoded in place of the value, and then replaced with the raw JSON text.
// No codec escapes any of its characters.
const placeholder = "wirefit0edge0marker"

// roundTrip encodes and decodes the sample with value at the location. It returns a nil
// Finding if the value is unchanged.
func (t fieldTest) roundTrip(value reflect.Value, rawJSON string, withZone bool) (*Finding, error) {
	f := &Finding{Path: t.path, Before: formatValue(value, withZone)}
	if rawJSON != "" {
		value = reflect.ValueOf(placeholder)
	}
	root := copyOf(t.sample)
	setAt(root, t.steps, value)

	marshal := t.Marshal
	if marshal == nil {
		marshal = json.Marshal
	}
	var data []byte
	err := catchPanic(func() (err error) {
		data, err = marshal(root.Addr().Interface())
		return err
	})
	switch {
	case err != nil && t.Marshal != nil:
		return f.failed("encode", err), nil
	case err != nil, rawJSON != "" && !bytes.Contains(data, []byte(placeholder)):
		return nil, errNotTried
	case rawJSON != "":
		data = bytes.ReplaceAll(data, []byte(placeholder), []byte(rawJSON))
		f.Operation = "decode"
	}

	back := t.New()
	if err := catchPanic(func() error { return t.Unmarshal(data, back) }); err != nil {
		return f.failed("decode", err), nil
	}
	if f.After = t.formatIn(reflect.ValueOf(back).Elem(), withZone); f.After == f.Before {
		return nil, nil
	}
	f.Kind = "value"
	if f.Before == null || f.After == null || f.After == "" {
		f.Kind = "presence"
	}
	return f, nil
}

func (f *Finding) failed(operation string, err error) *Finding {
	f.Kind, f.Operation, f.After = "refusal", operation, fmt.Sprintf("%.*s", maxTextLength, err.Error())
	if errors.Is(err, errPanic) {
		f.Kind = "crash"
	}
	return f
}

var errPanic = errors.New("panic")

// catchPanic turns a panic in a codec or in a user's method into an error.
func catchPanic(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
	}()
	return call()
}
