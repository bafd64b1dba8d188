package msgpack_test

import (
	"errors"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	opaque "google.golang.org/protobuf/cmd/protoc-gen-go/testdata/nameclash/test_name_clash_opaque3"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/msgpack"
)

type (
	money struct {
		cents    int64
		Currency string
	}
	// An event's methods write At in a form of their own.
	event struct {
		Name string
		At   int64 `json:"-"`
	}
	session struct {
		mu    sync.Mutex
		done  chan struct{}
		log   *slog.Logger
		cache []byte `msgpack:"-"`
		Hash  string `json:"-"`
		Token string
	}
	date    time.Time
	counted struct {
		hits int
		Name string
	}
)

func (money) MarshalJSON() ([]byte, error)    { return nil, errBroken }
func (event) MarshalJSON() ([]byte, error)    { return nil, errBroken }
func (*event) UnmarshalJSON([]byte) error     { return errBroken }
func (*session) MarshalJSON() ([]byte, error) { return nil, errBroken }
func (c counted) Hits() int                   { return c.hits }

func TestStateThatWouldBeLostIsRefused(t *testing.T) {
	var hits atomic.Int64
	hits.Store(1)
	for _, c := range []struct {
		value any
		want  string
	}{
		{money{1250, "EUR"}, "msgpack_test.money.cents"},
		{struct{ *money }{&money{cents: 1}}, "money.cents"},
		{event{At: 1}, "event.At"},
		{&hits, "atomic.Int64.v"},
		{errors.New("text"), "errorString.s"},
		{date(utc(1, 0)), "date.ext"},
		{struct {
			*atomic.Int64
			N int
		}{Int64: &hits}, "atomic.Int64.v"},
		{struct {
			time.Time
			set bool
		}{set: true}, ".set"},
		{opaque.M0_builder{I1: 42}.Build(), "Protobuf"},
		{struct{ *opaque.M0 }{opaque.M0_builder{I1: 42}.Build()}, "xxx_hidden_I1"},
		{structpb.NewStringValue("a"), "oneof"},
		{struct {
			packer
			N int
		}{}, "MarshalMsgpack from an embedded field"},
	} {
		for _, config := range []msgpack.Config{{}, {StructAsArray: true}} {
			data, err := codecOf(t, config).Marshal(struct{ Values []any }{[]any{c.value}})
			e, ok := errors.AsType[*msgpack.UnsupportedTypeError](err)
			if !ok || !strings.HasPrefix(e.Field, "Values[0]") || !strings.Contains(e.Reason, c.want) {
				t.Errorf("%T with %+v: got %x, %v; want a refusal with %q", c.value, config, data, err, c.want)
			}
		}
	}
	if _, err := codecOf(t, msgpack.Config{Vmihailenco: true}).Marshal(money{cents: 1}); !is[*msgpack.UnsupportedTypeError](err) {
		t.Errorf("with Vmihailenco: %v", err)
	}
}

func TestWhatHoldsNoSuchStateIsWritten(t *testing.T) {
	locked := &session{done: make(chan struct{}), log: slog.Default(), cache: []byte{1}, Hash: "h", Token: "t"}
	locked.mu.Lock()
	defer locked.mu.Unlock()
	field := &typepb.Field{Name: "a"}
	_ = field.String() // which leaves its mark in an unexported field
	writes(t, defaults, []pair{
		{money{Currency: "EUR"}, "81 'Currency 'EUR"},
		{locked, "81 'Token 't"},
		{counted{1, "a"}, "81 'Name 'a"},
		{field, "81 'name 'a"},
		{new(structpb.Value), "81 'Kind c0"},
	})
}

func TestAnOpaqueMessageTakesNoData(t *testing.T) {
	if err := msgpack.Unmarshal(wire("81 'i1 2a"), new(opaque.M0)); !is[*msgpack.UnsupportedTypeError](err) {
		t.Errorf("got %v", err)
	}
	for _, stored := range []string{"80", "90", "81 'XXX_presence 91 01"} {
		if err := msgpack.Unmarshal(wire(stored), new(opaque.M0)); err != nil {
			t.Errorf("%s: %v", stored, err)
		}
	}
}

type (
	captioned struct {
		blob
		Title string
	}
	stamped struct {
		*time.Time
		By string
	}
	// A spelled has binary methods that miss a field, and text methods of its own.
	spelled struct {
		blob
		Title string
	}
)

