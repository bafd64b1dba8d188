package protojson_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	reference "google.golang.org/protobuf/encoding/protojson"
	pb "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/protojson"
)

func randomMarshalOptions(r enginetest.Rand) protojson.MarshalOptions {
	return protojson.MarshalOptions{
		Multiline: r.Chance(15), Indent: enginetest.Pick(r, "", "", "", "", "", " ", "\t "), AllowPartial: r.Chance(30),
		UseProtoNames: r.Chance(30), UseEnumNumbers: r.Chance(30), EmitUnpopulated: r.Chance(20), EmitDefaultValues: r.Chance(20),
		Resolver: randomResolver(r),
	}
}

// referenceMarshal returns protobuf-go's text, without the space that some of its builds put
// after a comma, and the second one after a colon.
func referenceMarshal(o protojson.MarshalOptions, m pb.Message) ([]byte, error) {
	text, err := reference.MarshalOptions{
		Multiline: o.Multiline, Indent: o.Indent, AllowPartial: o.AllowPartial, UseProtoNames: o.UseProtoNames, UseEnumNumbers: o.UseEnumNumbers,
		EmitUnpopulated: o.EmitUnpopulated, EmitDefaultValues: o.EmitDefaultValues, Resolver: o.Resolver,
	}.Marshal(m)
	out, quoted, escaped := text[:0], false, false
	for _, c := range text {
		switch {
		case escaped:
			escaped = false
		case c == '"':
			quoted = !quoted
		case quoted:
			escaped = c == '\\'
		case c == ' ' && (bytes.HasSuffix(out, []byte(",")) || bytes.HasSuffix(out, []byte(": "))):
			continue
		}
		out = append(out, c)
	}
	return out, err
}

func textDiff(got, want []byte) error {
	if bytes.Equal(got, want) {
		return nil
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	from := max(at-40, 0)
	return fmt.Errorf("texts differ at byte %d; from byte %d:\n  got: %+.120q\n want: %+.120q", at, from, got[from:], want[from:])
}

// marshal compares every way of writing m with these options.
func (c *comparison) marshal(o protojson.MarshalOptions, m pb.Message) error {
	want, refusal := referenceMarshal(o, m)
	allowed := takeQuestions(o.Resolver)
	listed := holdsListed(m, o.Resolver, true)
	takeQuestions(o.Resolver)
	// check takes the results of a call that should give text.
	check := func(what string, text []byte) func([]byte, error) error {
		return func(got []byte, err error) error {
			return within(what, cmp.Or(errorDiff(err, refusal), textDiff(got, text), questionsDiff(o.Resolver, allowed, refusal)))
		}
	}
	// The buffer is too small, just large enough, or roomy, and holds other text.
	const head = "head"
	spare := []int{0, len(want) / 2, len(want), len(want) + 4096}[(len(want)+c.cases)%4]
	buffer := func() []byte { return append(slices.Clip(bytes.Repeat([]byte{'"'}, len(head)+spare))[:0], head...) }

	// With an error, protobuf-go's functions return nil or all the text; the others no new text.
	appended, whole := append([]byte(head), want...), want
	theirs := appended
	if want == nil {
		theirs = nil
	}
	if refusal != nil {
		appended, whole = []byte(head), nil
	}
	err := c.count(refusal, listed, func() error {
		codec := codecFor(writingConfig(o))
		err := cmp.Or(
			check("MarshalOptions.Marshal", want)(o.Marshal(m)),
			check("MarshalAppend", theirs)(o.MarshalAppend(buffer(), m)),
			check("Codec.Marshal", whole)(codec.Marshal(m)),
			check("Codec.Append", appended)(codec.Append(buffer(), m)))
		if o == (protojson.MarshalOptions{}) && err == nil {
			err = errors.Join(check("Marshal", want)(protojson.Marshal(m)), check("Append", appended)(protojson.Append(buffer(), m)))
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("writing %T with %+v: %w\nmessage: %s", m, o, err, prototest.Clip(m))
	}
	return nil
}

func writingConfig(o protojson.MarshalOptions) protojson.Config {
	if o.Multiline && o.Indent == "" {
		o.Indent = "  "
	}
	return protojson.Config{
		Indent: o.Indent, AllowPartial: o.AllowPartial, UseProtoNames: o.UseProtoNames, UseEnumNumbers: o.UseEnumNumbers,
		EmitUnpopulated: o.EmitUnpopulated, EmitDefaultValues: o.EmitDefaultValues, Resolver: o.Resolver,
	}
}
