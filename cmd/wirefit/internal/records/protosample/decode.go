package protoinput

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// fromJSON reads a message, and lists the paths of what the schema has no place for.
func (s *Schema) fromJSON(text []byte) (m *dynamicpb.Message, unknown []string, err error) {
	m = dynamicpb.NewMessage(s.Message)
	if (protojson.UnmarshalOptions{Resolver: s.Types}).Unmarshal(text, m) == nil {
		return m, nil, nil
	}
	if err := (protojson.UnmarshalOptions{Resolver: s.Types, DiscardUnknown: true}).Unmarshal(text, m); err != nil {
		return nil, nil, s.misfit(reason(err))
	}
	cursor, err := jsonwalk.New(text)
	if err != nil {
		return nil, nil, err
	}
	search := unknownSearch{Cursor: cursor, types: s.Types}
	if known := search.message(s.Message, jsonwalk.Root); known == 0 && len(search.paths) > 0 {
		return nil, nil, s.misfit("none of its keys is a field: " + list(search.paths, 5))
	}
	return m, search.paths, nil
}

// fromWire reads a message, and also returns it as JSON.
func (s *Schema) fromWire(wire []byte) (m *dynamicpb.Message, text []byte, err error) {
	m = dynamicpb.NewMessage(s.Message)
	err = Unmarshal(proto.UnmarshalOptions{Resolver: s.Types, RecursionLimit: records.MaxDepth}, wire, m)
	if err = flaw(err, wire, len(m.GetUnknown())); err != nil {
		return nil, nil, s.misfit(err.Error())
	}
	text, err = s.toJSON(m)
	return m, text, err
}

// judge returns why wire is no message of the schema, without building one.
func (s *Schema) judge(wire []byte) error {
	unknown := 0
	err := s.inPieces(proto.UnmarshalOptions{RecursionLimit: records.MaxDepth}, wire, func(piece *dynamicpb.Message, top bool) {
		if top {
			unknown += len(piece.GetUnknown())
		}
	})
	return flaw(err, wire, unknown)
}

// flaw accepts a message that was parsed, and has a known field or no field at all.
func flaw(parsing error, wire []byte, unknownBytes int) error {
	switch {
	case parsing != nil:
		return errors.New(reason(parsing))
	case len(wire) > 0 && unknownBytes == len(wire):
		return errors.New("all of its fields are unknown, by number or by type")
	}
	return nil
}

// knownBytes returns the size of a message that parses, without its unknown fields. For
// a large one that is an estimate.
func (s *Schema) knownBytes(wire []byte) (known int) {
	if s.inPieces(proto.UnmarshalOptions{DiscardUnknown: true}, wire, func(piece *dynamicpb.Message, _ bool) { known += proto.Size(piece) }) != nil {
		return 0
	}
	return known
}

// Unmarshal is o.Unmarshal for a user's bytes.
func Unmarshal(o proto.UnmarshalOptions, wire []byte, m *dynamicpb.Message) (err error) {
	defer survive(&err)
	return o.Unmarshal(wire, m)
}

// MarshalJSON is protojson's, which also decodes the user's bytes within an Any.
func MarshalJSON(o protojson.MarshalOptions, m proto.Message) (text []byte, err error) {
	defer survive(&err)
	return o.Marshal(m)
}

// survive turns a panic into an error. protobuf-go's decoder of dynamic messages panics
// on a map entry whose key comes again with another wire type.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("protobuf-go fails on these bytes: %v", cause)
	}
}

func toWire(m proto.Message) ([]byte, error) {
	return proto.MarshalOptions{Deterministic: true}.Marshal(m)
}

func (s *Schema) toJSON(m proto.Message) ([]byte, error) {
	text, err := MarshalJSON(protojson.MarshalOptions{Resolver: s.Types}, m)
	if err != nil {
		return nil, fmt.Errorf("this %s has no JSON form: %s", s.Message.FullName(), reason(err))
	}
	var compact bytes.Buffer // protojson adds spaces that differ from build to build
	err = json.Compact(&compact, text)
	return compact.Bytes(), err
}

func (s *Schema) misfit(why string) error {
	return fmt.Errorf("this message does not fit %s: %s", s.Message.FullName(), why)
}

// errorNoise is protobuf-go's prefix, and a place in the minified text.
var errorNoise = regexp.MustCompile(`^proto:[\s\x{a0}]*|\(line \d+:\d+\):? ?`)

// reason returns protobuf-go's words, which may quote a sample, short and safe to print.
func reason(err error) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf("%.200s", errorNoise.ReplaceAllString(err.Error(), "")))
}
