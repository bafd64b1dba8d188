package msgpacktest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/msgpack"
)

// The tests here check the differences that msgpack/doc.go lists under "Coming from
// vmihailenco/msgpack". Each case has one expected result for each of these libraries.
var libraries = [3]library{theirs, ours, compatible}

const failure = "an error"

func TestDifferencesInWriting(t *testing.T) {
	for row, c := range map[string]struct {
		value any
		want  [3]string
	}{
		"names": {struct {
			A bool `msgpack:"a"`
			B bool `msg:"b"`
			C bool `json:"c"`
		}{}, [3]string{"\x83\xa1a\xc2\xa1B\xc2\xa1C\xc2", "\x83\xa1a\xc2\xa1b\xc2\xa1c\xc2", "\x83\xa1a\xc2\xa1B\xc2\xa1C\xc2"}},
		"hidden": {struct {
			A int `json:"-"`
		}{1}, [3]string{"\x81\xa1A\x01", "\x80", "\x81\xa1A\x01"}},
		"hidden under as_array": {struct {
			_msgpack struct{} `msgpack:",as_array"`
			A        int      `json:"-"`
		}{A: 1}, [3]string{"\x91\x01", "\x91\xc0", "\x91\x01"}},
		"embedded with a name": {struct {
			Stamp `msgpack:"s"`
		}{}, [3]string{"\x81\xa6Author\xa0", "\x81\xa1s\x81\xa6author\xa0", "\x81\xa6Author\xa0"}},
		"embedded with a collision": {struct {
			A int
			Base
		}{1, Base{2, 3}}, [3]string{
			"\x82\xa1A\x01\xa4Base\x82\xa1A\x02\xa1B\x03", "\x82\xa1A\x01\xa1B\x03", "\x82\xa1A\x01\xa4Base\x82\xa1A\x02\xa1B\x03",
		}},
		"omitempty and IsZero": {struct {
			A odd `msgpack:",omitempty"`
			B odd `msgpack:",omitempty"`
		}{1, 0}, [3]string{"\x81\xa1B\x00", "\x81\xa1A\x01", "\x81\xa1A\x01"}},
		"omitempty on a struct": {struct {
			A struct{} `msgpack:",omitempty"`
		}{}, [3]string{"\x80", "\x81\xa1A\x80", "\x81\xa1A\x80"}},
		"omitempty for all": {struct {
			_msgpack struct{} `msgpack:",omitempty"`
			A        int
		}{}, [3]string{"\x80", "\x81\xa1A\x00", "\x80"}},
		"widths": {[]any{int8(1), uint16(1), int64(1), 1, uint(1)}, [3]string{
			"\x95\xd0\x01\xcd\x00\x01\xd3\x00\x00\x00\x00\x00\x00\x00\x01\x01\x01", "\x95\x01\x01\x01\x01\x01",
			"\x95\xd0\x01\xcd\x00\x01\xd3\x00\x00\x00\x00\x00\x00\x00\x01\x01\x01",
		}},
		"tag grammar": {struct {
			A bool `msgpack:"dc:title"`
			B bool `msgpack:"'x:y'"`
			C bool `msgpack:"c "`
			D bool `msgpack:"d, omitempty"`
		}{}, [3]string{
			"\x83\xa1A\xc2\xa3x:y\xc2\xa1c\xc2", "\x83\xa8dc:title\xc2\xa3x:y\xc2\xa1c\xc2", "\x83\xa1A\xc2\xa3x:y\xc2\xa1c\xc2",
		}},
		"MarshalText":   {textual{}, [3]string{"\xc4\x01t", "\xa1t", "\xa1t"}},
		"EncodeMsgpack": {streamed{1}, [3]string{"\x01", failure, failure}},
	} {
		for i, lib := range libraries {
			got, err := lib.marshal(c.value)
			if err != nil {
				got = []byte(failure)
			}
			if string(got) != c.want[i] {
				t.Errorf("%s: %s wrote %q, want %q; error %v", row, lib.name, got, c.want[i], err)
			}
		}
	}
}

// read returns a function that prints what a library reads into a T.
func read[T any](data, format string) func(library) string {
	return func(lib library) string {
		var v T
		if lib.unmarshal([]byte(data), &v) != nil {
			return failure
		}
		return fmt.Sprintf(format, v)
	}
}

func TestDifferencesInReading(t *testing.T) {
	type aliased struct {
		A int `msgpack:"a,alias:old"`
	}
	type swapped struct {
		A int `json:"B"`
		B int `json:"c"`
	}
	for row, c := range map[string]struct {
		read func(library) string
		want [3]string
	}{
		"key is another field's Go name": {read[swapped]("\x82\xa1A\x01\xa1B\x02", "%v"), [3]string{"{1 2}", "{2 0}", "{1 2}"}},
		"alias":                          {read[aliased]("\x81\xa3old\x01", "%v"), [3]string{"{1}", "{1}", "{1}"}},
		"fixint in any":                  {read[any]("\x01", "%T"), [3]string{"int8", "int64", "int64"}},
		"uint 16 in any":                 {read[any]("\xcd\x01\x00", "%T"), [3]string{"uint16", "int64", "int64"}},
		"too large":                      {read[int8]("\xcd\x01\x01", "%v"), [3]string{"1", failure, failure}},
		"negative":                       {read[uint8]("\xff", "%v"), [3]string{"255", failure, failure}},
		"short array":                    {read[Base]("\x91\x01", "%v"), [3]string{failure, "{1 0}", "{1 0}"}},
		"empty array":                    {read[Base]("\x90", "%v"), [3]string{"{0 0}", "{0 0}", "{0 0}"}},
		"long array":                     {read[Base]("\x93\x01\x02\x03", "%v"), [3]string{failure, "{1 2}", "{1 2}"}},
		"bytes after the value":          {read[int]("\x01\x02", "%v"), [3]string{"1", failure, failure}},
		"DecodeMsgpack":                  {read[streamed]("\x01", "%v"), [3]string{"{1}", failure, failure}},
		"zone": {func(lib library) string {
			var at time.Time
			err := lib.unmarshal([]byte("\xd6\xff\x00\x00\x00\x01"), &at)
			return fmt.Sprint(at.Location() == time.Local, at.Location() == time.UTC, err)
		}, [3]string{"true false <nil>", "false true <nil>", "false true <nil>"}},
	} {
		for i, lib := range libraries {
			if got := c.read(lib); got != c.want[i] {
				t.Errorf("%s: %s read %s, want %s", row, lib.name, got, c.want[i])
			}
		}
	}
}

func TestInternedStringsAreAnError(t *testing.T) {
	type interned struct {
		A, B string `msgpack:",intern"`
	}
	v := &interned{"again", "again"}
	if err := checkRoundTrip(theirs, theirs, v, v); err != nil {
		t.Error(err)
	}
	for _, lib := range libraries[1:] {
		if got, err := roundTrip(theirs, lib, v); err == nil {
			t.Errorf("%s read %v", lib.name, got)
		}
	}
}

func TestStreamingMethodsAreRefusedByName(t *testing.T) {
	_, err := msgpack.Marshal(struct{ S []streamed }{[]streamed{{}}})
	for method, err := range map[string]error{"EncodeMsgpack": err, "DecodeMsgpack": msgpack.Unmarshal([]byte{1}, new(streamedIn))} {
		e, ok := errors.AsType[*msgpack.UnsupportedTypeError](err)
		if !ok || !strings.Contains(e.Error(), method) || !strings.Contains(e.Error(), "streamed") {
			t.Errorf("%s: %v", method, err)
		}
	}
}
