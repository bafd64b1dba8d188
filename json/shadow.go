package json

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Shadow has encoding/json repeat a share of a [Codec]'s calls, to show on real
// traffic that the two agree. Such a call returns what encoding/json gave. It takes
// several times as long, and runs the methods of your types more than once.
//
// Decoding is compared in two new values of the target's type, which start as zero.
// The target itself is then filled by encoding/json alone. The limits hold as in other calls.
type Shadow struct {
	// Share is the chance that a call is compared, from 0 to 1.
	Share float64

	// Report gets each difference, on the goroutine of the call and before that
	// returns. It must be safe for concurrent use.
	Report func(ShadowDifference)
}

// A ShadowDifference is a call on which this package and encoding/json disagree.
// The callback may keep all of it. It holds your data, which its String method
// leaves out.
type ShadowDifference struct {
	Decoding bool         // or else encoding
	Type     reflect.Type // of the argument
	Input    []byte       // the JSON that was decoded
	// Where is the first place that differs: the path of a decoded field such as
	// ".Items[2].Price", "byte 17" of the output, or "the error".
	Where             string
	Wirefit, Standard ShadowResult
}

// A ShadowResult is the result of a call in one package.
type ShadowResult struct {
	Output []byte // of encoding
	Value  any    // of decoding: a pointer, like the target
	Err    error  // a panic is given as an error too
}

func (d ShadowDifference) String() string {
	verb := "encode"
	if d.Decoding {
		verb = "decode"
	}
	return fmt.Sprintf("wirefit/json and encoding/json %s %v differently, at %s", verb, d.Type, d.Where)
}

// checkShadow returns the codec's own copy of the Shadow, or nil if it samples no call.
func checkShadow(config Config) (*Shadow, error) {
	switch s := config.Shadow; {
	case s == nil || s.Share == 0:
		return nil, nil
	case !(s.Share > 0 && s.Share <= 1):
		return nil, fmt.Errorf("json: Config.Shadow.Share is %v, and must be from 0 to 1", s.Share)
	case s.Report == nil:
		return nil, errors.New("json: Config.Shadow.Report is nil")
	case len(config.Conversions) > 0:
		return nil, errors.New("json: Config.Shadow cannot be combined with Config.Conversions, which encoding/json does not apply")
	default:
		return new(*s), nil
	}
}

// sampled reports whether to compare this call.
func (s *Shadow) sampled() bool { return s != nil && s.sample() }

//go:noinline
func (s *Shadow) sample() bool { return rand.Float64() < s.Share }

// shadowMarshal calls encoding/json first, so that a method with side effects gives it the
// same result as it would without the shadow.
func (c *Codec) shadowMarshal(plans *encodePlans, v any) ([]byte, error) {
	var d ShadowDifference
	text, err := referenceMarshal(v, plans == &c.html)
	if err != nil {
		text = nil
	}
	delegated := false
	d.Wirefit.Err = catchPanic(func() (err error) {
		e, n := encode(plans, v)
		delegated = e.delegated
		d.Wirefit.Output, err = e.Result(n)
		return err
	})
	switch {
	case delegated:
		return d.Wirefit.Output, d.Wirefit.Err
	case !sameError(d.Wirefit.Err, err):
		d.Where = whereError
	case !bytes.Equal(d.Wirefit.Output, text):
		d.Where = fmt.Sprint("byte ", commonPrefix(d.Wirefit.Output, text))
	default:
		return text, err
	}
	d.Type, d.Standard = reflect.TypeOf(v), ShadowResult{Output: bytes.Clone(text), Err: err}
	c.config.Shadow.Report(d)
	return text, err
}

// shadowUnmarshal takes no memory from the arena, which may be nil.
func (c *Codec) shadowUnmarshal(a *mem.Arena, config *Config, data []byte, v any) error {
	if a != nil {
		admit(a, c.decoders.root(v), mem.Target(v))
	}
	if err := c.depthLimit(data); err != nil {
		return err
	}
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return standardUnmarshal(data, v, config)
	}
	if c.decoders.root(v).delegates {
		_, err := c.unmarshal(nil, config, data, v)
		return err
	}
	// Each side gets its own bytes, which a method may keep or change.
	decodeFresh := func(unmarshal func(data []byte, v any) error) ShadowResult {
		fresh := reflect.New(target.Type().Elem()).Convert(target.Type()).Interface()
		return ShadowResult{Value: fresh, Err: catchPanic(func() error { return unmarshal(bytes.Clone(data), fresh) })}
	}
	d := ShadowDifference{Decoding: true, Type: target.Type()}
	d.Wirefit = decodeFresh(func(data []byte, v any) error {
		_, err := c.unmarshal(nil, config, data, v)
		return err
	})
	if limit, ok := d.Wirefit.Err.(*LimitError); ok { //nolint:errorlint // ours, not a method's
		return limit
	}
	d.Standard = decodeFresh(func(data []byte, v any) error { return standardUnmarshal(data, v, config) })
	if !sameError(d.Wirefit.Err, d.Standard.Err) {
		d.Where = whereError
	} else if !reflect.DeepEqual(d.Wirefit.Value, d.Standard.Value) {
		d.Where = firstDifference(reflect.ValueOf(d.Wirefit.Value), reflect.ValueOf(d.Standard.Value))
	}
	if d.Where != "" {
		d.Input = bytes.Clone(data)
		config.Shadow.Report(d)
	}
	return standardUnmarshal(data, v, config)
}

// standardUnmarshal decodes data, which may be invalid, with encoding/json alone.
func standardUnmarshal(data []byte, v any, config *Config) error {
	if (config.UseNumber || config.DisallowUnknownFields) && !std.Valid(data) {
		config = &Config{}
	}
	return referenceUnmarshal(data, v, config)
}

// catchPanic turns a panic into an error.
func catchPanic(call func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return call()
}
