package protojson_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/protojson"
)

// A comparison compares the package with protobuf-go, and counts outcomes. Without the
// counts it might compare only errors, or protobuf-go with itself.
type comparison struct{ cases, refused, unaided int }

// count runs the calls of one case. If protobuf-go accepts the case and it is not listed
// in reference.go, none of them may hand anything over.
func (c *comparison) count(refusal error, listed bool, calls func() error) (err error) {
	defer func() {
		if p := recover(); p != nil { // so that the seed and the input are printed
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	before := protojson.ReferenceCalls()
	if err := calls(); err != nil {
		return err
	}
	switch c.cases++; {
	case refusal != nil:
		c.refused++
	case listed:
	case protojson.ReferenceCalls() != before:
		return errors.New("handed to protobuf-go, though valid and not listed")
	default:
		c.unaided++
	}
	return nil
}

func (c *comparison) requireVariety(t *testing.T) {
	t.Helper()
	t.Logf("of %d cases, %d were done unaided and %d refused", c.cases, c.unaided, c.refused)
	if c.unaided < c.cases/4 || c.refused < c.cases/100 {
		t.Error("too few cases of one kind")
	}
}

// holdsListed reports whether m has a message that may be handed over, also within an Any.
// The versions of protobuf-go differ in how they write an Any that holds an Empty.
func holdsListed(m pb.Message, resolver protojson.Resolver, writing bool) bool {
	return m != nil && prototest.Holds(m.ProtoReflect(), func(m protoreflect.Message) bool {
		if packed, ok := m.Interface().(*anypb.Any); ok {
			inner, err := anypb.UnmarshalNew(packed, pb.UnmarshalOptions{AllowPartial: true, Resolver: resolver})
			_, empty := inner.(*emptypb.Empty)
			return err == nil && (empty && writing || holdsListed(inner, resolver, writing))
		}
		return prototest.IsListed(m)
	})
}

func lacksRequired(err error) bool {
	return err != nil && strings.Contains(err.Error(), "required field") && strings.HasSuffix(err.Error(), "not set")
}

func tooDeep(err error) bool {
	return err != nil && strings.HasSuffix(err.Error(), "exceeded max recursion depth")
}

// errorDiff requires protobuf-go's own error. Which of several missing fields that names
// depends on the order of maps.
func errorDiff(got, want error) error {
	sameText := fmt.Sprint(got) == fmt.Sprint(want) || lacksRequired(got) && lacksRequired(want)
	if sameText && errors.Is(got, pb.Error) == errors.Is(want, pb.Error) {
		return nil
	}
	return fmt.Errorf("errors differ\n  got: %T %s\n want: %T %s", got, prototest.Clip(got), want, prototest.Clip(want))
}

// limitDiff requires a LimitError for the named limit.
func limitDiff(got error, limit string, value int) error {
	if e, ok := errors.AsType[*protojson.LimitError](got); !ok || e.Format != "protojson" || e.Limit != limit || e.Max != value {
		return fmt.Errorf("got %T %s, want a LimitError for a %s of %d", got, prototest.Clip(got), limit, value)
	}
	return nil
}

// codecs keeps one Codec for each Config, so that plans are compiled once.
var codecs = map[protojson.Config]*protojson.Codec{}

func codecFor(config protojson.Config) *protojson.Codec {
	if codecs[config] == nil {
		codec, err := protojson.New(config)
		if err != nil {
			panic(err)
		}
		codecs[config] = codec
	}
	return codecs[config]
}

func within(what string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}

// round compares the writing of a random message of type t, and the reading of its text: as
// it is, spelled in other ways, and damaged.
func (c *comparison) round(r enginetest.Rand, t protoreflect.MessageType) error {
	m := prototest.RandomMessage(t, r.Uint64())
	if err := errors.Join(c.marshal(protojson.MarshalOptions{}, m), c.marshal(randomMarshalOptions(r), m)); err != nil {
		return err
	}
	options := randomMarshalOptions(r)
	options.AllowPartial, options.Resolver = true, nil
	text, err := referenceMarshal(options, m)
	if err != nil {
		return nil // the refusals were compared above
	}
	texts := [][]byte{text, respell(r, t.Descriptor(), text), respell(r, t.Descriptor(), text), respell(r, t.Descriptor(), text)}
	texts[3] = enginetest.Damage(r, texts[enginetest.Pick(r, 0, 3)], damageTokens...)
	for _, text := range texts {
		if err := c.unmarshal(randomUnmarshalOptions(r), text, t, r.Uint64()); err != nil {
			return err
		}
	}
	return nil
}
