// Package probe finds out what could break: it puts rare values into the fields of
// the user's own type and sends them through a codec. It also makes up samples of a
// type that has none.
//
// It works by reflection inside a harness process. It imports only the standard
// library, and warms none of it up before it is called.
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
	// Marshal is nil for a codec that only decodes JSON. Then encoding/json writes.
	Marshal   func(any) ([]byte, error)
	Unmarshal func([]byte, any) error
	JSON      bool // the codec reads JSON text
}

// An Outcome is what became of one edge.
type Outcome struct {
	Fields   int      // how many were tried
	Affected int      // in how many the edge did not come back
	First    *Finding // about the first of those
}

// A Finding is an edge value that did not come back.
type Finding struct {
	Path string // such as $.items[].labels.*
	Kind string // "crash", "refusal", "value" or "presence"
	// Operation is "encode" or "decode", or empty if either may be at fault.
	Operation string
	// Before is the edge value. After is what came back in its place, which is empty
	// if the place is gone, or the codec's words after a crash or a refusal.
	Before, After string
}

// The bounds on one call of Try.
const (
	maxFields   = 200
	maxSurveyed = 64 // samples
	surveyTime  = 50 * time.Millisecond
	trialTime   = 250 * time.Millisecond
)

// Try puts the edge into each field that can hold it, one field at a time, in a real
// sample whose long slices and maps are cut short. It sends that through the codec,
// and compares the one field.
//
// A field counts only if the edge is to blame: one that does not carry an ordinary
// value either is left out. Where fields or time run short, those that differ in type
// or tag options have gone first.
func Try(e Edge, s Subject) Outcome {
	var outcome Outcome
	sites := sitesFor(e, reflect.TypeOf(s.New()).Elem())
	var deadline time.Time
	for i, sample := range s.survey(sites) {
		if i > 0 && time.Now().After(deadline) {
			break
		}
		if finding, counts := (trial{s, sites[i], sample}).run(e); counts {
			outcome.Fields++
			if finding != nil {
				outcome.Affected++
				outcome.First = cmp.Or(outcome.First, finding)
			}
		}
		if i == 0 { // a codec may have compiled the type just now
			deadline = time.Now().Add(trialTime)
		}
	}
	return outcome
}

// survey returns, for each site, the sample that has the most of the way to it, or
// the zero value if none can be loaded.
func (s Subject) survey(sites []site) []reflect.Value {
	best := slices.Repeat([]reflect.Value{reflect.ValueOf(s.New()).Elem()}, len(sites))
	reached := slices.Repeat([]int{-1}, len(sites))
	deadline := time.Now().Add(surveyTime)
	surveyed, lacking := min(s.Samples, maxSurveyed), len(sites)
	for n := 0; n < surveyed && lacking > 0 && (n == 0 || time.Now().Before(deadline)); n++ {
		var sample any
		err := guard(func() (err error) {
			sample, err = s.Load(n * s.Samples / surveyed)
			return err
		})
		if err != nil {
			continue
		}
		root := reflect.ValueOf(sample).Elem()
		pruner{}.prune(root)
		for i, at := range sites {
			if _, steps := follow(root, at.way); steps > reached[i] {
				best[i], reached[i] = root, steps
				if steps == len(at.way) {
					lacking--
				}
			}
		}
	}
	return best
}

// A trial is one site of one sample.
type trial struct {
	Subject
	site
	sample reflect.Value // shared with other trials
}

// errNotTried marks a failure that is not the codec's.
var errNotTried = errors.New("the value did not reach the codec")

// run returns the first finding, if any, and whether the site counts as tried.
func (t trial) run(e Edge) (finding *Finding, counts bool) {
	for _, c := range e.cases(t.typ) {
		for _, spliced := range t.forms(c) {
			finding, err := t.send(c.value, spliced, e == TimeZone)
			if err != nil {
				continue
			}
			if finding != nil {
				control, err := t.send(e.control(t.typ), "", false)
				return finding, err == nil && control == nil
			}
			counts = true
		}
	}
	return nil, counts
}

// forms lists the texts to splice for a case, where "" is to let the codec write it.
func (t trial) forms(c edgeCase) []string {
	switch {
	case !t.JSON || c.spliced == "":
		return []string{""}
	case t.Marshal == nil && !utf8.ValidString(c.value.String()): // encoding/json would repair it
		return []string{c.spliced}
	}
	return []string{c.spliced, ""}
}

// marker keeps the place of a spliced text. No codec escapes any of it.
const marker = "wirefit0edge0marker"

// send takes value through the codec, and returns nil if it comes back.
func (t trial) send(value reflect.Value, spliced string, zoned bool) (*Finding, error) {
	f := &Finding{Path: t.path, Before: show(value, zoned)}
	if spliced != "" {
		value = reflect.ValueOf(marker)
	}
	root := copyOf(t.sample)
	put(root, t.way, value)

	marshal := t.Marshal
	if marshal == nil {
		marshal = json.Marshal
	}
	var data []byte
	err := guard(func() (err error) {
		data, err = marshal(root.Addr().Interface())
		return err
	})
	switch {
	case err != nil && t.Marshal != nil:
		return f.failed("encode", err), nil
	case err != nil, spliced != "" && !bytes.Contains(data, []byte(marker)):
		return nil, errNotTried
	case spliced != "":
		data = bytes.ReplaceAll(data, []byte(marker), []byte(spliced))
		f.Operation = "decode"
	}

	back := t.New()
	if err := guard(func() error { return t.Unmarshal(data, back) }); err != nil {
		return f.failed("decode", err), nil
	}
	if f.After = t.showIn(reflect.ValueOf(back).Elem(), zoned); f.After == f.Before {
		return nil, nil
	}
	f.Kind = "value"
	if f.Before == null || f.After == null || f.After == "" {
		f.Kind = "presence"
	}
	return f, nil
}

func (f *Finding) failed(operation string, err error) *Finding {
	f.Kind, f.Operation, f.After = "refusal", operation, clip(err.Error())
	if errors.Is(err, errPanic) {
		f.Kind = "crash"
	}
	return f
}

var errPanic = errors.New("panic")

// guard turns a panic in a codec or in a user's method into an error.
func guard(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
	}()
	return call()
}
