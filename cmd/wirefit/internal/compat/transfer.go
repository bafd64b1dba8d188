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

// A trial sends messages one way, in one format.
type trial struct {
	site
	format         model.Format
	direction      Direction
	writer, reader *model.Message

	need  *model.Field // the required field that the reader asks for
	exact bool         // the reader must also give the value the same JSON
}

func (s site) trial(f model.Format, d Direction) trial {
	writer, reader := s.facing(d)
	return trial{site: s, format: f, direction: d, writer: writer, reader: reader}
}

// A run is one message that was written and read.
type run struct {
	subjects []*model.Field // the writer's fields that are at stake
	written  model.Record
	data     []byte
	model.Reading
}

// record returns the fields, and those that the writer cannot do without.
func (t trial) record(fields model.Record) model.Record {
	r := t.required(t.writer, 0)
	maps.Copy(r, fields)
	return r
}

// run returns nil for a message that does not even survive its own schema, such as
// invalid UTF-8 in a string: the change is not to blame for that.
func (t trial) run(written model.Record, subjects ...*model.Field) *run {
	data, err := t.writer.Codec.Write(t.format, written)
	if err != nil {
		return nil
	}
	own := t.writer.Codec.Read(t.format, data, nil)
	if own.Err != nil || slices.ContainsFunc(subjects, func(f *model.Field) bool { return !t.sameField(f, written[f], f, own.Record[f]) }) {
		return nil
	}
	return &run{subjects, written, data, t.reader.Codec.Read(t.format, data, t.need)}
}

// arrived reports whether the reader got what the writer meant.
func (t trial) arrived(r *run) bool {
	return r.Err == nil && !slices.ContainsFunc(r.subjects, func(f *model.Field) bool {
		twin := t.twins[f]
		return !t.sameField(f, r.written[f], twin, r.Record[twin]) && (!t.shapeless(f, twin) || !t.echoes(r))
	})
}

// shapeless reports whether a value may arrive whole in another shape, as a struct
// does in a map or in an any.
func (t trial) shapeless(a, b *model.Field) bool {
	open := func(t *model.Type) bool {
		leaf := t.Leaf()
		return leaf.Kind == model.Open || leaf.Raw || leaf.Message != nil && (leaf.Message.Builtin || leaf.Message.Form == model.Unwrapped)
	}
	return t.format != model.Proto && (open(a.Type) || open(b.Type) || (a.Type.Bare().Kind == model.Map) != (b.Type.Bare().Kind == model.Map))
}

// echoes reports whether the reader writes again what it was sent.
func (t trial) echoes(r *run) bool {
	again, err := t.reader.Codec.Write(t.format, r.Record.Only(t.twinsOf(r.subjects)...))
	sent, errSent := t.writer.Codec.Write(t.format, r.written.Only(r.subjects...))
	return cmp.Or(err, errSent) == nil && string(again) == string(sent)
}

func (t trial) twinsOf(fields []*model.Field) (twins []*model.Field) {
	for _, f := range fields {
		if twin := t.twins[f]; twin != nil {
			twins = append(twins, twin)
		}
	}
	return twins
}

// reshaped returns the JSON that the reader gives for a value that has arrived, if
// that is not the writer's.
func (t trial) reshaped(r *run) string {
	if !t.exact || t.format == model.Proto {
		return ""
	}
	before, err := t.writer.Codec.Write(model.JSON, r.written.Only(r.subjects...))
	after, errAfter := t.reader.Codec.Write(model.JSON, r.Record.Only(t.twinsOf(r.subjects)...))
	changes, errCompare := jsondiff.Compare(before, after)
	if cmp.Or(err, errAfter, errCompare) != nil || len(changes) == 0 {
		return ""
	}
	return string(after)
}

// carry tries a field that both sides have.
func (t trial) carry(field *model.Field) outcome {
	twin := t.twins[field]
	if field.Keys[t.format] == "" {
		return outcome{}
	}
	if t.writer.Methods[t.format] != "" || t.reader.Methods[t.format] != "" ||
		!slices.Equal(t.ownCode(field.Type), t.ownCode(twin.Type)) {
		return t.unknown(field)
	}
	t.need = twin
	tried, doubt := false, outcome{}
	for _, fields := range t.records(field) {
		r := t.run(t.record(fields), slices.Collect(maps.Keys(fields))...)
		if r == nil {
			continue
		}
		tried = tried || !model.IsZero(field.Type, fields[field])
		if t.zeroIsUnset(r) {
			doubt = t.outcome(Warning, r)
			continue
		}
		if !t.arrived(r) {
			return t.outcome(Break, r)
		}
		if text := t.reshaped(r); text != "" {
			o := t.outcome(Break, r)
			o.evidence[0].Note = "and its JSON is now " + text
			return o
		}
	}
	if !tried && field.Type.Kind != model.Struct {
		return outcome{Unknown, []Evidence{{Note: "none of the values that were tried can be written"}}}
	}
	return worse(worse(doubt, t.repeatKey(field)), t.haunt(t.ofNew(field)))
}

