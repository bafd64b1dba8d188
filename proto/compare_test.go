package proto_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/proto"
)

// codecs keeps one Codec for each Config, so that plans are compiled once.
var codecs = map[string]*proto.Codec{}

func codecFor(config proto.Config) *proto.Codec {
	key := fmt.Sprint(config)
	if codecs[key] == nil {
		codec, err := proto.New(config)
		if err != nil {
			panic(err)
		}
		codecs[key] = codec
	}
	return codecs[key]
}

var decodeConfigs = []proto.Config{
	{}, {}, {}, {Ownership: proto.Separate}, {Ownership: proto.Aliased}, {Merge: true}, {DiscardUnknown: true},
	{AllowPartial: true}, {MaxDepth: 2}, {MaxDepth: 3, AllowPartial: true},
	{Merge: true, DiscardUnknown: true, AllowPartial: true, Ownership: proto.Separate},
}

var errPanic = errors.New("panic")

// guard turns a panic into an error, so that the seed and the input are printed.
func guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v", errPanic, p)
		}
	}()
	return f()
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// offsetOf returns the offset in an error about input, or -1 for any other.
func offsetOf(err error) int64 {
	if e, ok := errors.AsType[*proto.SyntaxError](err); ok {
		return e.Offset
	}
	if e, ok := errors.AsType[*proto.LimitError](err); ok {
		return e.Offset
	}
	if e, ok := errors.AsType[*proto.UnmarshalTypeError](err); ok {
		return e.Offset
	}
	return -1
}

