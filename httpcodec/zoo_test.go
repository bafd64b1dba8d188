package httpcodec

import (
	"database/sql"
	"encoding/hex"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wirefit/wirefit/msgpack"
)

type one[T any] struct {
	V T `json:"v" protobuf:"1"`
}

func oneOf[T any](v T) *one[T] { return &one[T]{v} }

// secret is in the bytes of every value that a method or a tag keeps out of JSON.
const secret = "hunter2"

var errInvalid = errors.New("invalid")

// These hide something from JSON, or validate its input.
type (
	maskedByJSON string
	maskedByText string
	maskedKey    [7]byte
	maskedByte   uint8
	pin          int
	scrambledID  int64
	positive     int64

	// A cached value's binary form is for a cache.
	cached struct {
		Name string `json:"name" protobuf:"1"`
		Hash string `json:"-"`
	}
	// A token has text methods that mask it, and binary ones that do not.
	token struct{ text string }

	account struct {
		Name string `json:"name" protobuf:"1"`
		Role string `json:"role" protobuf:"2"`
	}
	withHidden struct {
		Name string `json:"name" protobuf:"1"`
		Hash string `json:"-" msgpack:"hash" protobuf:"2"`
	}
	shadowing struct {
		account
		Role struct{} `json:"role,omitzero" protobuf:"-"`
	}
	private struct {
		Text    string `protobuf:"1"`
		Private bool   `protobuf:"2"`
	}
	omitting struct {
		Note private `json:"note,omitzero" msgpack:"note" protobuf:"1"`
	}
)

func (maskedByJSON) MarshalJSON() ([]byte, error)  { return []byte(`"***"`), nil }
func (maskedByText) MarshalText() ([]byte, error)  { return []byte("***"), nil }
func (maskedKey) MarshalText() ([]byte, error)     { return []byte("***"), nil }
func (maskedByte) MarshalText() ([]byte, error)    { return []byte("*"), nil }
func (pin) MarshalText() ([]byte, error)           { return []byte("0000"), nil }
func (x scrambledID) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(x), 36), nil }
func (c cached) MarshalBinary() ([]byte, error)    { return []byte(c.Name + c.Hash), nil }
func (token) MarshalText() ([]byte, error)         { return []byte("***"), nil }
func (t token) MarshalBinary() ([]byte, error)     { return []byte(t.text), nil }
func (p private) IsZero() bool                     { return p.Private }

func (m *maskedByText) UnmarshalText(b []byte) error { *m = maskedByText(b); return nil }
func (m *maskedKey) UnmarshalText(b []byte) error    { copy(m[:], b); return nil }
func (t *token) UnmarshalText(b []byte) error        { t.text = string(b); return nil }
func (t *token) UnmarshalBinary(b []byte) error      { t.text = string(b); return nil }

func (p *pin) UnmarshalText(b []byte) error {
	n, err := strconv.Atoi(string(b))
	*p = pin(n)
	return err
}

func (x *scrambledID) UnmarshalText(b []byte) error {
	n, err := strconv.ParseInt(string(b), 36, 64)
	*x = scrambledID(n)
	return err
}

func (p *positive) UnmarshalJSON(b []byte) error {
	if err := stdjson.Unmarshal(b, (*int64)(p)); err != nil || *p <= 0 {
		return errInvalid
	}
	return nil
}

// These are what ordinary services have.
type (
	status int
	colour string
	uuid   [4]byte

	// A decimal has all three pairs of methods, and a text that drops its trailing zeros.
	decimal struct{ digits, zeros int }

	ordinary struct {
		At      time.Time          `protobuf:"1"`
		Wait    time.Duration      `protobuf:"2"`
		ID      uuid               `protobuf:"3"`
		Price   decimal            `protobuf:"4"`
		Addr    netip.Addr         `protobuf:"5"`
		IP      net.IP             `protobuf:"6"`
		Big     *big.Int           `protobuf:"7"`
		Coupon  sql.NullString     `protobuf:"8"`
		Deleted sql.NullTime       `protobuf:"9"`
		Status  status             `protobuf:"10"`
		Colours []colour           `protobuf:"11"`
		Counts  map[status]int     `protobuf:"12"`
		Level   slog.Level         `protobuf:"13"`
		Raw     stdjson.RawMessage `protobuf:"14"`
		Number  stdjson.Number     `protobuf:"15"`
		Meta    map[string]any     `protobuf:"16"`
		Next    *ordinary          `protobuf:"17"`
		Tenant  string             `json:"-"`
	}
)

