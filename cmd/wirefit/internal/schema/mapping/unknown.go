package mapping

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// This file finds the fields of a Protobuf record that the type has skipped.

func unknownFields(message protoreflect.MessageDescriptor, record []byte) (lost []loss.Error, err error) {
	m := dynamicpb.NewMessage(message)
	if err := protocheck.Unmarshal(proto.UnmarshalOptions{AllowPartial: true}, record, m); err != nil {
		return nil, Refusal(err.Error())
	}
	err = protorange.Options{Stable: true}.Range(m, func(at protopath.Values) error {
		if last := at.Index(-1); last.Step.Kind() == protopath.UnknownAccessStep {
			for rest := last.Value.Bytes(); len(rest) > 0; {
				number, _, size := protowire.ConsumeField(rest) // it has been parsed
				reason := fmt.Sprintf("%s has no field %d of that wire type", at.Index(-2).Value.Message().Descriptor().Name(), number)
				lost, rest = append(lost, loss.Error{Path: pathOf(at.Path), Reason: reason, Kind: loss.Field}), rest[size:]
			}
		}
		return nil
	}, nil)
	return lost, err
}

func pathOf(steps protopath.Path) string {
	path := []string{jsonwalk.Root}
	for _, step := range steps {
		switch step.Kind() {
		case protopath.FieldAccessStep:
			path = append(path, jsonwalk.KeyStep(string(step.FieldDescriptor().Name())))
		case protopath.ListIndexStep:
			path = append(path, jsonwalk.Element)
		case protopath.MapIndexStep:
			path = append(path, jsonwalk.AnyKey)
		}
	}
	return strings.Join(path, "")
}

// droppedFields is unknownFields for a type without a descriptor, such as those of Kubernetes.
// It finds the numbers that a record has with a value, and that the type did not write again.
func droppedFields(record, kept []byte, path string, depth int) (lost []loss.Error) {
	const deepest = 100 // each level parses its bytes again
	was, is := valuesByNumber(record), valuesByNumber(kept)
	if was == nil || is == nil || depth > deepest {
		return nil
	}
	for _, number := range slices.Sorted(maps.Keys(was)) {
		unchanged := map[string]bool{}
		for _, value := range is[number] {
			unchanged[string(value)] = true
		}
		for i, value := range was[number] {
			switch {
			case is[number] == nil && len(bytes.Trim(value, "\x00")) > 0:
				lost = append(lost, loss.Error{Path: path, Reason: fmt.Sprint("the type has no field ", number), Kind: loss.Field})
			case !unchanged[string(value)] && i < len(is[number]):
				inner, _ := protowire.ConsumeBytes(value) // nil for most values that are no message
				innerKept, _ := protowire.ConsumeBytes(is[number][i])
				lost = append(lost, droppedFields(inner, innerKept, fmt.Sprint(path, ".", number), depth+1)...)
			}
		}
	}
	return lost
}

// valuesByNumber returns nil for bytes that are no message.
func valuesByNumber(message []byte) map[protowire.Number][][]byte {
	values := map[protowire.Number][][]byte{}
	for len(message) > 0 {
		number, _, size := protowire.ConsumeField(message)
		if size < 0 {
			return nil
		}
		_, _, tagSize := protowire.ConsumeTag(message)
		values[number], message = append(values[number], message[tagSize:size]), message[size:]
	}
	return values
}
