package apitest

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/httpcodec"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/protojson"
)

type celsius float64

type reading struct {
	Degrees celsius `protobuf:"1"`
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf(_ []byte, err error) error { return err }

var errTooHot = errors.New("too hot")

// codecs returns one of each package, made from the same Ownership and list of Conversions.
func codecs() (*json.Codec, *msgpack.Codec, *proto.Codec) {
	shared, list := json.Separate, []msgpack.Conversion{proto.Convert(
		func(celsius) (string, error) { return "", errTooHot },
		func(string) (celsius, error) { return 0, errTooHot })}
	return must(json.New(json.Config{Ownership: shared, Conversions: list, MaxSize: 8})),
		must(msgpack.New(msgpack.Config{Ownership: shared, Conversions: list, MaxSize: 8})),
		must(proto.New(proto.Config{Ownership: shared, Conversions: list, MaxSize: 8}))
}

func TestErrorsMatchTheTypesOfEveryPackage(t *testing.T) {
	j, m, p := codecs()
	pj, cycle := must(protojson.New(protojson.Config{Ownership: json.Separate, MaxSize: 8})), new(structpb.ListValue)
	cycle.Values = append(cycle.Values, structpb.NewListValue(cycle))
	large := make([]byte, 9)
	tooLarge := must(httpcodec.New(httpcodec.Config{MaxSize: 8})).
		Read(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`"123456789"`)), new(string))
	type small struct {
		N int8 `protobuf:"1"`
	}
	type text struct {
		S string `protobuf:"1"`
	}

	// Each of the errors has the type in the same place, and matches all the others.
	groups := []struct{ types, errs []error }{{
		[]error{&json.LimitError{}, &msgpack.LimitError{}, &proto.LimitError{}, &httpcodec.LimitError{}, &protojson.LimitError{}},
		[]error{j.Unmarshal(large, new(any)), m.Unmarshal(large, new(any)), p.Unmarshal(large, new(small)), errors.Unwrap(tooLarge), pj.Unmarshal(large, cycle)},
	}, {
		[]error{&json.ConversionError{}, &msgpack.ConversionError{}, &proto.ConversionError{}},
		[]error{errorOf(j.Marshal(reading{})), errorOf(m.Marshal(reading{})), errorOf(p.Marshal(reading{}))},
	}, {
		[]error{&json.ConversionError{}, &msgpack.ConversionError{}, &proto.ConversionError{}},
		[]error{j.Unmarshal([]byte(`""`), new(celsius)), m.Unmarshal([]byte{0xa0}, new(celsius)), p.Unmarshal(nil, new(reading))},
	}, {
		[]error{&msgpack.SyntaxError{}, &proto.SyntaxError{}},
		[]error{m.Unmarshal([]byte{0xc1}, new(any)), p.NewDecoder(strings.NewReader("\x05a")).Decode(new(small))},
	}, {
		[]error{&msgpack.UnmarshalTypeError{}, &proto.UnmarshalTypeError{}},
		[]error{m.Unmarshal([]byte{0xa0}, new(int)), p.Unmarshal([]byte{8, 0xff, 1}, new(small))},
	}, {
		[]error{&msgpack.InvalidUnmarshalError{}, &proto.InvalidUnmarshalError{}, &protojson.InvalidUnmarshalError{}},
		[]error{m.Unmarshal(nil, nil), p.Unmarshal(nil, nil), pj.Unmarshal(nil, nil)},
	}, {
		[]error{&msgpack.UnsupportedValueError{}, &proto.UnsupportedValueError{}, &protojson.UnsupportedValueError{}},
		[]error{errorOf(m.Marshal(msgpack.RawMessage{0xc1})), errorOf(p.Marshal(text{"\xff"})), errorOf(pj.Marshal(cycle))},
	}, {
		[]error{&msgpack.UnsupportedTypeError{}, &proto.UnsupportedTypeError{}, &httpcodec.UnsupportedTypeError{}, &protojson.UnsupportedTypeError{}},
		[]error{errorOf(m.Marshal(make(chan int))), errorOf(p.Marshal(make(chan int))), unsafeForMessagePack(), errorOf(pj.Marshal(1))},
	}}
	for _, g := range groups {
		for i, err := range g.errs {
			if reflect.TypeOf(err) != reflect.TypeOf(g.types[i]) {
				t.Errorf("got %T, want %T", err, g.types[i])
			}
			for _, other := range groups {
				for _, sample := range other.types {
					checkAs(t, err, reflect.TypeOf(sample))
				}
			}
		}
	}
}

// checkAs requires that err matches a type just if that has the name of its own.
func checkAs(t *testing.T, err error, typ reflect.Type) {
	t.Helper()
	target := reflect.New(typ)
	matched := errors.As(fmt.Errorf("wrapped: %w", err), target.Interface())
	if want := typ.Elem().Name() == reflect.TypeOf(err).Elem().Name(); matched && !want {
		// An error may wrap one of another kind, which then has a message of its own.
		if target.Elem().Interface().(error).Error() == err.Error() {
			t.Errorf("%T matches %v", err, typ)
		}
	} else if want && (!matched || target.Elem().Pointer() != reflect.ValueOf(err).Pointer()) {
		t.Errorf("%T does not match %v", err, typ)
	}
}

// unsafeForMessagePack returns why httpcodec does not read a field that JSON hides.
func unsafeForMessagePack() error {
	var target struct {
		Secret string `json:"-" msgpack:"secret"`
	}
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader("\x80"))
	r.Header.Set("Content-Type", httpcodec.MessagePack.MediaType())
	return errors.Unwrap(httpcodec.Read(httptest.NewRecorder(), r, &target))
}

func TestErrorsDoNotMatchThoseOfEncodingJSON(t *testing.T) {
	err := msgpack.Unmarshal([]byte{0xc1}, new(any))
	if errors.As(err, new(*json.SyntaxError)) || errors.As(err, new(interface{ Timeout() bool })) {
		t.Errorf("%T matches a type with other members", err)
	}
}

func TestOwnershipPrintsItsName(t *testing.T) {
	if got, want := fmt.Sprint(json.Shared, msgpack.Separate, proto.Aliased, json.Ownership(7)), "Shared Separate Aliased Ownership(7)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
