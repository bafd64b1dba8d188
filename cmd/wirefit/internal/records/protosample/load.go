// Package protosample gives the sample messages of a Protobuf type, both as JSON and in
// binary. It reads them from the user's files, or generates them.
package protosample

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Set is a sample in both forms. Its Messages are minified JSON: the user's own, or
// what protojson makes of the user's bytes.
type Set struct {
	*records.Set
	Wire [][]byte // the same messages in binary; if Binary is set, the user's own bytes
}

// Load is [records.LoadSchema] for messages of type t: JSON that protojson reads, or binary
// in any framing. A message is bad if it does not fit t, or has only fields that t lacks.
func Load(ctx context.Context, t protocheck.Type, paths []string, options records.Options) (*Set, error) {
	s := sampler{t}
	loaded, err := records.LoadSchema(ctx, paths, options, records.Schema{
		Name:      string(t.Message.FullName()),
		Type:      &t,
		NewScorer: tree.Scorers(&t),
		CheckJSON: func(doc []byte) error {
			_, _, err := s.fromJSON(doc)
			return err
		},
		CheckBinary: func(wire []byte) error {
			_, _, err := s.fromWire(wire)
			return err
		},
	})
	if err != nil {
		return nil, err
	}
	set := &Set{Set: loaded}
	addOtherForm := s.addWire
	if set.Binary {
		addOtherForm = s.addJSON
	}
	if err := addOtherForm(set); err != nil {
		return nil, err
	}
	return set, nil
}

// FromJSON adds the binary form to samples that protojson reads. The result has only the notes on that.
func FromJSON(t protocheck.Type, samples *records.Set) (*Set, error) {
	set := &Set{Set: &records.Set{Messages: samples.Messages, Origins: samples.Origins}}
	return set, sampler{t}.addWire(set)
}

// addWire completes a set that was read as JSON.
func (s sampler) addWire(set *Set) error {
	affected, paths, ids := 0, map[string]bool{}, map[string]bool{}
	for i, doc := range set.Messages {
		m, unknown, err := s.fromJSON(doc)
		if err != nil {
			return fmt.Errorf("%v: %w", set.Origins[i], err)
		}
		wire, err := toWire(m)
		if err != nil {
			return fmt.Errorf("%v: %w", set.Origins[i], err)
		}
		set.Wire = append(set.Wire, wire)
		addHexIDs(ids, m)
		affected += min(len(unknown), 1)
		for _, path := range unknown {
			paths[path] = true
		}
	}
	if affected > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("The binary form of %s leaves out keys or enum names that %s lacks: %s.",
			text.Count(affected, "message"), s.Message.FullName(), text.List(slices.Sorted(maps.Keys(paths)), 5)))
	}
	if len(ids) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("The bytes in %s look like hex. protojson reads them as base64, which makes them 50%% longer; for the true sizes, give binary samples, as from wirefit convert.",
			text.List(slices.Sorted(maps.Keys(ids)), 5)))
	}
	return nil
}

// addJSON completes a set that was read as binary.
func (s sampler) addJSON(set *Set) error {
	set.Wire, set.Messages = set.Messages, nil
	var unknown, merged []records.Origin
	for i, wire := range set.Wire {
		m, doc, err := s.fromWire(wire)
		if err != nil {
			return fmt.Errorf("%v: %w", set.Origins[i], err)
		}
		set.Messages = append(set.Messages, doc)
		size := proto.Size(m)
		known := dynamicpb.NewMessage(s.Message)
		if err := protocheck.Unmarshal(proto.UnmarshalOptions{Resolver: s.Types, DiscardUnknown: true}, wire, known); err != nil || proto.Size(known) < size {
			unknown = append(unknown, set.Origins[i])
		}
		// Messages back to back read as one, in which later fields replace earlier ones.
		if size < len(wire)*9/10 {
			merged = append(merged, set.Origins[i])
		}
	}
	if len(unknown) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("The JSON form of %s, starting with %v, leaves out fields that %s lacks.",
			text.Count(len(unknown), "message"), unknown[0], s.Message.FullName()))
	}
	if len(merged) > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("The message at %v shrinks when written again; if it is several back to back, put the length before each.", merged[0]))
	}
	return nil
}
