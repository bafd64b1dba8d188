package msgpack_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

// wire returns the bytes that text spells. Its words are hexadecimal, except
// that 'abc stands for the fixstr "abc".
func wire(text string) []byte {
	data := []byte{}
	for word := range strings.FieldsSeq(text) {
		if s, ok := strings.CutPrefix(word, "'"); ok && len(s) < 32 {
			data = append(append(data, 0xa0+byte(len(s))), s...)
			continue
		}
		b, err := hex.DecodeString(word)
		if err != nil {
			panic(fmt.Sprintf("word %q: %v", word, err))
		}
		data = append(data, b...)
	}
	return data
}

func codecOf(t testing.TB, config msgpack.Config) *msgpack.Codec {
	t.Helper()
	c, err := msgpack.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// A pair is a Go value and an encoding, in the notation of [wire].
type pair struct {
	value any
	text  string
}

// writes checks that each value is written as its text, by itself and through a pointer.
func writes(t *testing.T, config msgpack.Config, pairs []pair) {
	t.Helper()
	c := codecOf(t, config)
	for _, p := range pairs {
		pointer := reflect.New(reflect.TypeOf(p.value))
		pointer.Elem().Set(reflect.ValueOf(p.value))
		for _, v := range []any{p.value, pointer.Interface()} {
			if got, err := c.Marshal(v); err != nil || !bytes.Equal(got, wire(p.text)) {
				t.Errorf("Marshal of a %T = %.60x, %v; want %.120s", v, got, err, p.text)
			}
		}
	}
}

// reads checks that each text, decoded into a zero target, gives its value.
func reads(t *testing.T, config msgpack.Config, pairs []pair) {
	t.Helper()
	c := codecOf(t, config)
	for _, p := range pairs {
		if err := decodesTo(c, wire(p.text), p.value); err != nil {
			t.Errorf("%.120s into %T: %v", p.text, p.value, err)
		}
	}
}

func writesAndReads(t *testing.T, config msgpack.Config, pairs []pair) {
	t.Helper()
	writes(t, config, pairs)
	reads(t, config, pairs)
}

// refuses checks that no text fits the type of its value.
func refuses(t *testing.T, config msgpack.Config, pairs []pair) {
	t.Helper()
	c := codecOf(t, config)
	for _, p := range pairs {
		got, err := decode(c, wire(p.text), reflect.TypeOf(p.value))
		if !is[*msgpack.UnmarshalTypeError](err) {
			t.Errorf("%s into %T = %v, %v; want an UnmarshalTypeError", p.text, p.value, got, err)
		}
	}
}

func decode(c *msgpack.Codec, data []byte, typ reflect.Type) (any, error) {
	target := reflect.New(typ)
	err := c.Unmarshal(data, target.Interface())
	return target.Elem().Interface(), err
}

func decodesTo(c *msgpack.Codec, data []byte, want any) error {
	got, err := decode(c, data, reflect.TypeOf(want))
	if err != nil {
		return err
	}
	return errors.Join(enginetest.Diff(got, want), arenaDiff(c, data, reflect.TypeOf(want), want, nil))
}

// arenaDiff decodes data in an arena, and compares that with what Unmarshal gave.
func arenaDiff(c *msgpack.Codec, data []byte, typ reflect.Type, want any, wantErr error) error {
	return enginetest.WithArena(func(a *arena.Arena) error {
		got := reflect.New(typ)
		if err := c.UnmarshalIn(a, data, got.Interface()); fmt.Sprint(err) != fmt.Sprint(wantErr) {
			return fmt.Errorf("%.200x into %.300v gives %w in an arena, and else %w", data, typ, err, wantErr)
		} else if err != nil {
			return nil
		}
		return enginetest.Diff(got.Elem().Interface(), want)
	})
}

// open returns want as the content of a target of type any.
func open(want any) *any { return &want } //nolint:modernize // new would give a pointer to the concrete type

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

var defaults msgpack.Config
