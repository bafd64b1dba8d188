package compat

import (
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
)

// A transfer sends messages one way, in one format.
type transfer struct {
	messagePair
	format         model.Format
	direction      Direction
	writer, reader *model.Message

	need  *model.Field // the required field that the reader asks for
	exact bool         // the reader must also give the value the same JSON
}

func (s messagePair) transfer(f model.Format, d Direction) transfer {
	writer, reader := s.writerAndReader(d)
	return transfer{messagePair: s, format: f, direction: d, writer: writer, reader: reader}
}

// A run is one message that was written and read.
type run struct {
	fields  []*model.Field // the writer's fields that are being tested
	written model.Record
	data    []byte
	model.Reading
}

// record returns the fields, and those that the writer requires.
func (t transfer) record(fields model.Record) model.Record {
	r := t.required(t.writer, 0)
	maps.Copy(r, fields)
	return r
}

// run returns nil for a message that does not survive a round trip under its own schema, such as
// invalid UTF-8 in a string: the change is not the cause of that.
func (t transfer) run(written model.Record, fields ...*model.Field) *run {
	data, err := t.writer.Codec.Write(t.format, written)
	if err != nil {
		return nil
	}
	own := t.writer.Codec.Read(t.format, data, nil)
	if own.Err != nil || slices.ContainsFunc(fields, func(f *model.Field) bool { return !t.sameField(f, written[f], f, own.Record[f]) }) {
		return nil
	}
	return &run{fields, written, data, t.reader.Codec.Read(t.format, data, t.need)}
}

// arrived reports whether the reader got what the writer meant.
func (t transfer) arrived(r *run) bool {
	return r.Err == nil && !slices.ContainsFunc(r.fields, func(f *model.Field) bool {
		match := t.matches[f]
		return !t.sameField(f, r.written[f], match, r.Record[match]) && (!t.mayChangeShape(f, match) && !t.changesCode(f, match) || !t.reencodesSame(r))
	})
}

// mayChangeShape reports whether a value may arrive whole in another shape, as a struct
// does in a map or in an any.
func (t transfer) mayChangeShape(a, b *model.Field) bool {
	open := func(t *model.Type) bool {
		leaf := t.Leaf()
		return leaf.Kind == model.Open || leaf.Raw || leaf.Message != nil && (leaf.Message.Builtin || leaf.Message.Form == model.Unwrapped)
	}
	return t.format != model.Proto && (open(a.Type) || open(b.Type) || (a.Type.Bare().Kind == model.Map) != (b.Type.Bare().Kind == model.Map))
}

// reencodesSame reports whether the reader encodes what it read into the same bytes.
func (t transfer) reencodesSame(r *run) bool {
	again, err := t.reader.Codec.Write(t.format, r.Record.Only(t.matchesOf(r.fields)...))
	sent, errSent := t.writer.Codec.Write(t.format, r.written.Only(r.fields...))
	return cmp.Or(err, errSent) == nil && string(again) == string(sent)
}

func (t transfer) matchesOf(fields []*model.Field) (matches []*model.Field) {
	for _, f := range fields {
		if match := t.matches[f]; match != nil {
			matches = append(matches, match)
		}
	}
	return matches
}

// changedJSON returns the JSON that the reader gives for a value that has arrived, if
// that is not the writer's.
func (t transfer) changedJSON(r *run) string {
	if !t.exact || t.format == model.Proto {
		return ""
	}
	before, err := t.writer.Codec.Write(model.JSON, r.written.Only(r.fields...))
	after, errAfter := t.reader.Codec.Write(model.JSON, r.Record.Only(t.matchesOf(r.fields)...))
	changes, errCompare := jsondiff.Compare(before, after)
	if cmp.Or(err, errAfter, errCompare) != nil || len(changes) == 0 {
		return ""
	}
	return string(after)
}

