package gatewaycodec

import (
	"bytes"
	"io"
	"reflect"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/json"
)

// Unmarshal decodes the first value in data, as a JSONPb does.
func (m *marshaler) Unmarshal(data []byte, v any) error {
	return m.NewDecoder(bytes.NewReader(data)).Decode(v)
}

func (m *marshaler) NewDecoder(r io.Reader) runtime.Decoder {
	return decoder{m.values.NewDecoder(r), m}
}

// A decoder has the methods of a json.Decoder, as that of a JSONPb has. Generated handlers
// need Token, to refuse data after the body.
type decoder struct {
	*json.Decoder
	m *marshaler
}

func (d decoder) Decode(v any) error {
	var text json.RawMessage // a copy, which an aliased value may keep
	switch err := d.Decoder.Decode(&text); {
	case err == io.EOF: //nolint:errorlint // a Decoder returns it unwrapped
		// Handlers accept an empty body, for which a JSONPb still allocates the target's field.
		return d.m.stock.Unmarshal(nil, v)
	case err != nil:
		return err
	}
	if _, ok := v.(proto.Message); ok {
		return d.m.whole.Unmarshal(text, v)
	}
	if target := reflect.ValueOf(v); target.Kind() == reflect.Pointer && !target.IsNil() {
		switch field := target.Elem(); {
		case isMessagePointer(field.Type()):
			return d.m.intoMessage(text, field)
		case field.Kind() == reflect.Slice && isMessagePointer(field.Type().Elem()):
			return d.m.intoList(text, field)
		}
	}
	return d.m.stock.Unmarshal(text, v)
}

func isMessagePointer(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Implements(messageType)
}

func (m *marshaler) intoMessage(text []byte, pointer reflect.Value) error {
	if pointer.IsNil() {
		pointer.Set(reflect.New(pointer.Type().Elem()))
	}
	return m.whole.Unmarshal(text, pointer.Interface())
}

func (m *marshaler) intoList(text []byte, list reflect.Value) error {
	var elems []json.RawMessage
	if err := json.Unmarshal(text, &elems); err != nil || elems == nil {
		return err
	}
	list.Set(reflect.MakeSlice(list.Type(), len(elems), len(elems)))
	for i, elem := range elems {
		if err := m.intoMessage(elem, list.Index(i)); err != nil {
			return err
		}
	}
	return nil
}
