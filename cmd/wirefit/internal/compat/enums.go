package compat

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/protomodel"
)

// An enumField is a field in which the values of an enum are tested.
type enumField struct {
	messagePair
	fields pair[*model.Field]
}

// offerEnumField keeps an unchanged field that holds one value of an enum: the first, or
// else one without marks, since a mark may hide the names.
func (s messagePair) offerEnumField(fields pair[*model.Field]) {
	enums := pair[*model.Enum]{fields.old.Type.Bare().Enum, fields.new.Type.Bare().Enum}
	ordinary := s.old.Form == s.new.Form && s.old.Methods == model.PerFormat{} && s.new.Methods == model.PerFormat{} &&
		s.old.Behind == model.PerFormat{} && s.new.Behind == model.PerFormat{} &&
		s.old.Unreachable == [3]bool{} && !slices.Contains(fields.old.Keys[:], "")
	if held, paired := s.enumFields[enums]; ordinary && paired && (held == nil || held.fields.old.Marks != "" && fields.old.Marks == "") {
		s.enumFields[enums] = &enumField{s, fields}
	}
}

func (c *comparison) enumFieldOf(enums pair[*model.Enum]) (k *enumField, err error) {
	if k = c.enumFields[enums]; k != nil {
		return k, nil
	}
	var made pair[*model.Message]
	if made.old, err = enums.old.Wrapper(); err != nil {
		return nil, err
	}
	if made.new, err = enums.new.Wrapper(); err != nil {
		return nil, err
	}
	return &enumField{c.messagePair(made), pair[*model.Field]{made.old.Fields[0], made.new.Fields[0]}}, nil
}

func (c *comparison) compareEnums(enums pair[*model.Enum]) error {
	k, err := c.enumFieldOf(enums)
	if err != nil {
		return err
	}
	k.compareNameAndOpenness(enums)
	var taken model.Reserved
	for _, value := range enums.old.Values {
		k.compareConstant(enums, value)
	}
	for _, value := range enums.new.Values {
		if matchOf(value, enums.new, enums.old) == nil {
			k.addedConstant(enums, value)
		}
		number, _ := value.Value.(int64)
		taken.Ranges, taken.Names = append(taken.Ranges, [2]int64{number, number}), append(taken.Names, value.Name)
	}
	c.compareReserved(Change{Name: enums.new.Name, Source: enums.new.Source}, pair[model.Reserved]{enums.old.Reserved, enums.new.Reserved}, taken)
	return nil
}

// matchOf returns the constant of another enum that has the same name, or else the
// same value under a name that is new.
func matchOf(value *model.Constant, own, other *model.Enum) *model.Constant {
	if match := other.Named(value.Name); match != nil {
		return match
	}
	if first := other.Holding(value.Value); first == nil || own.Named(first.Name) == nil {
		return first
	}
	return model.Find(other.Values, func(match *model.Constant) bool {
		return model.Text(match.Value) == model.Text(value.Value) && own.Named(match.Name) == nil
	})
}

func (k *enumField) compareNameAndOpenness(enums pair[*model.Enum]) {
	change := Change{Name: enums.new.Name, Source: enums.new.Source}
	if enums.old.Name != enums.new.Name {
		change.add("name", "renamed from %s", enums.old.Name)
	}
	if enums.old.Closed != enums.new.Closed {
		openness := map[bool]string{false: "open", true: "closed"}
		change.add("enum", "%s → %s", openness[enums.old.Closed], openness[enums.new.Closed])
	}
	if change.Kinds == nil {
		return
	}
	k.addChange(change, func(f model.Format, d Direction) outcome {
		writer, reader := enums.writerAndReader(d)
		if writer.Closed || !reader.Closed {
			return outcome{}
		}
		unnamed := int64(7)
		for writer.Holding(unnamed) != nil || reader.Holding(unnamed) != nil {
			unnamed++
		}
		o, _ := k.send(f, d, unnamed)
		return o
	})
}

func (k *enumField) compareConstant(enums pair[*model.Enum], value *model.Constant) {
	match := matchOf(value, enums.old, enums.new)
	if match == nil {
		k.removedConstant(enums, value)
		return
	}
	change := Change{Name: enums.new.Name + "." + match.Name, Source: match.Source}
	switch {
	case value.Name != match.Name:
		change.add("name", "renamed from %s", value.Name)
	case model.Text(value.Value) != model.Text(match.Value):
		change.add("number", "value %s → %s", model.Literal(value.Value), model.Literal(match.Value))
	default:
		return
	}
	k.addChange(change, func(f model.Format, d Direction) outcome {
		written, _ := pair[*model.Constant]{value, match}.writerAndReader(d)
		o, _ := k.send(f, d, written.Value)
		return o
	})
}

