package msgpacktest

import (
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"reflect"
	"testing"
	"time"

	vmihailenco "github.com/vmihailenco/msgpack/v5"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard) // vmihailenco logs each name that a struct has twice
	vmihailenco.RegisterExt(moneyExtension, (*money)(nil))
	os.Exit(m.Run())
}

// A library is one side of a comparison.
type library struct {
	name      string
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

var (
	theirs     = library{"vmihailenco", vmihailenco.Marshal, vmihailenco.Unmarshal}
	ours       = newLibrary("the default Config", msgpack.Config{})
	compatible = newLibrary("Config.Vmihailenco", msgpack.Config{Vmihailenco: true})
)

func newLibrary(name string, config msgpack.Config) library {
	config.Extensions = map[int8]any{moneyExtension: (*money)(nil)}
	c, err := msgpack.New(config)
	if err != nil {
		panic(err)
	}
	return library{name, c.Marshal, c.Unmarshal}
}

// roundTrip encodes the value at pointer v with one library, and returns a pointer to what
// another decodes. The result is normalized only if vmihailenco decoded it.
func roundTrip(from, to library, v any) (any, error) {
	data, err := from.marshal(v)
	if err != nil {
		return nil, fmt.Errorf("%s cannot write: %w", from.name, err)
	}
	got := reflect.New(reflect.TypeOf(v).Elem())
	if err := to.unmarshal(data, got.Interface()); err != nil {
		return nil, fmt.Errorf("%s cannot read %.100x from %s: %w", to.name, data, from.name, err)
	}
	if to.name == theirs.name {
		enginetest.Walk(got.Elem(), normalize)
	}
	return got.Interface(), nil
}

// checkRoundTrip returns an error unless the round trip of v gives want.
func checkRoundTrip(from, to library, v, want any) error {
	got, err := roundTrip(from, to, v)
	if err != nil {
		return err
	}
	if err := enginetest.Diff(got, want); err != nil {
		return fmt.Errorf("from %s to %s: %w", from.name, to.name, err)
	}
	return nil
}

// normalize converts a time to UTC, and widens an integer in an interface to 64 bits.
func normalize(v reflect.Value) {
	if v.Type() == reflect.TypeFor[time.Time]() {
		v.Set(reflect.ValueOf(v.Interface().(time.Time).UTC()))
	}
	if v.Kind() != reflect.Interface || v.IsNil() {
		return
	}
	switch held := v.Elem(); {
	case held.CanInt():
		v.Set(reflect.ValueOf(held.Int()))
	case held.CanUint() && held.Uint() <= math.MaxInt64:
		v.Set(reflect.ValueOf(int64(held.Uint())))
	default:
		changed := reflect.New(held.Type()).Elem()
		changed.Set(held)
		enginetest.Walk(changed, normalize)
		v.Set(changed)
	}
}

// dynamic lists the types to put into interfaces: those that every library can decode.
var dynamic = enginetest.TypesOf(false, "", int64(0), uint64(0), int8(0), uint16(0), float32(0), 0.0, []any{}, map[string]any{})
