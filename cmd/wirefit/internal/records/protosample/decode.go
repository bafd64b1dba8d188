package protosample

import (
	"bytes"
	"encoding/json"
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A sampler decodes and generates the messages of one type.
type sampler struct{ protocheck.Type }

// fromJSON reads a message, and lists the paths of the keys and enum names that the schema lacks.
func (s sampler) fromJSON(doc []byte) (m *dynamicpb.Message, unknown []string, err error) {
	m = dynamicpb.NewMessage(s.Message)
	if (protojson.UnmarshalOptions{Resolver: s.Types}).Unmarshal(doc, m) == nil {
		return m, nil, nil
	}
	if err := (protojson.UnmarshalOptions{Resolver: s.Types, DiscardUnknown: true}).Unmarshal(doc, m); err != nil {
		return nil, nil, s.mismatch(protocheck.Reason(err))
	}
	cursor, err := jsonwalk.New(doc)
	if err != nil {
		return nil, nil, err
	}
	search := unknownSearch{Cursor: cursor, types: s.Types}
	if known := search.message(s.Message, jsonwalk.Root); known == 0 && len(search.paths) > 0 {
		return nil, nil, s.mismatch("none of its keys is a field: " + text.List(search.paths, 5))
	}
	return m, search.paths, nil
}

// fromWire reads a message, and also returns it as JSON.
func (s sampler) fromWire(wire []byte) (m *dynamicpb.Message, doc []byte, err error) {
	m = dynamicpb.NewMessage(s.Message)
	if err := protocheck.Unmarshal(proto.UnmarshalOptions{Resolver: s.Types, RecursionLimit: records.MaxDepth}, wire, m); err != nil {
		return nil, nil, s.mismatch(protocheck.Reason(err))
	}
	if len(wire) > 0 && len(m.GetUnknown()) == len(wire) {
		return nil, nil, s.mismatch("all of its fields are unknown, by number or by type")
	}
	doc, err = s.toJSON(m)
	return m, doc, err
}

func toWire(m proto.Message) ([]byte, error) {
	return proto.MarshalOptions{Deterministic: true}.Marshal(m)
}

func (s sampler) toJSON(m proto.Message) ([]byte, error) {
	doc, err := protocheck.MarshalJSON(protojson.MarshalOptions{Resolver: s.Types}, m)
	if err != nil {
		return nil, fmt.Errorf("this %s has no JSON form: %s", s.Message.FullName(), protocheck.Reason(err))
	}
	var compact bytes.Buffer // protojson adds spaces that differ from build to build
	err = json.Compact(&compact, doc)
	return compact.Bytes(), err
}

func (s sampler) mismatch(why string) error {
	return fmt.Errorf("this message does not fit %s: %s", s.Message.FullName(), why)
}