// sendSharedField tests a field that both sides have.
func (t transfer) sendSharedField(field *model.Field) outcome {
	match := t.matches[field]
	if field.Keys[t.format] == "" {
		return outcome{}
	}
	if o, hidden := t.behindMethods(); hidden {
		return o
	}
	t.need = match
	tried, warning := false, outcome{}
	for _, fields := range t.records(field) {
		r := t.run(t.record(fields), slices.Collect(maps.Keys(fields))...)
		if r == nil {
			continue
		}
		tried = tried || !model.IsZero(field.Type, fields[field])
		if t.zeroIsUnset(r) {
			warning = t.outcome(Warning, r)
			continue
		}
		if !t.arrived(r) {
			return t.outcome(Break, r)
		}
		if text := t.changedJSON(r); text != "" {
			o := t.outcome(Break, r)
			o.evidence[0].Note = "and its JSON is now " + text
			return o
		}
	}
	if !tried {
		if o := t.withoutValues(field, match); o.verdict != Safe {
			return o
		}
	}
	return worse(worse(warning, t.repeatKey(field)), t.checkReservedReuse(t.ofNew(field)))
}

// zeroIsUnset reports whether a zero that the writer leaves out is unset for a reader that
// can tell. That is safe on the wire: whoever asks for the value still gets the zero.
func (t transfer) zeroIsUnset(r *run) bool {
	field := r.fields[0]
	match := t.matches[field]
	return len(r.fields) == 1 && r.Err == nil && !t.arrived(r) &&
		field.Type.Kind != model.Optional && model.IsZero(field.Type, r.written[field]) &&
		match.Type.Kind == model.Optional && r.Record[match] == nil && model.IsZero(match.Type.Bare(), match.Default)
}

// ofNew returns the new schema's side of a paired field.
func (t transfer) ofNew(field *model.Field) *model.Field {
	if t.direction == OldToNew {
		return t.matches[field]
	}
	return field
}

// records returns the field's test values, and then the field together with each field
// that shares a oneof with it only in the reader.
func (t transfer) records(field *model.Field) (records []model.Record) {
	match := t.matches[field]
	testValues := t.testValues(field.Type, match.Type, 0)
	for _, value := range testValues {
		if value != nil || !field.Required {
			records = append(records, model.Record{field: value})
		}
	}
	for _, other := range t.writer.Fields {
		otherMatch := t.matches[other]
		if other != field && otherMatch != nil && match.Oneof != "" && otherMatch.Oneof == match.Oneof && (field.Oneof == "" || other.Oneof != field.Oneof) {
			records = append(records, model.Record{field: testValues[0], other: t.testValues(other.Type, otherMatch.Type, 0)[0]})
		}
	}
	return records
}

// repeatKey warns of a list that is read as a map, which keeps one entry for a key.
func (t transfer) repeatKey(field *model.Field) outcome {
	match := t.matches[field]
	if field.Type.Kind != model.List || match.Type.Kind != model.Map {
		return outcome{}
	}
	entry := t.testValues(field.Type.Elem, match.Type, 0)[0]
	if r := t.run(t.record(model.Record{field: []any{entry, entry}}), field); r != nil && !t.arrived(r) {
		return t.outcome(Warning, r)
	}
	return outcome{}
}

func (t transfer) outcome(v Verdict, r *run) outcome { return outcome{v, []Evidence{t.evidence(r)}} }

func worse(a, b outcome) outcome {
	if b.verdict > a.verdict {
		return b
	}
	return a
}

func (t transfer) evidence(r *run) Evidence {
	e := Evidence{Writes: t.writer.Show(r.written, r.fields...), Data: string(r.data), Note: r.Dropped}
	if t.format != model.JSON {
		e.Data = hex.EncodeToString(r.data)
	}
	matches := t.matchesOf(r.fields)
	if r.Err != nil {
		// protobuf-go varies the space after its prefix from build to build.
		e.Error = strings.ReplaceAll(r.Err.Error(), "\u00a0", " ")
	} else {
		e.Reads = t.reader.Show(r.Record, matches...)
	}
	for _, f := range matches {
		if enum, v := f.Type.Bare().Enum, r.Record[f]; enum != nil && enum.Closed && v != nil && enum.Holding(v) == nil {
			e.Note = "no value of the closed enum: Go keeps it, but C++, Java and Python leave the field unset"
		}
	}
	return e
}
