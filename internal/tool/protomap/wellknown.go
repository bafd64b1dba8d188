package protomap

import (
	"regexp"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

func timeValue(t time.Time) Value { return Value{Kind: Time, Text: t.UTC().Format(time.RFC3339Nano)} }

func (e *encoder) time(v Value, exact bool) bool {
	if v.Kind != String && v.Kind != Time {
		return e.lose("%v, where the schema has Timestamp", v.Kind)
	}
	t, err := time.Parse(time.RFC3339Nano, v.Text)
	stamp := timestamppb.New(t)
	switch {
	case err != nil || !stamp.IsValid():
		return e.lose("not an RFC 3339 time of the years 1 to 9999")
	case exact && timeValue(t).Text != v.Text:
		e.lose("a time would come back in UTC, with the fewest digits up to nine")
	case pastNanoseconds.MatchString(v.Text):
		e.lose("a time with more digits than Timestamp holds")
	}
	return e.marshal(stamp)
}

var pastNanoseconds = regexp.MustCompile(`[.,]\d{9}0*[1-9]`)

func (e *encoder) nanos(v Value) bool {
	if v.Kind.isNumber() {
		if n, ok := parseInteger(v.Text, protoreflect.Int64Kind); ok {
			return e.marshal(durationpb.New(time.Duration(n)))
		}
	}
	return e.lose("%v, where the schema has a whole number of nanoseconds", v.Kind)
}

func (e *encoder) marshal(m proto.Message) bool {
	e.out, _ = proto.MarshalOptions{}.MarshalAppend(e.out, m) // two integers cannot fail
	return true
}

func (e *encoder) canonical(m *message, v Value) bool {
	out, err := fromCanonical(e.out, m.desc, v, e.Types)
	if err != nil {
		return e.lose("%v that protojson does not read as %s", v.Kind, m.desc.Name())
	}
	if e.out = out; m.desc.Name() == "Any" {
		e.within(v.Items)
	}
	return true
}

// within finds the losses in the message that an Any holds, which protojson rounds in silence.
func (e *encoder) within(members []Value) {
	var url string
	var rest []Value
	for member := range slices.Chunk(members, 2) {
		if member[0].Text == "@type" {
			url = member[1].Text
		} else {
			rest = append(rest, member...)
		}
	}
	held, err := e.Types.FindMessageByURL(url)
	if err != nil || rest == nil || held.Descriptor().FullName() == "google.protobuf.Empty" {
		return
	}
	plain := encoder{trail: e.trail, compiler: e.unmarked()}
	inner, _ := plain.compiler.message(held.Descriptor()) // only marks can be wrong
	if inner.form == asObject {
		plain.message(inner, Value{Kind: Object, Items: rest})
		return
	}
	e.intoKey(rest[0].Text) // a type with a JSON form of its own stands under "value"
	plain.message(inner, rest[1])
	e.back()
}

func (d *decoder) time(m *message, wire []byte) Value {
	var stamp timestamppb.Timestamp
	if d.unmarshal(m, wire, &stamp); !stamp.IsValid() {
		d.lose("a Timestamp outside the years 1 to 9999")
		return Value{}
	}
	return timeValue(stamp.AsTime())
}

func (d *decoder) nanos(m *message, wire []byte) Value {
	var span durationpb.Duration
	d.unmarshal(m, wire, &span)
	if back := durationpb.New(span.AsDuration()); back.Seconds != span.Seconds || back.Nanos != span.Nanos {
		d.lose("a Duration that 64 bits of nanoseconds cannot hold")
	}
	return Value{Kind: Number, Text: strconv.FormatInt(int64(span.AsDuration()), 10)}
}

func (d *decoder) unmarshal(m *message, wire []byte, into proto.Message) {
	d.gather(m, wire) // for damage and unknown fields
	_ = proto.Unmarshal(wire, into)
}

func (d *decoder) canonical(m *message, wire []byte) Value {
	if m.desc.Name() == "Any" {
		d.within(m, wire)
	} else {
		d.gather(m, wire)
	}
	v, err := canonical(m.desc, wire, d.Types)
	if err != nil {
		d.lose("a %s that has no JSON form", m.desc.Name())
	}
	return v
}

// within finds the losses in the message that an Any holds.
func (d *decoder) within(m *message, wire []byte) {
	var box anypb.Any
	d.unmarshal(m, wire, &box)
	if held, err := d.Types.FindMessageByURL(box.TypeUrl); err == nil {
		plain := decoder{trail: d.trail, compiler: d.unmarked()}
		inner, _ := plain.compiler.message(held.Descriptor()) // only marks can be wrong
		plain.message(inner, box.Value)
	}
}