func (k *enumField) removedConstant(enums pair[*model.Enum], value *model.Constant) {
	change := Change{Name: enums.new.Name + "." + value.Name, Source: value.Source}
	reserved, newOwner := enums.new.Reserved, enums.new.Holding(value.Value)
	number, _ := value.Value.(int64)
	switch {
	case newOwner != nil:
		change.add("removed", "removed; %s is now %s", model.Literal(value.Value), newOwner.Name)
	case reserved.HasNumber(number):
		change.add("removed", "removed, and its number reserved")
	case reserved.Advice == nil:
		change.add("removed", "removed")
		change.Advice = "Do not give " + model.Literal(value.Value) + " another meaning."
	default:
		change.add("removed", "removed without reserving its number %d", number)
		change.Advice = "If that is meant, add: " + reserved.Advice(number, value.Name)
	}
	k.addChange(change, func(f model.Format, d Direction) outcome {
		if d == NewToOld || reserved.HasNumber(number) || f != model.Proto && newOwner == nil && reserved.HasName(value.Name) {
			return outcome{}
		}
		o, r := k.send(f, d, value.Value)
		switch t := k.transfer(f, d); {
		case newOwner != nil || r == nil:
			return o
		case reserved.Advice == nil:
			return t.outcome(Warning, r)
		case f != model.Proto:
			return t.outcome(Break, r)
		default:
			o = t.outcome(Break, r)
			o.evidence = append(o.evidence, t.laterReuse(r, protomodel.EnumFieldWithNumber(k.fields.old, number))...)
			return o
		}
	})
}

// noValueName matches the names by which an enum says that it has no value.
var noValueName = regexp.MustCompile(`(?i)(^|_)(UNSPECIFIED|UNKNOWN|UNDEFINED|UNSET|INVALID)(_|$)`)

func (k *enumField) addedConstant(enums pair[*model.Enum], value *model.Constant) {
	change := Change{Name: enums.new.Name + "." + value.Name, Source: value.Source}
	if enums.old.Closed {
		change.add("added", "added to a closed enum")
	} else {
		change.add("added", "added")
	}
	number, _ := value.Value.(int64)
	reused := enums.old.Reserved.HasNumber(number)
	if holder := enums.old.Holding(value.Value); holder != nil {
		change.add("reused", "%s was %s", model.Literal(value.Value), holder.Name)
	} else if reused {
		change.add("reused", "%d was reserved", number)
	}
	k.addChange(change, func(f model.Format, d Direction) outcome {
		if d == OldToNew {
			if !reused || f != model.Proto {
				return outcome{}
			}
			return k.sendReserved(number)
		}
		// A reader that takes a new name for "none" is no worse off than with a new field.
		o, r := k.send(f, d, value.Value)
		if r != nil && r.Err == nil && o.verdict == Break && !enums.old.Closed && enums.old.Holding(value.Value) == nil {
			if read := r.Record[k.fields.old]; read == nil || noValueName.MatchString(k.fields.old.Type.Show(read)) {
				o.verdict = Warning
			}
		}
		return o
	})
}

// sendReserved shows what a number that the old enum reserves means in the new one.
func (k *enumField) sendReserved(number int64) outcome {
	_, r := k.send(model.Proto, OldToNew, number)
	if r == nil {
		return outcome{}
	}
	o := k.transfer(model.Proto, OldToNew).outcome(Break, r)
	o.evidence[0].Assuming = fmt.Sprintf("the data is from before the reservation, when %d had another meaning", number)
	return o
}

// send tests one value. The run is nil if the value could not be written.
func (k *enumField) send(f model.Format, d Direction, value any) (outcome, *run) {
	t := k.transfer(f, d)
	field, _ := k.fields.writerAndReader(d)
	r := t.run(t.record(model.Record{field: value}), field)
	if r == nil && field.Type.Bare().Methods[f] != "" {
		return untried, nil
	}
	if r == nil || t.arrived(r) {
		return outcome{}, r
	}
	return t.outcome(Break, r), r
}
