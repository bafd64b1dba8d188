package msgpacktest

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/tinylib/msgp/msgp"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

var generated = library{
	name:    "msgp",
	marshal: func(v any) ([]byte, error) { return v.(msgp.Marshaler).MarshalMsg(nil) },
	unmarshal: func(data []byte, v any) error {
		rest, err := v.(msgp.Unmarshaler).UnmarshalMsg(data)
		if err == nil && len(rest) > 0 {
			return fmt.Errorf("%d bytes are left", len(rest))
		}
		enginetest.Walk(reflect.ValueOf(v).Elem(), normalize)
		return err
	},
}

// The expected value is what msgp decodes from its own bytes.
func TestGeneratedCode(t *testing.T) {
	values := enginetest.Values{Dynamic: dynamic}
	enginetest.Run(t, 3000, func(r enginetest.Rand) error {
		typ := enginetest.Pick(r, enginetest.TypesOf(Record{}, Record{}, Event{}, Point{})...)
		v := values.New(typ, r.Uint64()).Interface()
		want, err := roundTrip(generated, generated, v)
		if err != nil {
			return err
		}
		// msgp writes a nil slice or map in an interface as an empty one, so our encoder
		// is given the value that msgp decoded.
		return errors.Join(checkRoundTrip(generated, ours, v, want), checkRoundTrip(ours, generated, want, want))
	})
}

func TestTimeExtensionOfMsgp(t *testing.T) {
	enginetest.Run(t, 500, func(r enginetest.Rand) error {
		event := Event{At: r.Time()}
		data, err := event.MarshalMsg(nil)
		if err != nil || string(data[4:7]) != "\xc7\x0c\x05" {
			return errors.Join(fmt.Errorf("%x holds no extension 5", data), err)
		}
		return checkRoundTrip(generated, ours, &event, &Event{At: event.At.UTC()})
	})
}
