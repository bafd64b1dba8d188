package schema

import (
	"bytes"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protomap"
)

// A ProtoCheck converts samples to Protobuf and back under a compiled .proto file, as the
// command convert would, and finds what is lost.
type ProtoCheck struct {
	root         *Type
	mapper       *protomap.Mapper
	mapperLosses loss.Counter // of the current message
	losses       loss.Counter
	wire, back   []byte
}

// CheckProto starts a check of samples against the compiled message for m. Types may be nil.
func (m *Model) CheckProto(message protoreflect.MessageDescriptor, types *dynamicpb.Types) (r *ProtoCheck, err error) {
	r = &ProtoCheck{root: m.Root}
	r.mapper, err = protomap.New(message, protomap.Options{Types: types, Losses: &r.mapperLosses})
	return r, err
}

// Losses returns what the .proto file loses of the messages so far.
func (r *ProtoCheck) Losses() []loss.Count { return r.losses.Counts() }

// Add converts one message and converts it back. The error is that of invalid JSON.
func (r *ProtoCheck) Add(message []byte) (err error) {
	r.mapperLosses = loss.Counter{}
	if r.wire, err = r.mapper.FromJSON(r.wire[:0], message); err == nil {
		r.back, err = r.mapper.ToJSON(r.back[:0], r.wire)
	}
	if err != nil {
		return r.losses.Add(jsonwalk.Root, err.Error())
	}
	var explained []string
	for _, count := range r.mapperLosses.Counts() {
		explained = append(explained, r.root.generalPath(count.Path))
		for range count.Times {
			_ = r.losses.Add(explained[len(explained)-1], count.Reason) // only a nil Counter returns an error
		}
	}
	if bytes.Equal(message, r.back) {
		return nil
	}
	changes, err := jsondiff.Compare(message, r.back)
	for _, change := range changes {
		path := r.root.generalPath(change.Path)
		if !slices.ContainsFunc(explained, func(known string) bool { return strings.HasPrefix(path, known) || strings.HasPrefix(known, path) }) {
			_ = r.losses.Add(path, changeOf(change))
		}
	}
	return err
}

func changeOf(c jsondiff.Change) string {
	switch {
	case c.Before == "":
		return "a missing key comes back with a value"
	case c.After == "":
		return "the key comes back as missing"
	}
	return "the value comes back changed"
}

// GeneralPath rewrites a path within a message, so that it holds no key of a map and ends at
// an open value.
func (m *Model) GeneralPath(path string) string { return m.Root.generalPath(path) }

func (t *Type) generalPath(path string) string {
	steps, err := jsonwalk.SplitPath(path)
	if err != nil {
		return path
	}
	for i, step := range steps {
		switch t = t.Direct(); {
		case t == nil || !t.isCollection() && t.Kind != Record:
			return jsonwalk.Root + strings.Join(steps[:i], "")
		case t.isCollection():
			steps[i], t = t.step(), t.Elem
		default:
			fields := t.Struct.Fields
			t = nil
			if j := slices.IndexFunc(fields, func(f *Field) bool { return jsonwalk.KeyStep(f.Key) == step }); j >= 0 {
				t = fields[j].Type
			}
		}
	}
	return jsonwalk.Root + strings.Join(steps, "")
}
