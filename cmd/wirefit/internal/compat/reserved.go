package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/protomodel"
)

// This file checks the fields that only one side has.

func namesOf(f *model.Field) []string {
	return []string{f.Name, f.Keys[model.JSON], f.Keys[model.Msgpack]}
}

func (s messagePair) removed(f *model.Field) {
	change := Change{Name: s.new.Name + "." + f.Name, Source: f.Source}
	reserved := s.new.Reserved
	newOwner, retired := numbered(s.new, f.Number), f.Name
	if s.schemas.old.Root != nil { // a Go name is not what a later field would clash with
		retired = cmp.Or(f.Keys[model.JSON], f.Keys[model.Msgpack])
	}
	switch number, name := reserved.HasNumber(f.Number), reserved.HasName(namesOf(f)...); {
	case newOwner != nil:
		change.Source = newOwner.Source
		change.add("removed", "removed")
		change.add("reused", "its number %d is now that of %s %s", f.Number, newOwner.Type.Name, newOwner.Name)
		change.Advice = "Give " + newOwner.Name + " another number, and add: " + reserved.Advice(f.Number, retired)
	case number && name, name && f.Number == 0:
		change.add("removed", "removed and reserved")
	case number:
		change.add("removed", "removed, and its number reserved")
	case name:
		change.add("removed", "removed without reserving its number %d", f.Number)
		change.Advice = "If that is meant, add: " + reserved.Advice(f.Number, "")
	default:
		change.add("removed", "removed without reserved")
		change.Advice = "If that is meant, add: " + reserved.Advice(f.Number, retired)
	}
	if f.Required {
		change.add("presence", "it was required")
	}
	s.addChange(change, func(format model.Format, d Direction) outcome {
		t := s.transfer(format, d)
		switch {
		case d == OldToNew:
			return t.sendUnknownField(f)
		case newOwner != nil && s.matches[newOwner] == nil:
			return worse(t.sendWithout(f), t.sendUnknownField(newOwner))
		}
		return t.sendWithout(f)
	})
}

func (s messagePair) added(f *model.Field) {
	if holder := numbered(s.old, f.Number); holder != nil && s.matches[holder] == nil {
		return // reported with the removal of the old field
	}
	change := Change{Name: s.new.Name + "." + f.Name, Source: f.Source}
	change.add("added", "added")
	if s.describeNumber(&change, f); s.old.Reserved.HasName(namesOf(f)...) {
		change.add("reused", "its name was reserved")
	}
	if f.Required {
		change.add("presence", "it is required")
	}
	s.addChange(change, func(format model.Format, d Direction) outcome {
		t := s.transfer(format, d)
		if d == OldToNew {
			return worse(t.sendWithout(f), t.checkReservedReuse(f))
		}
		return worse(t.sendUnknownField(f), t.checkReservedReuse(f))
	})
}

// sendUnknownField writes a field that the reader lacks. It must not end up in another
// field, and if it is an old one, its loss must be intended.
func (t transfer) sendUnknownField(field *model.Field) outcome {
	if field.Keys[t.format] == "" {
		return outcome{}
	}
	if o, hidden := t.behindMethods(); hidden {
		return o
	}
	blank := t.run(t.record(nil))
	var lost *run
	for _, r := range t.samples(field) {
		if blank != nil && blank.Err == nil && (r.Err != nil || t.reader.Show(r.Record) != t.reader.Show(blank.Record)) {
			return t.outcome(Break, r)
		}
		lost = cmp.Or(lost, r)
	}
	reserved := t.reader.Reserved
	intended := reserved.HasNumber(field.Number) || t.format != model.Proto && reserved.HasName(namesOf(field)...)
	switch {
	case t.direction == NewToOld || intended:
		return outcome{}
	case lost == nil && t.writer.Methods[t.format] != "":
		return untried
	case lost == nil && t.needsCode(field.Type):
		return unreached(field)
	case lost == nil:
		return outcome{}
	}
	o := t.outcome(Break, lost)
	if t.format == model.Proto && numbered(t.reader, field.Number) == nil {
		o.evidence = append(o.evidence, t.laterReuse(lost, protomodel.FieldWithNumber("later", field.Number, lost.data))...)
	}
	return o
}

// samples sends a few values of a field that are not zero. More would show nothing
// new where the reader has no such field.
func (t transfer) samples(field *model.Field) (runs []*run) {
	const enough = 4
	for _, value := range t.testValues(field.Type, nil, 0) {
		if len(runs) == enough || model.IsZero(field.Type, value) {
			continue
		}
		if r := t.run(t.record(model.Record{field: value}), field); r != nil {
			runs = append(runs, r)
		}
	}
	return runs
}

