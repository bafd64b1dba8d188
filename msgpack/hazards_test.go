package msgpack_test

import (
	"errors"
	"testing"

	"github.com/wirefit/wirefit/msgpack"
)

func TestNilClearsNoHiddenField(t *testing.T) {
	type Auth struct {
		User       string
		Restricted bool `json:"-"`
	}
	type request struct {
		Auth
		Backup Auth
	}
	for _, data := range []string{"\xc0", "\x82\xa4Auth\xc0\xa6Backup\xc0"} {
		got := request{Auth{"a", true}, Auth{"b", true}}
		if err := msgpack.Unmarshal([]byte(data), &got); err != nil || got != (request{Auth{"", true}, Auth{"", true}}) {
			t.Errorf("%q gives %+v and %v", data, got, err)
		}
	}
}

func TestInternedStringsAreRefused(t *testing.T) {
	if err := msgpack.Unmarshal([]byte("\x92\xa5again\xd4\x80\x00"), new(any)); !errors.As(err, new(*msgpack.UnmarshalTypeError)) {
		t.Errorf("got %v", err)
	}
}
