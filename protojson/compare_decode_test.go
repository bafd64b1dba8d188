package protojson_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	reference "google.golang.org/protobuf/encoding/protojson"
	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/protojson"
)

func randomUnmarshalOptions(r enginetest.Rand) protojson.UnmarshalOptions {
	if r.Chance(25) {
		return protojson.UnmarshalOptions{}
	}
	o := protojson.UnmarshalOptions{AllowPartial: r.Chance(50), DiscardUnknown: r.Chance(60), Resolver: randomResolver(r)}
	if r.Chance(20) {
		o.RecursionLimit = 1 + r.IntN(5)
	}
	return o
}

func referenceUnmarshal(o protojson.UnmarshalOptions, text []byte, m pb.Message) error {
	return reference.UnmarshalOptions{
		AllowPartial: o.AllowPartial, DiscardUnknown: o.DiscardUnknown, Resolver: o.Resolver, RecursionLimit: o.RecursionLimit,
	}.Unmarshal(text, m)
}

// A way is one of the ways to read text with given options.
type way struct {
	Arena, UsedTarget, Codec, Limits bool
	Ownership                        protojson.Ownership
}

func randomWay(r enginetest.Rand) way {
	w := way{Arena: r.Chance(50), UsedTarget: r.Chance(30), Codec: r.Chance(60)}
	if w.Codec {
		w.Limits, w.Ownership = r.Chance(50), enginetest.Pick(r, protojson.Shared, protojson.Separate, protojson.Aliased)
	}
	return w
}

func (w way) read(o protojson.UnmarshalOptions, a *arena.Arena, text []byte, m pb.Message) error {
	config := protojson.Config{
		Ownership: w.Ownership, MaxDepth: o.RecursionLimit, AllowPartial: o.AllowPartial, DiscardUnknown: o.DiscardUnknown, Resolver: o.Resolver,
	}
	if w.Limits {
		config.MaxSize, config.MaxMemory = 1<<26, 1<<26
	}
	switch standard := o == (protojson.UnmarshalOptions{}); {
	case w.Codec && w.Arena:
		return codecFor(config).UnmarshalIn(a, text, m)
	case w.Codec:
		return codecFor(config).Unmarshal(text, m)
	case standard && w.Arena:
		return protojson.UnmarshalIn(a, text, m)
	case standard:
		return protojson.Unmarshal(text, m)
	case w.Arena:
		return o.UnmarshalIn(a, text, m)
	}
	return o.Unmarshal(text, m)
}

// extensionKey matches the key of an extension, which may be handed over even if its value is null.
var extensionKey = regexp.MustCompile(`"(\[|\\u005[bB])([^"\\]|\\.)*"\s*:`)

// Before v1.36.12, protobuf-go reads a string such as "1,5" as the number that it starts with.
var (
	takesNumberAndMore = reference.Unmarshal([]byte(`"1,5"`), new(wrapperspb.Int32Value)) == nil
	numberAndMore      = regexp.MustCompile(`^-?\d[\d.eE+-]*[^\w.+-]`)
)

// hasNumberAndMore reports whether text may be valid only by that fault of the linked version.
func hasNumberAndMore(text []byte) bool {
	d := json.NewDecoder(bytes.NewReader(text))
	for d.UseNumber(); takesNumberAndMore; {
		token, err := d.Token()
		if s, _ := token.(string); err != nil || numberAndMore.MatchString(s) {
			return err == nil
		}
	}
	return false
}

// unmarshal reads text as a message of type t: in the plainest way, and unless the seed is
// zero in another that it chooses.
func (c *comparison) unmarshal(o protojson.UnmarshalOptions, text []byte, t protoreflect.MessageType, seed uint64) error {
	want := t.New().Interface()
	refusal := referenceUnmarshal(o, text, want)
	allowed := takeQuestions(o.Resolver)
	listed := refusal == nil && (holdsListed(want, o.Resolver, false) || !json.Valid(text) || extensionKey.Match(text) || hasNumberAndMore(text))
	takeQuestions(o.Resolver)

	check := func(w way) error {
		got, input := t.New().Interface(), slices.Clip(slices.Clone(text))
		if w.UsedTarget {
			got = prototest.RandomMessage(t, seed)
		}
		return within(fmt.Sprintf("%+v", w), enginetest.WithArena(func(a *arena.Arena) error {
			err := w.read(o, a, input, got)
			if !bytes.Equal(input, text) {
				return errors.New("the input was changed")
			}
			if w.Ownership != protojson.Aliased {
				clear(input) // which must not show in the result or the error
			}
			if err := questionsDiff(o.Resolver, allowed, refusal); err != nil {
				return err
			}
			switch {
			case w.Limits && err != nil && !json.Valid(text):
				return nil // under MaxMemory the syntax is checked first, and strictly
			case w.Codec && tooDeep(refusal):
				return limitDiff(err, "MaxDepth", cmp.Or(o.RecursionLimit, 10_000))
			case err != nil && !lacksRequired(err), refusal != nil && !lacksRequired(refusal):
				return errorDiff(err, refusal)
			}
			return cmp.Or(errorDiff(err, refusal), prototest.Diff(got, want))
		}))
	}
	err := c.count(refusal, listed, func() error {
		if err := check(way{}); err != nil || seed == 0 {
			return err
		}
		return check(randomWay(enginetest.NewRand(seed)))
	})
	if err != nil {
		return fmt.Errorf("reading %T with %+v: %w\ninput: %+.1500q", want, o, err, text)
	}
	return nil
}