// zeroIsUnset reports whether a zero that the writer leaves out is unset for a reader that
// can tell. That is safe on the wire: whoever asks for the value still gets the zero.
func (t trial) zeroIsUnset(r *run) bool {
	field := r.subjects[0]
	twin := t.twins[field]
	return len(r.subjects) == 1 && r.Err == nil && !t.arrived(r) &&
		field.Type.Kind != model.Optional && model.IsZero(field.Type, r.written[field]) &&
		twin.Type.Kind == model.Optional && r.Record[twin] == nil && model.IsZero(twin.Type.Bare(), twin.Default)
}

// ofNew returns the new schema's side of a paired field.
func (t trial) ofNew(field *model.Field) *model.Field {
	if t.direction == OldToNew {
		return t.twins[field]
	}
	return field
}

// records returns the field's probes, and then the field beside each of those that
// only the reader keeps it from.
func (t trial) records(field *model.Field) (records []model.Record) {
	twin := t.twins[field]
	probes := t.probes(field.Type, twin.Type, 0)
	for _, value := range probes {
		if value != nil || !field.Required {
			records = append(records, model.Record{field: value})
		}
	}
	for _, other := range t.writer.Fields {
		rival := t.twins[other]
		if other != field && rival != nil && twin.Oneof != "" && rival.Oneof == twin.Oneof && (field.Oneof == "" || other.Oneof != field.Oneof) {
			records = append(records, model.Record{field: probes[0], other: t.probes(other.Type, rival.Type, 0)[0]})
		}
	}
	return records
}

// repeatKey warns of a list that is read as a map, which keeps one entry for a key.
func (t trial) repeatKey(field *model.Field) outcome {
	twin := t.twins[field]
	if field.Type.Kind != model.List || twin.Type.Kind != model.Map {
		return outcome{}
	}
	entry := t.probes(field.Type.Elem, twin.Type, 0)[0]
	if r := t.run(t.record(model.Record{field: []any{entry, entry}}), field); r != nil && !t.arrived(r) {
		return t.outcome(Warning, r)
	}
	return outcome{}
}

// ownCode names the types within one that write or read themselves.
func (t trial) ownCode(of *model.Type) (names []string) {
	for _, part := range of.Parts() {
		if name := part.Methods[t.format]; name != "" {
			names = append(names, name)
		}
	}
	return names
}

// unknown is the outcome where the user's methods would decide. The field may be nil.
func (t trial) unknown(field *model.Field) outcome {
	names := []string{t.writer.Methods[t.format], t.reader.Methods[t.format]}
	if field != nil {
		names = slices.Concat(names, t.ownCode(field.Type), t.ownCode(t.twins[field].Type))
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	return outcome{Unknown, []Evidence{{Note: "it depends on the code of " + strings.Join(names, " and ") + ", which is not run"}}}
}

func (t trial) outcome(v Verdict, r *run) outcome { return outcome{v, []Evidence{t.evidence(r)}} }

func worse(a, b outcome) outcome {
	if b.verdict > a.verdict {
		return b
	}
	return a
}

func (t trial) evidence(r *run) Evidence {
	e := Evidence{Writes: t.writer.Show(r.written, r.subjects...), Data: string(r.data), Note: r.Dropped}
	if t.format != model.JSON {
		e.Data = hex.EncodeToString(r.data)
	}
	twins := t.twinsOf(r.subjects)
	if r.Err != nil {
		// protobuf-go varies the space after its prefix from build to build.
		e.Error = strings.ReplaceAll(r.Err.Error(), "\u00a0", " ")
	} else {
		e.Reads = t.reader.Show(r.Record, twins...)
	}
	for _, f := range r.subjects {
		if names := t.ownCode(f.Type); names != nil {
			e.Note = "a string stands in for " + names[0]
		}
	}
	for _, f := range twins {
		if enum, v := f.Type.Bare().Enum, r.Record[f]; enum != nil && enum.Closed && v != nil && enum.Holding(v) == nil {
			e.Note = "no value of the closed enum: Go keeps it, but C++, Java and Python leave the field unset"
		}
	}
	return e
}
