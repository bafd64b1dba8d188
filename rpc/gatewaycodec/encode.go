package gatewaycodec

import (
	"bytes"
	"fmt"
	"io"
	"reflect"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/json"
)

var messageType = reflect.TypeFor[proto.Message]()

func (m *marshaler) Marshal(v any) ([]byte, error) {
	if _, ok := v.(proto.Message); ok {
		return m.whole.Marshal(v)
	}
	text, err := m.compact(v)
	if err != nil || m.indent == "" || len(text) == 0 {
		return text, err
	}
	var out bytes.Buffer
	err = json.Indent(&out, text, "", m.indent)
	return out.Bytes(), err
}

func (m *marshaler) NewEncoder(w io.Writer) runtime.Encoder {
	return runtime.EncoderFunc(func(v any) error {
		text, err := m.Marshal(v)
		if err == nil {
			_, err = w.Write(append(text, m.Delimiter()...))
		}
		return err
	})
}

// compact returns the JSON of v without indenting it.
func (m *marshaler) compact(v any) ([]byte, error) {
	if _, ok := v.(proto.Message); ok {
		return m.part.Marshal(v)
	}
	switch value := reflect.ValueOf(v); {
	case value.Kind() == reflect.Slice && value.Len() > 0 && value.Type().Elem().Implements(messageType):
		return m.list(value)
	case value.Kind() == reflect.Map:
		return m.object(value)
	}
	return m.stock.Marshal(v)
}

func (m *marshaler) list(messages reflect.Value) (text []byte, err error) {
	separator := byte('[')
	for i := range messages.Len() {
		if text, err = m.part.Append(append(text, separator), messages.Index(i).Interface()); err != nil {
			return nil, err
		}
		separator = ','
	}
	return append(text, ']'), nil
}

// object writes a map field, or the map in which the gateway wraps each result or error of a
// stream. As in a JSONPb, package json sorts the keys and escapes HTML.
func (m *marshaler) object(entries reflect.Value) ([]byte, error) {
	members := make(map[string]json.RawMessage, entries.Len())
	for key, elem := range entries.Seq2() {
		text, err := m.compact(elem.Interface())
		if err != nil {
			return nil, err
		}
		members[fmt.Sprint(key.Interface())] = text
	}
	return json.Marshal(members)
}