// laterReuse shows what a later version that declares a field would read from old data.
func (t transfer) laterReuse(lost *run, declaration string) []Evidence {
	later, err := protomodel.CompileMessage(declaration)
	if err != nil {
		return nil
	}
	r := *lost
	r.Reading = later.Codec.Read(t.format, r.data, nil)
	t.reader = later
	evidence := t.evidence(&r)
	evidence.Assuming = "a later version reuses the number: " + declaration
	return []Evidence{evidence}
}

// sendWithout writes a message without a field that only the reader has.
func (t transfer) sendWithout(field *model.Field) outcome {
	if !field.Required {
		return outcome{}
	}
	t.need = field
	if r := t.run(t.record(nil)); r != nil && r.Err != nil {
		return t.outcome(Break, r)
	}
	return outcome{}
}

// checkReservedReuse tests a new field against the version before the old one, which had the
// number or the name that the old one reserves. Its type is not known, so it is given
// one that the new field can be mistaken for.
func (t transfer) checkReservedReuse(field *model.Field) outcome {
	if match := t.matches[field]; match != nil && shares(field, match, t.format) {
		return outcome{}
	}
	byNumber := t.format == model.Proto
	if reserved := t.old.Reserved; field.Keys[t.format] == "" ||
		byNumber && !reserved.HasNumber(field.Number) || !byNumber && !reserved.HasName(namesOf(field)...) {
		return outcome{}
	}
	for _, sent := range t.transfer(t.format, NewToOld).samples(field) {
		declaration := protomodel.FieldWithNumber("retired", field.Number, sent.data)
		if !byNumber {
			declaration = protomodel.FieldWithKey("retired", field.Keys[t.format], sent.written[field])
		}
		if earlier, err := protomodel.CompileMessage(declaration); err == nil {
			return t.withEarlierVersion(earlier, declaration, sent)
		}
	}
	return outcome{}
}

// withEarlierVersion has an earlier version read what the new one sent, or send a similar value.
func (t transfer) withEarlierVersion(earlier *model.Message, declaration string, sent *run) outcome {
	r := *sent
	r.Reading = earlier.Codec.Read(t.format, r.data, nil)
	if t.direction == NewToOld {
		t.reader = earlier
	} else {
		r.written, r.fields, t.writer = r.Record, nil, earlier
		if r.Err != nil {
			r.written = model.Record{earlier.Fields[0]: t.testValues(earlier.Fields[0].Type, nil, 0)[0]}
		}
		if r.data, r.Err = earlier.Codec.Write(t.format, r.written); r.Err == nil {
			r.Reading = t.reader.Codec.Read(t.format, r.data, nil)
		}
	}
	evidence := t.evidence(&r)
	evidence.Assuming = "the version from before the reservation had " + declaration
	return outcome{Break, []Evidence{evidence}}
}

// compareReserved warns of what is no longer reserved, and not taken either.
func (c *comparison) compareReserved(change Change, reserved pair[model.Reserved], taken model.Reserved) {
	var freed []string
	covered := slices.Concat(reserved.new.Ranges, taken.Ranges)
	slices.SortFunc(covered, func(a, b [2]int64) int { return cmp.Compare(a[0], b[0]) })
	for _, span := range reserved.old.Ranges {
		for _, gap := range gaps(span, covered) {
			if gap[0] == gap[1] {
				freed = append(freed, strconv.FormatInt(gap[0], 10))
			} else {
				freed = append(freed, fmt.Sprintf("%d to %d", gap[0], gap[1]))
			}
		}
	}
	numbers := len(freed)
	for _, name := range reserved.old.Names {
		if !reserved.new.HasName(name) && !taken.HasName(name) {
			freed = append(freed, strconv.Quote(name))
		}
	}
	if freed == nil {
		return
	}
	change.add("reserved", "no longer reserves %s", strings.Join(freed, ", "))
	change.Advice = "Nothing now keeps a later version from reusing that."
	c.addChange(change, func(f model.Format, d Direction) outcome {
		if d == OldToNew && (f == model.Proto && numbers > 0 || f != model.Proto && len(freed) > numbers) {
			return outcome{verdict: Warning}
		}
		return outcome{}
	})
}

// gaps returns the parts of a span that the sorted others leave out.
func gaps(span [2]int64, others [][2]int64) (left [][2]int64) {
	next := span[0]
	for _, other := range others {
		if other[0] > span[1] {
			break
		}
		if other[0] > next {
			left = append(left, [2]int64{next, other[0] - 1})
		}
		next = max(next, other[1]+1)
	}
	if next <= span[1] {
		left = append(left, [2]int64{next, span[1]})
	}
	return left
}
