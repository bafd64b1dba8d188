package conversion_test

// The tests here go through the three codecs, which must agree on what a conversion means.

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

var millis = json.Convert(
	func(t time.Time) (int64, error) { return t.UnixMilli(), nil },
	func(ms int64) (time.Time, error) { return time.UnixMilli(ms).UTC(), nil },
)

var nullString = msgpack.Convert(
	func(s sql.NullString) (*string, error) {
		if !s.Valid {
			return nil, nil
		}
		return &s.String, nil
	},
	func(s *string) (sql.NullString, error) {
		if s == nil {
			return sql.NullString{}, nil
		}
		return sql.NullString{String: *s, Valid: true}, nil
	},
)

// A Decimal is as those of other modules are: it has no exported field.
type Decimal struct {
	digits int64
	places int
}

var decimalText = proto.Convert(
	func(d Decimal) (string, error) {
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(d.places)), nil)
		return new(big.Rat).SetFrac(big.NewInt(d.digits), scale).FloatString(d.places), nil
	},
	func(text string) (Decimal, error) {
		if text == "" {
			return Decimal{}, nil
		}
		whole, fraction, _ := strings.Cut(text, ".")
		digits, err := strconv.ParseInt(whole+fraction, 10, 64)
		return Decimal{digits, len(fraction)}, err
	},
)

// The three come from three packages, and make one list.
var usual = []json.Conversion{millis, nullString, decimalText}

var epoch, noon = time.UnixMilli(0).UTC(), time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// A box is encoded as its content, and has the same layout.
type box[C any] struct{ held C }

func unbox[C any]() json.Conversion {
	return json.Convert(func(b box[C]) (C, error) { return b.held, nil }, func(c C) (box[C], error) { return box[C]{c}, nil })
}

// A level is a byte that is encoded as its name. Converting 13 fails.
type level uint8

var errBadLevel = errors.New("unlucky")

var levelName = json.Convert(
	func(l level) (string, error) {
		if l == 13 {
			return "", errBadLevel
		}
		return strings.Repeat("+", int(l)), nil
	},
	func(name string) (level, error) {
		if len(name) == 13 {
			return 0, errBadLevel
		}
		return level(len(name)), nil
	},
)

type holder[T any] struct {
	V T `json:"v" protobuf:"1"`
}

type codec interface {
	Marshal(v any) ([]byte, error)
	Append(dst []byte, v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

type format struct {
	name string
	open func(json.Ownership, []json.Conversion) (codec, error)
}

var formats = []format{
	{"json", func(o json.Ownership, list []json.Conversion) (codec, error) {
		return json.New(json.Config{Ownership: o, Conversions: list})
	}},
	{"msgpack", func(o json.Ownership, list []json.Conversion) (codec, error) {
		return msgpack.New(msgpack.Config{Ownership: o, Conversions: list, Deterministic: true})
	}},
	{"proto", func(o json.Ownership, list []json.Conversion) (codec, error) {
		return proto.New(proto.Config{Ownership: o, Conversions: list, Deterministic: true})
	}},
}

func (f format) with(list ...json.Conversion) codec { return must(f.open(json.Shared, list)) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func inEachFormat(t *testing.T, test func(*testing.T, format)) {
	for _, f := range formats {
		t.Run(f.name, func(t *testing.T) { test(t, f) })
	}
}

// streams returns the Encode and Decode of a codec over one buffer, which is read in small parts.
func streams(c codec) (encode, decode func(any) error) {
	var b trickle
	switch c := c.(type) {
	case *json.Codec:
		return c.NewEncoder(&b).Encode, c.NewDecoder(&b).Decode
	case *msgpack.Codec:
		return c.NewEncoder(&b).Encode, c.NewDecoder(&b).Decode
	case *proto.Codec:
		return c.NewEncoder(&b).Encode, c.NewDecoder(&b).Decode
	}
	panic(fmt.Sprintf("%T is no codec", c))
}

type trickle struct{ bytes.Buffer }

func (b *trickle) Read(p []byte) (int, error) { return b.Buffer.Read(p[:min(len(p), 7)]) }
