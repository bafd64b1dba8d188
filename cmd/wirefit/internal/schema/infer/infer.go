// Package infer infers a [schema.Model] from sample messages, for the commands schema and bench.
//
// Each sample, decoded into the inferred type and encoded again, means the same, except for
// the losses that are listed.
package infer

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// Options control inference. The zero value is ready to use.
type Options struct {
	Name string // of the root type; "Message" if empty
	// MapPaths and StructPaths decide what the objects at these paths become.
	MapPaths, StructPaths []string
}

// A Schema is the type of a set of messages, as bench needs it.
type Schema struct {
	Losses     []Loss       // of the measured type in JSON; bench finds those of other formats itself
	UserLosses []loss.Count // of the printed type in any format, as the command schema lists them
	Hints      []schema.Note

	forUser, forHarness *schema.Model
}

// A Loss is something in the samples that the type cannot keep.
type Loss struct{ Path, Reason string }

// Infer infers the type of messages that are all in memory. A path in o that matches no
// object is an error.
func Infer(messages [][]byte, o Options) (*Schema, error) {
	in, err := Start(o)
	if err != nil {
		return nil, err
	}
	for _, message := range messages {
		if err := in.Add(message); err != nil {
			return nil, err
		}
	}
	model, err := in.Model(nil)
	if err != nil {
		return nil, err
	}
	s := &Schema{Hints: model.Hints, forUser: model, forHarness: in.model(true)}
	printed, measured := s.forUser.CheckGo(), s.forHarness.CheckGo()
	measured.JSONOnly = true
	for _, message := range messages {
		if err := cmp.Or(printed.Add(message), measured.Add(message)); err != nil {
			return nil, err
		}
	}
	s.UserLosses = printed.Losses()
	for _, count := range measured.Losses() {
		s.Losses = append(s.Losses, Loss{count.Path, count.Reason})
	}
	return s, nil
}

// GoForUser returns the Go file that the command schema prints for the same messages.
func (s *Schema) GoForUser(pkg string) ([]byte, error) {
	return s.forUser.Go(schema.GoOptions{Package: pkg})
}

// GoForHarness returns the same types as the harness compiles them; see [schema.GoOptions].
func (s *Schema) GoForHarness(pkg string) ([]byte, error) {
	return s.forHarness.Go(schema.GoOptions{Package: pkg, ForHarness: true})
}

// An Inference merges messages one at a time. It keeps none of them, so its
// memory is bounded.
type Inference struct {
	name     string
	rules    []*rule
	root     value
	seen     observer
	messages int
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
	in.messages++
	c, err := jsonwalk.New(message)
	if err != nil {
		return fmt.Errorf("message %d: %w", in.messages, err)
	}
	in.seen.value(c, &in.root, in.rules, 0)
	return nil
}

// Model finishes the inference, and returns a type for all three formats.
//
// If previous is not nil, an object is a map or a struct as it was there, unless the
// options say otherwise, and types are shared as they were.
func (in *Inference) Model(previous *schema.Model) (*schema.Model, error) {
	if in.messages == 0 {
		return nil, errors.New("no messages to infer a type from")
	}
	for _, r := range in.rules {
		if !r.matched {
			return nil, fmt.Errorf("%s %q matches no object in the samples", r.flag, r.path)
		}
	}
	var old *schema.Type
	if previous != nil {
		old = previous.Root
	}
	decisions := previousDecisions{first: map[*schema.Struct]*object{}}
	decisions.apply(&in.root, old)
	findMaps(&in.root, "", map[string]bool{})
	(&merger{queue: decisions.sameType}).run()
	shareShapes(&in.root)
	return in.model(false), nil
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
