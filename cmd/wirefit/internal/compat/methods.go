package compat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// This file handles the Go types that write or read themselves.

// untried is the outcome for a field none of whose test values survives its own version.
var untried = outcome{Unknown, []Evidence{{Note: "none of the values that were tried can be written and read back"}}}

// unreached is that for such a field if the reader does not look where the writer puts it.
func unreached(field *model.Field) outcome {
	return outcome{Break, []Evidence{{Writes: "{" + field.Name + ": any value}", Reads: "{}", Note: "by its key alone, since no value could be tried"}}}
}

// withoutValues judges a field that both sides have, of which no value could be sent.
func (t transfer) withoutValues(field, match *model.Field) outcome {
	switch {
	case t.writer.Methods[t.format] != "" || t.reader.Methods[t.format] != "":
		return untried
	case !t.needsCode(field.Type) && field.Type.Kind == model.Struct: // it has no fields
		return outcome{}
	case !t.needsCode(field.Type):
		return untried
	case t.moved(field, match):
		return unreached(field)
	case signature(field.Type) != signature(match.Type) || t.changesCode(field, match) || field.Options != match.Options:
		return untried
	}
	return outcome{}
}

// ownCode names the types within one that write or read themselves.
func (t transfer) ownCode(of *model.Type) (names []string) {
	for _, part := range of.Parts() {
		if name := part.Methods[t.format]; name != "" {
			names = append(names, name)
		}
	}
	return names
}

// needsCode reports whether the user's code decides which values a type can have.
func (t transfer) needsCode(of *model.Type) bool { return t.ownCode(of) != nil || of.Leaf().Opaque }

// changesCode reports whether other methods write the two fields, so that a value may arrive
// whole as another Go value, as a UUID does in a string. Enums have names to compare.
func (t transfer) changesCode(a, b *model.Field) bool {
	return !slices.Equal(t.ownCode(a.Type), t.ownCode(b.Type)) && (a.Type.Leaf().Enum == nil || b.Type.Leaf().Enum == nil)
}

// moved reports whether a field has another number, key or place in the reader.
func (t transfer) moved(field, match *model.Field) bool {
	if t.format == model.Msgpack && t.writer.Form == model.AsArray {
		return t.reader.Form == model.AsArray && field.Place != match.Place
	}
	was, is := field.Keys[t.format], match.Keys[t.format]
	return was != is && (t.format != model.JSON || !strings.EqualFold(was, is))
}

// behindMethods reports whether the messages are written only by the methods of a type that
// holds them. A test of the messages alone then shows nothing.
func (t transfer) behindMethods() (o outcome, hidden bool) {
	owner := cmp.Or(t.writer.Behind[t.format], t.reader.Behind[t.format])
	return outcome{Unknown, []Evidence{{Note: "it depends on what the methods of " + owner + " make of it"}}}, owner != ""
}

// compareCode reports a field whose declaration is the same, if its methods now lose a value.
func (s messagePair) compareCode(fields pair[*model.Field]) {
	if leaf := fields.old.Type.Leaf(); leaf.Message != nil || leaf.Methods == (model.PerFormat{}) || s.old.Form != s.new.Form ||
		s.old.Methods != (model.PerFormat{}) || s.new.Methods != (model.PerFormat{}) {
		return
	}
	change := Change{Name: s.new.Name + "." + fields.new.Name, Source: fields.new.Source}
	change.add("methods", "the methods of %s have changed", fields.new.Type.Leaf().Name)
	s.addChange(change, func(f model.Format, d Direction) outcome {
		field, _ := fields.writerAndReader(d)
		if t := s.transfer(f, d); t.ownCode(field.Type) != nil {
			return t.sendSharedField(field)
		}
		return outcome{}
	})
	if last := len(s.report.Changes) - 1; s.report.Changes[last].Verdict != Break {
		s.report.Changes = s.report.Changes[:last]
	}
}
