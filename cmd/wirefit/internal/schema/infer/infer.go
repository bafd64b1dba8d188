// Package infer infers types from sample messages.
//
// The test of an inferred type is that each sample, decoded by encoding/json
// and encoded again, means the same, except for what Schema.Losses lists.
package infer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// Options steers inference. The zero value is ready to use.
type Options struct {
	Name string // of the root type; "Message" if empty
	// MapPaths and StructPaths decide what the objects at these paths become.
	MapPaths, StructPaths []string
}

// A Loss is something in the samples that the type cannot keep.
type Loss struct{ Path, Reason string }

// A Hint is a remark on a type that keeps the samples but could be better.
type Hint struct{ Path, Text string }

// A Schema is the shape of a set of messages.
type Schema struct {
	Losses []Loss
	Hints  []Hint

	name    string
	root    *shape
	records []*record // in the order of first use
}

// Infer merges the messages into one shape. A path in o that matches no object
// is an error.
func Infer(messages [][]byte, o Options) (*Schema, error) {
	in, err := Start(o)
	if err != nil {
		return nil, err
	}
	var cursors []*jsonwalk.Cursor
	for _, m := range messages {
		c, err := in.add(m)
		if err != nil {
			return nil, err
		}
		cursors = append(cursors, c.Rewound())
	}
	s, err := in.resolve(false)
	if err != nil {
		return nil, err
	}
	s.Losses = findLosses(s.root, cursors)
	return s, nil
}

// An Inference merges messages one at a time. It keeps none, and its memory has a
// bound whatever their number.
type Inference struct {
	name     string
	rules    []*rule
	root     value
	seen     observer
	messages int
	alike    [][2]*object // must get one type
}

// Start returns an Inference that has seen no message.
func Start(o Options) (*Inference, error) {
	in := &Inference{name: cmp.Or(o.Name, "Message")}
	err := naming.CheckExported(in.name)
	if err == nil {
		in.rules, err = parseRules(o)
	}
	return in, err
}

// Add merges one message.
func (in *Inference) Add(message []byte) error {
	_, err := in.add(message)
	return err
}

func (in *Inference) add(message []byte) (*jsonwalk.Cursor, error) {
	in.messages++
	c, err := jsonwalk.New(message)
	if err != nil {
		return nil, fmt.Errorf("message %d: %w", in.messages, err)
	}
	in.seen.value(c, &in.root, in.rules, 0)
	return c, nil
}

// resolve ends the inference. A portable shape is one for all three formats.
func (in *Inference) resolve(portable bool) (*Schema, error) {
	if in.messages == 0 {
		return nil, errors.New("no messages to infer a type from")
	}
	for _, r := range in.rules {
		if !r.matched {
			return nil, fmt.Errorf("%s %q matches no object in the samples", r.flag, r.path)
		}
	}
	findMaps(&in.root, "", map[string]bool{})
	(&merger{queue: in.alike}).run()
	shareShapes(&in.root)
	s := &Schema{name: in.name}
	s.root = (&resolver{schema: s, records: map[*object]*record{}, portable: portable}).shape(&in.root, jsonwalk.Root, 0)
	if len(s.records) > manyRecords {
		s.Hints = slices.Insert(s.Hints, 0, Hint{jsonwalk.Root, fmt.Sprintf(
			"%d types were made; where an object's keys are data and not field names, --map PATH makes it a map", len(s.records))})
	}
	return s, nil
}

// manyRecords is more types than a message usually has by design.
const manyRecords = 50

// A rule is one --map or --struct path.
type rule struct {
	flag, path string
	steps      []string
	form       form
	matched    bool
}

func parseRules(o Options) ([]*rule, error) {
	var rules []*rule
	for _, path := range o.MapPaths {
		rules = append(rules, &rule{flag: "--map", path: path, form: asMap})
	}
	for _, path := range o.StructPaths {
		rules = append(rules, &rule{flag: "--struct", path: path, form: asStruct})
	}
	forms := map[string]form{}
	for _, r := range rules {
		var err error
		if r.steps, err = jsonwalk.SplitPath(r.path); err != nil {
			return nil, fmt.Errorf("%s: %w", r.flag, err)
		}
		id := fmt.Sprint(r.steps)
		if forms[id] == asMap && r.form == asStruct {
			return nil, fmt.Errorf("%q is given to both --map and --struct", r.path)
		}
		forms[id] = r.form
	}
	return rules, nil
}

// follow returns the rules whose step at depth is the given one.
func follow(rules []*rule, depth int, step string) (next []*rule) {
	for _, r := range rules {
		if depth < len(r.steps) && jsonwalk.StepMatches(r.steps[depth], step) {
			next = append(next, r)
		}
	}
	return next
}
