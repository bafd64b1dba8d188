// Package compat tells what a change of schema breaks, in each format and direction.
//
// Rules only name what changed. Whether it breaks is tested: boundary values of a field's
// type are written under one schema and read under the other, by the real codecs. The
// first that comes back as something else is the evidence.
package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// Options narrow a comparison.
type Options struct {
	Formats []model.Format // none means all
	// Messages are compared with all that they hold, instead of every message. Each
	// is a name or the end of one, or OLD=NEW.
	Messages []string
}

// Compare returns the changes from one schema to another.
func Compare(before, after *model.Schema, options Options) (*Report, error) {
	c := &comparison{
		schemas:    pair[*model.Schema]{before, after},
		report:     &Report{Old: before.Name, New: after.Name, Changes: []Change{}},
		pairings:   map[pair[*model.Message]]pairing{},
		paired:     map[pair[*model.Message]]bool{},
		hasPair:    map[*model.Message]bool{},
		anyUses:    pair[*anyUse]{anyUseOf(before), anyUseOf(after)},
		enumFields: map[pair[*model.Enum]]*enumField{},
	}
	if err := c.chooseFormats(options.Formats); err != nil {
		return nil, err
	}
	c.checkRefusal()
	if err := c.compareRoots(options.Messages); err != nil {
		return nil, err
	}
	for _, enums := range c.enums {
		if err := c.compareEnums(enums); err != nil {
			return nil, err
		}
	}
	if after.OwnCode != nil {
		c.note("The methods of these types were run on a few values only: %s", strings.Join(after.OwnCode, ", "))
	}
	c.noteAnys(options.Messages != nil)
	for _, omission := range slices.Concat(before.Omissions, after.Omissions) {
		c.omit(omission)
	}
	c.report.Messages, c.report.Enums = len(c.messages), len(c.enums)
	slices.SortStableFunc(c.report.Changes, func(a, b Change) int { return cmp.Compare(b.Verdict, a.Verdict) })
	return c.report, nil
}

// A pair holds something of the old schema and its counterpart in the new one.
type pair[T any] struct{ old, new T }

// writerAndReader orders the two by who writes in a direction.
func (p pair[T]) writerAndReader(d Direction) (writer, reader T) {
	if d == OldToNew {
		return p.old, p.new
	}
	return p.new, p.old
}

type comparison struct {
	schemas pair[*model.Schema]
	anyUses pair[*anyUse]
	report  *Report

	messages []pair[*model.Message] // in the order in which they were paired
	done     int                    // how many of them are compared
	paired   map[pair[*model.Message]]bool
	hasPair  map[*model.Message]bool
	pairings map[pair[*model.Message]]pairing

	enums      []pair[*model.Enum]
	enumFields map[pair[*model.Enum]]*enumField // nil until a suitable field is found
}

// chooseFormats leaves out those in which no old data can exist.
func (c *comparison) chooseFormats(wanted []model.Format) error {
	for _, f := range model.Formats {
		switch why := c.schemas.old.Unusable[f]; {
		case len(wanted) > 0 && !slices.Contains(wanted, f):
		case why != "":
			c.note("The format %s is not checked: in %s, %s", f, c.schemas.old.Name, why)
		default:
			c.report.Formats = append(c.report.Formats, f)
		}
	}
	if c.report.Formats == nil {
		return fmt.Errorf("%s cannot be written as Protobuf: %s", c.schemas.old.Name, c.schemas.old.Unusable[model.Proto])
	}
	return nil
}

// checkRefusal reports a Go type that Protobuf's codec accepts in the old version but not in the new.
func (c *comparison) checkRefusal() {
	refused := c.schemas.new.Refused
	if refused == nil || c.schemas.old.Unusable[model.Proto] != "" {
		return
	}
	change := Change{Name: refused.Name, Source: refused.Source}
	change.add("unusable", "can no longer be written as Protobuf")
	c.addChange(change, func(f model.Format, _ Direction) outcome {
		if f != model.Proto {
			return outcome{}
		}
		return outcome{Break, []Evidence{{Writes: "{}", Error: c.schemas.new.Unusable[f]}}}
	})
}

func (c *comparison) note(format string, args ...any) {
	c.report.Notes = append(c.report.Notes, fmt.Sprintf(format, args...))
}

// omit says what was not compared.
func (c *comparison) omit(sentence string) {
	if c.report.Partial = true; !slices.Contains(c.report.Notes, sentence) {
		c.note("%s", sentence)
	}
}

// addPair queues two messages for comparison.
func (c *comparison) addPair(messages pair[*model.Message]) {
	if !c.paired[messages] {
		c.paired[messages], c.messages = true, append(c.messages, messages)
		c.hasPair[messages.old], c.hasPair[messages.new] = true, true
	}
}

func (c *comparison) addEnumPair(enums pair[*model.Enum]) {
	if _, paired := c.enumFields[enums]; !paired {
		c.enumFields[enums], c.enums = nil, append(c.enums, enums)
	}
}

// compareQueued compares the queued messages, and those that it finds in their fields.
func (c *comparison) compareQueued() {
	for ; c.done < len(c.messages); c.done++ {
		c.compareMessages(c.messages[c.done])
	}
}

// An outcome is what a change does in one format and direction.
type outcome struct {
	verdict  Verdict
	evidence []Evidence
}

// A check finds the outcome of one change.
type check func(model.Format, Direction) outcome

// alwaysSafe is the check of a change that no format can see.
func alwaysSafe(model.Format, Direction) outcome { return outcome{} }

// addChange runs the check for a change, and adds both to the report.
func (c *comparison) addChange(change Change, run check) {
	for _, d := range Directions {
		for _, f := range c.report.Formats {
			o := run(f, d)
			change.Results = append(change.Results, Result{Format: f, Direction: d, Verdict: o.verdict, Evidence: o.evidence})
			change.Verdict = max(change.Verdict, o.verdict)
		}
	}
	if change.Verdict == Safe {
		change.Advice = ""
	}
	c.report.Changes = append(c.report.Changes, change)
}
