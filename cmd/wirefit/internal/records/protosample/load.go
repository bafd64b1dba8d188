package protoinput

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// A Set is a sample in both forms. Its Messages are minified JSON: the user's own, or
// what protojson makes of the user's bytes.
type Set struct {
	*records.Set
	Wire   [][]byte // the same messages in binary
	Binary bool     // Wire holds the user's own bytes
}

// BinaryExtensions are those of the binary files to take from a folder.
var BinaryExtensions = []string{".bin", ".binpb", ".pb", ".protobuf"}

// Load is [sample.Load] for messages of the schema: JSON that protojson reads, or
// binary, one message to a file or each after its length as a varint. A message that
// does not fit the schema is bad, as is one that has only fields that the schema lacks.
func (s *Schema) Load(ctx context.Context, paths []string, options records.Options) (*Set, error) {
	if err := s.checkMeasurable(); err != nil {
		return nil, err
	}
	d := &detector{Schema: s, ctx: ctx, last: records.Single, files: map[records.Framing]int{}}
	loaded, err := records.Format{
		Name:       "JSON or Protobuf",
		Extensions: BinaryExtensions,
		Detect:     d.detect,
		CheckJSON: func(text []byte) error {
			_, _, err := s.fromJSON(text)
			return err
		},
		CheckBinary: func(wire []byte) error {
			_, _, err := s.fromWire(wire)
			return err
		},
	}.Load(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	set := &Set{Set: loaded, Binary: d.files[records.JSON] == 0}
	set.Notes = append(d.notes(), set.Notes...)
	addOtherForm := s.addWire
	if set.Binary {
		addOtherForm = s.addJSON
	}
	if err := addOtherForm(set); err != nil {
		return nil, err
	}
	return set, nil
}

// addWire completes a set that was read as JSON.
func (s *Schema) addWire(set *Set) error {
	affected, paths := 0, map[string]bool{}
	for i, text := range set.Messages {
		m, unknown, err := s.fromJSON(text)
		if err != nil {
			return fmt.Errorf("%v: %w", set.Origins[i], err)
		}
		wire, err := toWire(m)
		if err != nil {
			return fmt.Errorf("%v: %w", set.Origins[i], err)
		}
		set.Wire = append(set.Wire, wire)
		affected += min(len(unknown), 1)
		for _, path := range unknown {
			paths[path] = true
		}
	}
	if affected > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("The binary form of %s leaves out keys or enum names that %s lacks: %s.",
			records.Count(affected, "message"), s.Message.FullName(), list(slices.Sorted(maps.Keys(paths)), 5)))
	}
	return nil
}

// addJSON completes a set that was read as binary.
func (s *Schema) addJSON(set *Set) error {
	set.Wire, set.Messages = set.Messages, nil
	var unknown, merged []records.Origin
	for i, wire := range set.Wire {
		m, text, err := s.fromWire(wire)
		if err != nil {
			return fmt.Errorf("%v: %w", set.Origins[i], err)
		}
		set.Messages = append(set.Messages, text)
		size := proto.Size(m)
		known := dynamicpb.NewMessage(s.Message)
		if err := Unmarshal(proto.UnmarshalOptions{Resolver: s.Types, DiscardUnknown: true}, wire, known); err != nil || proto.Size(known) < size {
			unknown = append(unknown, set.Origins[i])
		}
		// Messages back to back read as one, in which later fields replace earlier ones.
		if size < len(wire)*9/10 {
			merged = append(merged, set.Origins[i])
		}
	}
	if len(unknown) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("The JSON form of %s, starting with %v, leaves out fields that %s lacks.",
			records.Count(len(unknown), "message"), unknown[0], s.Message.FullName()))
	}
	if len(merged) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("The message at %v shrinks when written again; if it is several back to back, put the length before each.", merged[0]))
	}
	return nil
}