func (s spelled) MarshalText() ([]byte, error) { return []byte(s.Data + "/" + s.Title), nil }

func (s *spelled) UnmarshalText(text []byte) error {
	s.Data, s.Title, _ = strings.Cut(string(text), "/")
	return nil
}

type reader struct{ A int }

func (*reader) UnmarshalMsgpack([]byte) error { return errBroken }

func TestFieldsBesideAPromotedMethodAreKept(t *testing.T) {
	for _, p := range []pair{
		{captioned{blob{"a"}, "b"}, "82 'blob c401 61 'Title 'b"},
		{struct{ captioned }{captioned{blob{"a"}, "b"}}, "81 'captioned 82 'blob c401 61 'Title 'b"},
		{stamped{new(utc(1, 0)), "b"}, "82 'Time d6ff 00000001 'By 'b"},
		{stamped{nil, "b"}, "82 'Time c0 'By 'b"},
		{spelled{blob{"a"}, "b"}, "'a/b"},
		{struct{ blob }{blob{"a"}}, "c401 61"},
		{struct{ *blob }{&blob{"a"}}, "c401 61"},
		{struct{ *blob }{}, "c0"},
		{struct {
			reader
			N int
		}{reader{1}, 2}, "82 'A 01 'N 02"},
		{struct { // each hides the other's methods
			time.Time
			netip.Addr
		}{Time: utc(1, 0)}, "82 'Time d6ff 00000001 'Addr c400"},
	} {
		writesAndReads(t, defaults, everywhere(p))
	}
	reads(t, defaults, []pair{{stamped{Time: new(utc(1, 0))}, "'1970-01-01T00:00:01Z"}})
	writesAndReads(t, msgpack.Config{StructAsArray: true}, []pair{{captioned{blob{"a"}, "b"}, "92 c401 61 'b"}})
	if _, err := codecOf(t, msgpack.Config{Vmihailenco: true}).Marshal(captioned{}); !is[*msgpack.UnsupportedTypeError](err) {
		t.Errorf("vmihailenco could not read it, yet: %v", err)
	}
}

// A nullable writes no bytes when it is null, and refuses to read that.
type nullable struct{ Data string }

func (n nullable) MarshalBinary() ([]byte, error) { return []byte(n.Data), nil }

func (n *nullable) UnmarshalBinary(data []byte) error {
	if n.Data = string(data); len(data) == 0 {
		return errBroken
	}
	return nil
}

func TestNullByAMethodRoundTrips(t *testing.T) {
	writesAndReads(t, defaults, []pair{{[]nullable{{}, {"a"}}, "92 c0 c401 61"}, {blob{}, "c400"}})
	reads(t, defaults, []pair{{nullable{}, "c400"}})
	refuses(t, defaults, []pair{{brokenBinarer{}, "c400"}})
}

type Account struct {
	Name string `json:"name"`
	Role string `json:"role"`
}

func TestInputCannotReachAShadowedField(t *testing.T) {
	type (
		after struct {
			Account
			Level struct{} `json:"role"`
		}
		before struct {
			Role struct{} `json:"role"`
			*Account
		}
		Middle struct {
			Role struct{} `json:"role"`
			Account
		}
		deeper struct{ Middle }
		named  struct {
			after `json:"inner"`
		}
	)
	ann := Account{Name: "ann"}
	reads(t, defaults, []pair{
		{after{Account: ann}, "82 'Name 'ann 'Role 'admin"},
		{after{Account: ann}, "81 'Account 82 'name 'ann 'role 'admin"},
		{after{Account: ann}, "81 'Account 82 'Name 'ann 'Role 'admin"},
		{after{Account: ann}, "81 'Account 92 'ann 'admin"},
		{before{Account: &ann}, "81 'Account 82 'Name 'ann 'Role 'admin"},
		{deeper{Middle{Account: ann}}, "81 'Middle 81 'Account 82 'Name 'ann 'Role 'admin"},
		{named{after{Account: ann}}, "82 'Name 'ann 'Role 'admin"},
	})
	refuses(t, msgpack.Config{DisallowUnknownFields: true}, []pair{{after{}, "81 'Account 81 'role 'admin"}})

	stored := after{Account: Account{"ann", "user"}}
	if err := msgpack.Unmarshal(wire("81 'Account c0"), &stored); err != nil || stored.Role != "user" {
		t.Errorf("nil left %+v, %v", stored, err)
	}
}
