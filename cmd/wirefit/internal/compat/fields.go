package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// A messagePair is two messages that are being compared.
type messagePair struct {
	*comparison
	pair[*model.Message]
	matches pairing
}

func (c *comparison) messagePair(messages pair[*model.Message]) messagePair {
	return messagePair{c, messages, c.pairing(messages.old, messages.new)}
}

// addChange skips the formats in which no field leads to the messages. If the codec
// refuses the type as a whole, the effect of a single change is unknown.
func (s messagePair) addChange(change Change, run check) {
	s.comparison.addChange(change, func(f model.Format, d Direction) outcome {
		if s.old.Unreachable[f] || s.new.Unreachable[f] {
			return outcome{}
		}
		o := run(f, d)
		if o.verdict != Safe && s.schemas.new.Refused != nil && f == model.Proto {
			return outcome{Unknown, []Evidence{{Note: "it cannot be tried until the type can be written"}}}
		}
		return o
	})
}

func (c *comparison) compareMessages(messages pair[*model.Message]) {
	s := c.messagePair(messages)
	s.compareForms()
	for _, f := range s.old.Fields {
		if match := s.matches[f]; match != nil {
			s.compareFields(pair[*model.Field]{f, match})
		} else {
			s.removed(f)
		}
	}
	for _, f := range s.new.Fields {
		if s.matches[f] == nil {
			s.added(f)
		}
	}
	var taken model.Reserved
	for _, f := range s.new.Fields {
		taken.Ranges, taken.Names = append(taken.Ranges, [2]int64{f.Number, f.Number}), append(taken.Names, namesOf(f)...)
	}
	c.compareReserved(Change{Name: s.new.Name, Source: s.new.Source}, pair[model.Reserved]{s.old.Reserved, s.new.Reserved}, taken)
}

// compareForms compares the messages apart from their fields.
func (s messagePair) compareForms() {
	change := Change{Name: s.new.Name, Source: s.new.Source}
	if s.old.Name != s.new.Name {
		change.add("name", "renamed from %s", s.old.Name)
	}
	formChanged := s.old.Form != s.new.Form
	if formChanged {
		change.add("form", "form %s → %s", cmp.Or(s.old.Form, "object"), cmp.Or(s.new.Form, "object"))
	}
	if before, after := hasMethods(s.old.Methods), hasMethods(s.new.Methods); before != after {
		change.add("methods", "methods for %s → %s", before, after)
	}
	if change.Kinds == nil {
		return
	}
	// A well-known type has a JSON of its own. It gets here as the request or response of an RPC.
	formChanged = formChanged || s.old.Name != s.new.Name && (s.old.Builtin || s.new.Builtin)
	s.addChange(change, func(f model.Format, d Direction) (worst outcome) {
		t := s.transfer(f, d)
		t.exact = s.old.Form == model.Unwrapped || s.new.Form == model.Unwrapped
		changed := formChanged && f != model.Proto || s.old.Methods[f] != s.new.Methods[f]
		for _, field := range t.writer.Fields {
			if changed && s.matches[field] != nil && worst.verdict != Break {
				worst = worse(worst, t.sendSharedField(field))
			}
		}
		if worst.verdict != Break && isTime(s.old) && isTime(s.new) && s.old.Name != s.new.Name {
			worst = outcome{Break, []Evidence{{Writes: "a " + t.writer.Name, Reads: "a " + t.reader.Name}}}
		}
		return worse(worst, s.sendInAny(t.writer, d))
	})
}

func hasMethods(methods model.PerFormat) string {
	var formats []string
	for _, f := range model.Formats {
		if methods[f] != "" {
			formats = append(formats, f.String())
		}
	}
	return cmp.Or(strings.Join(formats, ", "), "no format")
}

func (s messagePair) compareFields(fields pair[*model.Field]) {
	s.pairTypes(fields.old.Type, fields.new.Type)
	change := s.describe(fields)
	if change.Kinds == nil {
		s.offerEnumField(fields)
		s.compareCode(fields)
		return
	}
	s.addChange(change, func(f model.Format, d Direction) outcome {
		t := s.transfer(f, d)
		t.exact = fields.old.Marks != fields.new.Marks
		field, match := fields.writerAndReader(d)
		if match.Keys[f] == "" {
			return t.sendUnknownField(field)
		}
		o := t.sendSharedField(field)
		if f == model.Proto && o.verdict == Safe && checksMore(match, field) {
			return outcome{Warning, []Evidence{{Note: "protobuf-go takes text that is not UTF-8 here, but a reader in Java does not"}}}
		}
		return o
	})
}

// checksMore reports whether more readers refuse invalid UTF-8 in one field than in the other.
func checksMore(a, b *model.Field) bool {
	return b.UTF8 != "" && slices.Index(model.UTF8Rules, a.UTF8) > slices.Index(model.UTF8Rules, b.UTF8)
}

