// Package protocheck parses a user's bytes as a Protobuf type that is known only at run
// time. It wraps protobuf-go so that bad input cannot cause a panic or take memory out of
// proportion.
package protocheck

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// A Type is a message type, with what is needed to parse it.
type Type struct {
	Message protoreflect.MessageDescriptor
	Types   *dynamicpb.Types // finds extensions, and the contents of an Any
	// Unwrapped reports whether JSON and MessagePack have only the value of a message's one
	// field, with no key. It may be nil.
	Unwrapped func(protoreflect.MessageDescriptor) bool
	// Named says that the user has chosen Message.
	Named bool
	// Undecided is set if Message is only the first of several, so that each record must name its
	// own. It is the error for records that do not.
	Undecided error
}

// Unmarshal is o.Unmarshal for a user's bytes.
func Unmarshal(o proto.UnmarshalOptions, wire []byte, m *dynamicpb.Message) (err error) {
	defer recoverAsError(&err)
	return o.Unmarshal(wire, m)
}

// MarshalJSON is o.Marshal, which also decodes the user's bytes within an Any.
func MarshalJSON(o protojson.MarshalOptions, m proto.Message) (text []byte, err error) {
	defer recoverAsError(&err)
	return o.Marshal(m)
}

// recoverAsError turns a panic into an error. protobuf-go's decoder of dynamic messages panics
// on a map entry whose key comes again with another wire type.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("protobuf-go fails on these bytes: %v", cause)
	}
}

// errorNoise is protobuf-go's prefix, and a place in the minified text.
var errorNoise = regexp.MustCompile(`^proto:[\s\x{a0}]*|\(line \d+:\d+\):? ?`)

// Reason returns the text of protobuf-go's error, which may quote a sample, made short and safe to print.
func Reason(err error) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf("%.200s", errorNoise.ReplaceAllString(err.Error(), "")))
}