func bytesDiff(what string, got, want []byte) error {
	if bytes.Equal(got, want) {
		return nil
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	from := max(at-24, 0)
	return fmt.Errorf("%s differ at byte %d; from byte %d:\n  got: %.80x\n want: %.80x", what, at, from, got[from:], want[from:])
}

// These are called too often to be spelled out.
var canonical, messageDiff, clip = prototest.Canonical, prototest.Diff, prototest.Clip

// decodeCopy decodes a copy of data and then overwrites it, which must not show in the target.
func decodeCopy(config proto.Config, data []byte, target any) error {
	input := slices.Clip(slices.Clone(data))
	err := guard(func() error { return codecFor(config).Unmarshal(input, target) })
	if !bytes.Equal(input, data) {
		return errors.New("the input was changed")
	}
	if config.Ownership != proto.Aliased {
		clear(input)
	}
	if _, dynamic := target.(*dynamicpb.Message); !dynamic && !config.Merge && reflect.TypeOf(target).Kind() == reflect.Pointer {
		if difference := enginetest.WithArena(func(a *arena.Arena) error { return arenaDiff(a, config, data, target, err) }); difference != nil {
			panic(difference) // as an error, it could pass for the refusal that a test expects
		}
	}
	return err
}

// arenaDiff decodes data again, in an arena, and compares that with what Unmarshal gave.
func arenaDiff(a *arena.Arena, config proto.Config, data []byte, want any, wantErr error) error {
	got := reflect.New(reflect.TypeOf(want).Elem()).Interface()
	err := guard(func() error { return codecFor(config).UnmarshalIn(a, data, got) })
	// Which of several missing fields is named depends on the order of maps.
	bothRequired := isA[*proto.RequiredError](err) && isA[*proto.RequiredError](wantErr)
	if fmt.Sprint(err) != fmt.Sprint(wantErr) && !bothRequired {
		return fmt.Errorf("%.900x into %T gives %w in an arena, and else %w", data, want, err, wantErr)
	}
	if err != nil {
		return nil
	}
	if m, ok := got.(pb.Message); ok {
		return messageDiff(m, want.(pb.Message))
	}
	// The first target may keep what it held in fields that have no number.
	fresh := reflect.New(reflect.TypeOf(want).Elem()).Interface()
	return errors.Join(codecFor(config).Unmarshal(data, fresh), enginetest.Diff(got, fresh))
}

func referenceDecode(config proto.Config, data []byte, target pb.Message) error {
	return guard(func() error {
		return pb.UnmarshalOptions{
			Merge: config.Merge, DiscardUnknown: config.DiscardUnknown, AllowPartial: config.AllowPartial,
			RecursionLimit: config.MaxDepth, NoLazyDecoding: true,
		}.Unmarshal(data, target)
	})
}

func lacksRequired(referenceErr error) bool {
	return referenceErr != nil && strings.Contains(referenceErr.Error(), "required field")
}

// outcomeDiff compares our error for some input with protobuf-go's. Input with
// several faults may be refused for any of them.
func outcomeDiff(got, want error, input []byte) error {
	agree := got == nil
	if lacksRequired(want) {
		agree = isA[*proto.RequiredError](got)
	} else if want != nil {
		agree = offsetOf(got) >= 0 && offsetOf(got) <= int64(len(input))
	}
	if agree {
		return nil
	}
	return fmt.Errorf("verdicts differ\n  got: %s\n want: %s", errorText(got), errorText(want))
}

func errorText(err error) string { return fmt.Sprintf("%T %s", err, clip(err)) }

// encodeAll checks that Marshal, Append and Size all give want.
func encodeAll(config proto.Config, v any, want []byte) error {
	codec := codecFor(config)
	got, err := codec.Marshal(v)
	if err != nil {
		return err
	}
	if err := bytesDiff("outputs", got, want); err != nil {
		return err
	}
	if size := codec.Size(v); size != len(want) {
		return fmt.Errorf("got a Size of %d, want %d", size, len(want))
	}
	for _, room := range []int{0, len(want), len(want) + 64} {
		got, err := codec.Append(append(make([]byte, 0, 4+room), "head"...), v)
		if err = errors.Join(err, bytesDiff("appended outputs", got, append([]byte("head"), want...))); err != nil {
			return err
		}
	}
	return nil
}

// refusesToEncode checks that Marshal gives no bytes and an error of the type E.
func refusesToEncode[E error](config proto.Config, v any, reason error) error {
	if got, err := codecFor(config).Marshal(v); got != nil || !isA[E](err) {
		return fmt.Errorf("got %.80x and %s; want a %T for: %w", got, errorText(err), *new(E), reason)
	}
	return nil
}

func holdsListed(m pb.Message) bool { return prototest.Holds(m.ProtoReflect(), prototest.IsListed) }

// namesListed reports whether data has a registered extension or a message with a lazy field.
// The decoded value would not show one that a later field replaced.
func namesListed(message protoreflect.MessageDescriptor, data []byte) bool {
	if message.IsMapEntry() { // which has a value even if data does not
		if value := message.Fields().ByNumber(2).Message(); value != nil && prototest.HasLazyField(value) {
			return true
		}
	}
	return prototest.HasLazyField(message) || slices.ContainsFunc(records(data), func(f record) bool {
		field := message.Fields().ByNumber(f.number)
		if field == nil {
			_, err := protoregistry.GlobalTypes.FindExtensionByNumber(message.FullName(), f.number)
			return err == nil
		}
		return field.Message() != nil && f.wire == wireOf(field) && namesListed(field.Message(), f.body)
	})
}

// A comparison compares the library with protobuf-go on generated messages, and
// counts outcomes. Without the counts it might compare only errors, or
// protobuf-go with itself.
type comparison struct {
	cases, refused, unaided int
}

// compare runs a comparison, which reports whether the case was valid. If it was, and
// has no listed message, none may have been handed over.
func (c *comparison) compare(listed bool, compare func() (valid bool, err error)) error {
	c.cases++
	before := proto.ReferenceCalls()
	return guard(func() error {
		switch valid, err := compare(); {
		case err != nil:
			return err
		case !valid:
			c.refused++
		case listed:
		case proto.ReferenceCalls() != before:
			return errors.New("handed to protobuf-go, though valid and not a listed message")
		default:
			c.unaided++
		}
		return nil
	})
}

func (c *comparison) requireVariety(t *testing.T) {
	t.Helper()
	if c.unaided < c.cases/4 || c.refused < c.cases/100 {
		t.Errorf("of %d cases, only %d were done unaided and %d refused", c.cases, c.unaided, c.refused)
	}
}

func (c *comparison) marshal(m pb.Message, partial bool) error {
	err := c.compare(holdsListed(m), func() (bool, error) {
		config := proto.Config{Deterministic: true, AllowPartial: partial}
		want, refusal := pb.MarshalOptions{Deterministic: true, AllowPartial: partial}.Marshal(m)
		switch {
		case refusal == nil:
			return true, errors.Join(encodeAll(config, m, want), encodeUnordered(m, want))
		case lacksRequired(refusal):
			return false, refusesToEncode[*proto.RequiredError](config, m, refusal)
		case !partial && pb.CheckInitialized(m) != nil: // two faults, either of which will do
			return false, refusesToEncode[error](config, m, refusal)
		}
		return false, refusesToEncode[*proto.UnsupportedValueError](config, m, refusal)
	})
	if err != nil {
		return fmt.Errorf("encoding %T with AllowPartial=%t: %w\nmessage: %s", m, partial, err, clip(m))
	}
	return nil
}

// encodeUnordered checks the output for m without Deterministic, which may
// differ from want in the order of map entries only.
func encodeUnordered(m pb.Message, want []byte) error {
	got, err := codecFor(proto.Config{AllowPartial: true}).Marshal(m)
	if err != nil {
		return err
	}
	if _, dynamic := m.(*dynamicpb.Message); dynamic { // whose fields have no order either
		back := m.ProtoReflect().New().Interface()
		return errors.Join(referenceDecode(proto.Config{AllowPartial: true}, got, back), messageDiff(back, m))
	}
	return entriesDiff(m.ProtoReflect().Descriptor(), got, want)
}

func entriesDiff(message protoreflect.MessageDescriptor, got, want []byte) error {
	if len(got) != len(want) {
		return bytesDiff("unordered outputs", got, want)
	}
	return bytesDiff("unordered outputs", sortEntries(message, got), sortEntries(message, want))
}

// sortEntries puts each run of map entries in data, at any depth, in order.
func sortEntries(message protoreflect.MessageDescriptor, data []byte) []byte {
	list, start := records(data), 0
	for i, f := range list {
		if !f.sameTag(list[start]) {
			start = i
		}
		field := message.Fields().ByNumber(f.number)
		for _, extension := range prototest.Extensions(message) {
			if extension.Number() == f.number {
				field = extension
			}
		}
		if field == nil || field.Message() == nil || f.wire != wireOf(field) {
			continue
		}
		list[i].body = sortEntries(field.Message(), f.body)
		if last := i+1 == len(list) || !f.sameTag(list[i+1]); last && field.IsMap() {
			slices.SortFunc(list[start:i+1], func(a, b record) int { return bytes.Compare(a.body, b.body) })
		}
	}
	return joinRecords(list)
}

// unmarshal decodes data into got, and with protobuf-go into the equal target want.
func (c *comparison) unmarshal(config proto.Config, data []byte, got, want pb.Message) error {
	err := c.compare(holdsListed(got) || namesListed(got.ProtoReflect().Descriptor(), data), func() (bool, error) {
		refusal := referenceDecode(config, data, want)
		if refusal == nil && !config.AllowPartial {
			refusal = pb.CheckInitialized(want) // which Unmarshal skips too readily
		}
		ours := decodeCopy(config, data, got)
		if undecided(got.ProtoReflect().Descriptor(), data, ours, refusal) {
			return false, nil
		}
		if err := outcomeDiff(ours, refusal, data); err != nil {
			return false, err
		}
		if refusal != nil && !lacksRequired(refusal) {
			return false, nil
		}
		return refusal == nil, messageDiff(got, want)
	})
	if err != nil {
		return fmt.Errorf("decoding %T with %+v: %w\ninput: %.900x", got, config, err, data)
	}
	return nil
}

// both decodes data as a new message of type t, and encodes what that gives.
func (c *comparison) both(config proto.Config, t protoreflect.MessageType, data []byte) error {
	got, want := t.New().Interface(), t.New().Interface()
	if err := c.unmarshal(config, data, got, want); err != nil {
		return err
	}
	return c.marshal(want, config.AllowPartial)
}

// round compares the encoding of a random message of type t, and the decoding of its
// bytes, as they are and mutated, into new and used targets.
func (c *comparison) round(r enginetest.Rand, t protoreflect.MessageType) error {
	m := prototest.RandomMessage(t, r.Uint64())
	data := canonical(m)
	if err := errors.Join(c.marshal(m, r.Chance(30)), c.both(proto.Config{}, t, data)); err != nil {
		return err
	}
	if r.Chance(25) {
		data = append(data, canonical(prototest.RandomMessage(t, r.Uint64()))...)
	}
	for range 3 {
		config, seed := enginetest.Pick(r, decodeConfigs...), r.Uint64()
		got, want := t.New().Interface(), t.New().Interface()
		if config.Merge || r.Chance(20) {
			got, want = prototest.RandomMessage(t, seed), prototest.RandomMessage(t, seed)
		}
		if err := c.unmarshal(config, mutate(r, t.Descriptor(), data), got, want); err != nil {
			return err
		}
	}
	return nil
}
