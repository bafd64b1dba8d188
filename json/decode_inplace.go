//go:build go1.27 && goexperiment.jsonv2

package json

import (
	std "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"reflect"
	"strings"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// useDecoderMethod completes the plan of a type with UnmarshalJSONFrom, under the rules of
// encoding/json. Its elem is for the values that the method declines.
func (plan *decodePlan) useDecoderMethod() {
	plan.decode = decodeByDecoderMethod
	if t := withoutDecoderMethod(plan.typ.Reflect); t != nil {
		plan.elem.standIn = mem.TypeOf(t)
	} else {
		plan.needsReference = true
	}
}

var basicTypes = []any{false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0}

// withoutDecoderMethod returns a type for which a value that does not fit t gives the same
// error, without a second call of the method. It returns nil if there is none.
func withoutDecoderMethod(t reflect.Type) reflect.Type {
	switch {
	case implements(t, true, unmarshaler) || implements(t, true, textUnmarshaler):
		return reflect.TypeFor[refusesAllButText]() // any value fits the first
	case t.Kind() == reflect.Struct:
		return reflect.TypeFor[struct{}]()
	case t.Kind() == reflect.Array:
		return reflect.ArrayOf(t.Len(), t.Elem())
	case t.Kind() == reflect.Slice:
		return reflect.SliceOf(t.Elem())
	case t.Kind() == reflect.Map:
		return reflect.MapOf(t.Key(), t.Elem())
	}
	for _, v := range basicTypes {
		if basic := reflect.TypeOf(v); basic.Kind() == t.Kind() {
			return basic
		}
	}
	return nil
}

type refusesAllButText struct{}

func (*refusesAllButText) UnmarshalText([]byte) error { return nil }

// decodeByDecoderMethod gives the method the [follower]. It does not go through UnmarshalDecode,
// whose error would not tell whether encoding/json goes on after it.
func decodeByDecoderMethod(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	i = jsonwire.SkipSpace(d.src, i)
	if !d.check() {
		return failed
	}
	in, err := d.seek(i, decoderOptions(&d.config))
	if err != nil {
		return d.record(errOverwritten, true, failed)
	}
	if d.alloc.Limited() {
		d.chargeEstimate(plan, p, i, d.skip(i, depthLeft))
	}
	err = plan.typ.Pointer(p).(stdv2.UnmarshalerFrom).UnmarshalJSONFrom(in)
	reached := d.follower.index()
	if reached <= i && errors.Is(err, errors.ErrUnsupported) {
		return plan.elem.decode(d, plan.elem, p, i, depthLeft)
	}
	end := d.skip(i, depthLeft)
	if end < 0 || err == nil && reached == end {
		return end
	}
	next := d.methodFailed(&decoderStub{outcome{err: err}}, plan.typ, err, i, end)
	if reached > end { // what it has taken from the values after it cannot be read again
		return d.record(d.err, true, failed)
	}
	return next
}

// A decoderStub repeats an error of UnmarshalJSONFrom, or else reads too little.
type decoderStub struct{ outcome }

func (s *decoderStub) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if s.err != nil {
		_ = in.SkipValue() // it is valid
	}
	return s.err
}

// decoderOptions returns the options that encoding/json would have for a Config.
func decoderOptions(config *Config) stdv2.Options {
	index := 0
	if config.UseNumber {
		index = 1
	}
	if config.DisallowUnknownFields {
		index += 2
	}
	return allDecoderOptions()[index]
}

var allDecoderOptions = sync.OnceValue(func() [4]stdv2.Options {
	// Nothing exported makes the option for UseNumber, so it is copied from a call.
	var seen optionsSpy
	_ = referenceUnmarshal([]byte("0"), &seen, &Config{UseNumber: true})
	plain, strict := std.DefaultOptionsV1(), stdv2.RejectUnknownMembers(true)
	return [...]stdv2.Options{plain, seen.options, stdv2.JoinOptions(plain, strict), stdv2.JoinOptions(seen.options, strict)}
})

type optionsSpy struct{ options stdv2.Options }

// UnmarshalJSONFrom copies the options into a Decoder of its own. They say that a method is
// running, which would keep a Decoder from being reset, until one has returned.
func (s *optionsSpy) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	own := jsontext.NewDecoder(strings.NewReader("0"), in.Options())
	_ = stdv2.UnmarshalDecode(own, new(decoderStub))
	s.options = own.Options()
	return in.SkipValue()
}
