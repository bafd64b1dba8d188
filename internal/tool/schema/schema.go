// Package schema infers types from sample messages.
//
// The test of an inferred type is that each sample, decoded by encoding/json
// and encoded again, means the same, except for what Schema.Losses lists.
package schema

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"

	"github.com/wirefit/wirefit/internal/tool/jsonwalk"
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
	s := &Schema{name: cmp.Or(o.Name, "Message")}
	if !token.IsIdentifier(s.name) || !token.IsExported(s.name) {
		return nil, fmt.Errorf("%q is not an exported Go name, such as Order", s.name)
	}
	if len(messages) == 0 {
		return nil, errors.New("no messages to infer a type from")
	}
	rules, err := parseRules(o)
	if err != nil {
		return nil, err
	}
	var (
		root    value
		seen    observer
		cursors []*jsonwalk.Cursor
	)
	for i, m := range messages {
		c, err := jsonwalk.New(m)
		if err != nil {
			return nil, fmt.Errorf("message %d: %w", i+1, err)
		}
		cursors = append(cursors, c.Rewound())
		seen.value(c, &root, rules, 0)
	}
	for _, r := range rules {
		if !r.matched {
			return nil, fmt.Errorf("%s %q matches no object in the samples", r.flag, r.path)
		}
	}
	findMaps(&root, "", map[string]bool{})
	shareShapes(&root)
	s.root = (&resolver{schema: s, records: map[*object]*record{}}).shape(&root, jsonwalk.Root, 0)
	s.Losses = findLosses(s.root, cursors)
	return s, nil
}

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
