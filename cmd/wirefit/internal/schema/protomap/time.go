package protomap

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func timeValue(t time.Time) Value { return Value{Time, t.UTC().Format(time.RFC3339Nano)} }

// canonicalTime has 0, 3, 6 or 9 digits after the seconds.
func canonicalTime(t time.Time) Value {
	text := t.UTC().Format("2006-01-02T15:04:05.000000000")
	for _, zeros := range [...]string{"000", "000", ".000"} {
		text = strings.TrimSuffix(text, zeros)
	}
	return Value{String, text + "Z"}
}

func (e *encoder) time(v Value, exact bool) bool {
	if v.Kind != String && v.Kind != Time {
		return e.lose("%v, where the schema has Timestamp", v.Kind)
	}
	t, err := time.Parse(time.RFC3339Nano, v.Text)
	stamp := timestamppb.New(t)
	if err != nil || !stamp.IsValid() {
		return e.lose("not an RFC 3339 time of the years 1 to 9999")
	}
	_, offset := t.Zone()
	if offset != 0 {
		e.loseAs(loss.TimeZone, "a time would come back in UTC, without its offset")
	}
	if pastNanoseconds.MatchString(v.Text) {
		e.loseAs(loss.Precision, "a time with more digits than Timestamp holds")
	} else if exact && offset == 0 && timeValue(t).Text != v.Text {
		e.loseAs(loss.Spelling, "a time would come back in UTC, with the fewest digits up to nine")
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

func (e *encoder) duration(v Value) bool {
	var duration durationpb.Duration
	if v.Kind != String || protojson.Unmarshal(v.AppendJSON(nil), &duration) != nil {
		return e.unreadable(v, "Duration")
	}
	return e.marshal(&duration)
}

func (e *encoder) unreadable(v Value, name string) bool {
	return e.lose("%v that protojson does not read as %s", v.Kind, name)
}

func (e *encoder) marshal(m proto.Message) bool {
	e.out, _ = proto.MarshalOptions{}.MarshalAppend(e.out, m) // numbers and checked paths cannot fail
	return true
}

// secondsAndNanos returns the fields of a Timestamp or a Duration.
func (d *decoder) secondsAndNanos(fr *frame) (seconds int64, nanos int32) {
	for _, f := range fr.set {
		if bits := d.bits(f, d.only(fr.runs[f.index].parts)); f.Number() == 1 {
			seconds = int64(bits)
		} else {
			nanos = int32(bits)
		}
	}
	return seconds, nanos
}

func (d *decoder) time(fr *frame) {
	var stamp timestamppb.Timestamp
	switch stamp.Seconds, stamp.Nanos = d.secondsAndNanos(fr); {
	case !stamp.IsValid():
		d.lost("a Timestamp outside the years 1 to 9999")
	case d.ProtoJSON:
		d.out.Scalar(canonicalTime(stamp.AsTime()))
	default:
		d.out.Scalar(timeValue(stamp.AsTime()))
	}
}

func (d *decoder) nanos(m *message, parts []span) {
	var duration durationpb.Duration
	duration.Seconds, duration.Nanos = d.secondsAndNanos(d.collectFields(m, parts))
	d.release()
	if back := durationpb.New(duration.AsDuration()); back.Seconds != duration.Seconds || back.Nanos != duration.Nanos {
		d.lose("a Duration that 64 bits of nanoseconds cannot hold")
	}
	d.out.Scalar(Value{Number, mem.String(strconv.AppendInt(d.space[:0], int64(duration.AsDuration()), 10))})
}

func (d *decoder) duration(fr *frame) {
	var duration durationpb.Duration
	duration.Seconds, duration.Nanos = d.secondsAndNanos(fr)
	if text, err := protojson.Marshal(&duration); err != nil {
		d.lost("a Duration that has no JSON form")
	} else {
		d.out.Scalar(Value{String, mem.String(jsonwalk.Unquote(text))})
	}
}
