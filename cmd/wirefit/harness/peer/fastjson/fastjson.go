// Package fastjson adapts valyala/fastjson.
package fastjson

import (
	"errors"

	"github.com/valyala/fastjson"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec only decodes, into an any. It builds Go values after parsing, so that it does the
// same work as the other decoders.
var Codec = codec.Codec{Unmarshal: unmarshal}

var parsers fastjson.ParserPool

func unmarshal(data []byte, v any) error {
	target, ok := v.(*any)
	if !ok {
		return errors.ErrUnsupported
	}
	parser := parsers.Get()
	defer parsers.Put(parser)
	root, err := parser.ParseBytes(data)
	if err == nil {
		*target = build(root)
	}
	return err
}

func build(v *fastjson.Value) any {
	switch v.Type() {
	case fastjson.TypeObject:
		object := v.GetObject()
		members := make(map[string]any, object.Len())
		object.Visit(func(key []byte, v *fastjson.Value) { members[string(key)] = build(v) })
		return members
	case fastjson.TypeArray:
		array := v.GetArray()
		elements := make([]any, len(array))
		for i, element := range array {
			elements[i] = build(element)
		}
		return elements
	case fastjson.TypeString:
		return string(v.GetStringBytes())
	case fastjson.TypeNumber:
		return v.GetFloat64()
	case fastjson.TypeTrue, fastjson.TypeFalse:
		return v.GetBool()
	default:
		return nil
	}
}