// describe names all that differs between two fields.
func (s messagePair) describe(fields pair[*model.Field]) Change {
	a, b := fields.old, fields.new
	change := Change{Name: s.new.Name + "." + b.Name, Source: b.Source}
	differ := func(kind, label, before, after string) {
		if before != after {
			change.add(kind, "%s %s → %s", label, cmp.Or(before, "none"), cmp.Or(after, "none"))
		}
	}
	if a.Name != b.Name {
		change.add("name", "renamed from %s", a.Name)
	}
	differ("number", "number", a.Keys[model.Proto], b.Keys[model.Proto])
	if a.Number != b.Number {
		s.describeNumber(&change, b)
	}
	differ("key", "JSON key", quoted(a.Keys[model.JSON]), quoted(b.Keys[model.JSON]))
	if a.Keys[model.Msgpack] != a.Keys[model.JSON] || b.Keys[model.Msgpack] != b.Keys[model.JSON] {
		differ("key", "MessagePack key", quoted(a.Keys[model.Msgpack]), quoted(b.Keys[model.Msgpack]))
	}
	if s.old.Form == model.AsArray && s.new.Form == model.AsArray {
		differ("place", "place in the array", strconv.Itoa(a.Place), strconv.Itoa(b.Place))
	}
	if kind := typeChange(a.Type, b.Type); kind == "presence" || a.Required != b.Required {
		differ("presence", "presence", presence(a), presence(b))
	}
	if kind := typeChange(a.Type, b.Type); kind == "type" || kind == "cardinality" {
		before, after := typeNames(a.Type, b.Type)
		change.add(kind, "type %s → %s", before, after)
	}
	if a.Default != nil && b.Default != nil && !s.sameDefault(a, b) {
		change.add("default", "default %s → %s", a.Type.Show(a.Default), b.Type.Show(b.Default))
	}
	differ("oneof", "oneof", a.Oneof, b.Oneof)
	if a.Encoding != "" && b.Encoding != "" {
		differ("encoding", "encoding", a.Encoding, b.Encoding)
	}
	if a.UTF8 != "" && b.UTF8 != "" {
		differ("utf8", "UTF-8", a.UTF8, b.UTF8)
	}
	differ("marks", "marks", a.Marks, b.Marks)
	differ("options", "tag options", a.Options, b.Options)
	return change
}

// describeNumber says whose number a new field has taken.
func (s messagePair) describeNumber(change *Change, f *model.Field) {
	if holder := numbered(s.old, f.Number); holder != nil {
		change.add("reused", "%d was the number of %s", f.Number, holder.Name)
	} else if s.old.Reserved.HasNumber(f.Number) {
		change.add("reused", "%d was reserved", f.Number)
	}
}

func (s messagePair) sameDefault(a, b *model.Field) bool {
	return model.IsZero(a.Type.Bare(), a.Default) && model.IsZero(b.Type.Bare(), b.Default) ||
		s.transfer(model.Proto, OldToNew).same(a.Type, a.Default, b.Type, b.Default)
}

func quoted(key string) string {
	if key == "" {
		return ""
	}
	return strconv.Quote(key)
}

func presence(f *model.Field) string {
	switch {
	case f.Required:
		return "required"
	case f.Type.Kind == model.Optional:
		return "optional"
	}
	return "implicit"
}

// typeChange returns the kind of difference between two types, if there is one.
func typeChange(a, b *model.Type) string {
	many := func(t *model.Type) bool { return t.Bare().Kind == model.List || t.Bare().Kind == model.Map }
	switch {
	case signature(a) == signature(b):
		return ""
	case signature(a.Bare()) == signature(b.Bare()) && (a.Kind == model.Optional) != (b.Kind == model.Optional):
		return "presence"
	case a.Bare().Kind != b.Bare().Kind && (many(a) || many(b)):
		return "cardinality"
	}
	return "type"
}

// signature is equal for types that differ at most in names, fields and constants.
func signature(t *model.Type) (text string) {
	for _, part := range t.Parts() {
		if text += part.Shape + " "; part.Message == nil {
			text += fmt.Sprint(part.Methods)
		}
	}
	return text
}

// typeNames returns the names of two types, with their underlying types if the names are equal.
func typeNames(a, b *model.Type) (before, after string) {
	if a.Name != b.Name {
		return a.Name, b.Name
	}
	explain := func(t *model.Type) string {
		var shapes []string
		for _, part := range t.Parts() {
			if part.Kind != model.Optional || part.Shape == "*" {
				shapes = append(shapes, part.Shape)
			}
		}
		if slices.ContainsFunc(t.Parts(), func(part *model.Type) bool { return part.Methods != model.PerFormat{} }) {
			shapes = append(shapes, "with methods for", hasMethods(t.Leaf().Methods))
		}
		return t.Name + " (" + strings.Join(shapes, " ") + ")"
	}
	return explain(a), explain(b)
}