var (
	statuses = []string{"unknown", "paid", "shipped"}
	noon     = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	everyday = ordinary{
		noon, time.Second, uuid{1, 2, 3, 4}, decimal{125, 0}, netip.MustParseAddr("::1"), net.ParseIP("192.0.2.1"), big.NewInt(7),
		sql.NullString{String: "a", Valid: true}, sql.NullTime{}, 2, []colour{"red"}, map[status]int{1: 2}, slog.LevelWarn,
		stdjson.RawMessage(`{"a":1}`), "1.5", map[string]any{"a": []any{"b", 1.5}}, nil, "",
	}
)

func (s status) MarshalText() ([]byte, error)    { return []byte(statuses[s]), nil }
func (c colour) MarshalText() ([]byte, error)    { return []byte(c), nil }
func (u uuid) MarshalText() ([]byte, error)      { return hex.AppendEncode(nil, u[:]), nil }
func (u uuid) MarshalBinary() ([]byte, error)    { return u[:], nil }
func (d decimal) MarshalText() ([]byte, error)   { return fmt.Append(nil, d.digits), nil }
func (d decimal) MarshalJSON() ([]byte, error)   { return d.MarshalText() }
func (d decimal) MarshalBinary() ([]byte, error) { return fmt.Append(nil, d.digits, d.zeros), nil }
func (d decimal) Cmp(other decimal) int          { return d.digits - other.digits }

func (s *status) UnmarshalText(b []byte) error {
	if *s = status(slices.Index(statuses, string(b))); *s < 0 {
		return errInvalid
	}
	return nil
}

func (c *colour) UnmarshalText(b []byte) error {
	if *c = colour(strings.ToLower(string(b))); *c != "red" && *c != "blue" {
		return errInvalid
	}
	return nil
}

func (u *uuid) UnmarshalText(b []byte) error {
	_, err := hex.Decode(u[:], b)
	return err
}

func (u *uuid) UnmarshalBinary(b []byte) error  { copy(u[:], b); return nil }
func (d *decimal) UnmarshalJSON(b []byte) error { return d.UnmarshalText(b) }

func (d *decimal) UnmarshalText(b []byte) (err error) {
	if d.digits, err = strconv.Atoi(string(b)); d.digits < 0 {
		return errInvalid
	}
	return err
}

func (d *decimal) UnmarshalBinary(b []byte) error {
	_, err := fmt.Sscan(string(b), &d.digits, &d.zeros)
	return err
}

// A level has names, and is never read.
type level int8

func (l level) MarshalText() ([]byte, error) { return []byte(statuses[l]), nil }

// An apiKey has its id for text and for equality, and more in its binary form.
type apiKey struct{ id, secret string }

func (k apiKey) Equal(other apiKey) bool        { return k.id == other.id }
func (k apiKey) MarshalText() ([]byte, error)   { return []byte(k.id), nil }
func (k apiKey) MarshalBinary() ([]byte, error) { return []byte(k.id + ":" + k.secret), nil }
func (k *apiKey) UnmarshalText(b []byte) error  { k.id = string(b); return nil }
func (k *apiKey) UnmarshalBinary(b []byte) error {
	k.id, k.secret, _ = strings.Cut(string(b), ":")
	return nil
}

// A password is masked, and only JSON checks its length.
type password struct{ text string }

func (password) MarshalText() ([]byte, error)    { return []byte("***"), nil }
func (p *password) UnmarshalText(b []byte) error { p.text = string(b); return nil }

func (p *password) UnmarshalJSON(b []byte) error {
	if err := stdjson.Unmarshal(b, &p.text); err != nil || len(p.text) > 10 {
		return errInvalid
	}
	return nil
}

// A covered masks its value in JSON, but the MessagePack methods of the type that it embeds do not.
type (
	covered struct{ Plain }
	Plain   struct{ Text string }
)

func (covered) MarshalText() ([]byte, error)     { return []byte("***"), nil }
func (p Plain) MarshalMsgpack() ([]byte, error)  { return msgpack.Marshal(p.Text) }
func (p *Plain) UnmarshalMsgpack(b []byte) error { return msgpack.Unmarshal(b, &p.Text) }

// A packed masks itself in JSON and in MessagePack.
type packed string

func (packed) MarshalJSON() ([]byte, error)    { return []byte(`"***"`), nil }
func (packed) MarshalMsgpack() ([]byte, error) { return []byte("\xa3***"), nil }
func (*packed) UnmarshalMsgpack([]byte) error  { return nil }
