package stored_test

import (
	"database/sql"
	"encoding/hex"
	std "encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wirefit/wirefit/json"
)

var (
	noon    = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	instant = noon.Add(123456789)
	ancient = time.Date(1066, 10, 14, 9, 0, 0, 1, time.UTC)
)

type scalars struct {
	Bool    bool    `json:"bool" protobuf:"1"`
	Int     int     `json:"int" protobuf:"2"`
	Int8    int8    `json:"int8" protobuf:"3"`
	Int16   int16   `json:"int16" protobuf:"4"`
	Int32   int32   `json:"int32" protobuf:"5"`
	Int64   int64   `json:"int64" protobuf:"6"`
	Uint    uint    `json:"uint" protobuf:"7"`
	Uint8   uint8   `json:"uint8" protobuf:"8"`
	Uint16  uint16  `json:"uint16" protobuf:"9"`
	Uint32  uint32  `json:"uint32" protobuf:"10"`
	Uint64  uint64  `json:"uint64" protobuf:"11"`
	Uintptr uintptr `json:"uintptr" protobuf:"12"`
	Float32 float32 `json:"float32" protobuf:"13"`
	Float64 float64 `json:"float64" protobuf:"14"`
	String  string  `json:"string" protobuf:"15"`
	Bytes   []byte  `json:"bytes" protobuf:"16"`
	Array   [3]byte `json:"array" protobuf:"536870911"`
}

var (
	highest = scalars{
		true, math.MaxInt32, math.MaxInt8, math.MaxInt16, math.MaxInt32, math.MaxInt64,
		math.MaxUint32, math.MaxUint8, math.MaxUint16, math.MaxUint32, math.MaxUint64, 7,
		1.5, math.Inf(1), strings.Repeat("李雷", 6), []byte{0, 255}, [3]byte{1, 2, 3},
	}
	lowest = scalars{
		Int: -1, Int8: math.MinInt8, Int16: math.MinInt16, Int32: math.MinInt32, Int64: math.MinInt64,
		Float32: -0.25, Float64: math.Copysign(0, -1), String: "a",
	}
)

type item struct {
	Name  string `json:"name" protobuf:"1"`
	Count int32  `json:"count" protobuf:"2"`
}

type containers struct {
	Ints     []int64                   `protobuf:"1"`
	Floats   []float64                 `protobuf:"2"`
	Bools    []bool                    `protobuf:"3"`
	Texts    []string                  `protobuf:"4"`
	Blobs    [][]byte                  `protobuf:"5"`
	Items    []item                    `protobuf:"6"`
	Pointers []*item                   `protobuf:"7"`
	ByName   map[string]item           `protobuf:"8"`
	ByNumber map[int32]string          `protobuf:"9"`
	ByFlag   map[bool]uint64           `protobuf:"10"`
	Nested   [][]int64                 `protobuf:"11"`
	Lists    map[string][]string       `protobuf:"12"`
	Maps     map[string]map[string]int `protobuf:"13"`
	Gaps     []*int64                  `protobuf:"14"`
	List     *[]string                 `protobuf:"15"`
	Twice    **string                  `protobuf:"16"`
	Value    item                      `protobuf:"17"`
	Pointer  *item                     `protobuf:"18"`
	Zero     *int32                    `protobuf:"19"`
	Nil      *string                   `protobuf:"20"`
}

var filled = containers{
	[]int64{1, -1, 300}, []float64{0.5, 0}, []bool{true, false}, []string{"a", ""}, [][]byte{{1}, {}},
	[]item{{"tea", 2}, {}}, []*item{{"milk", 1}},
	map[string]item{"b": {"x", 1}, "a": {}}, map[int32]string{2: "two", -1: ""}, map[bool]uint64{true: 1, false: 0},
	[][]int64{{1, 2}, {}, nil}, map[string][]string{"k": {"v"}, "nil": nil}, map[string]map[string]int{"m": {"n": 1}, "o": {}},
	[]*int64{new(int64(0)), nil}, &[]string{}, new(new("deep")), item{"v", 3}, &item{}, new(int32(0)), nil,
}

type standard struct {
	Seconds  time.Time         `protobuf:"1"`
	Nanos    time.Time         `protobuf:"2"`
	Ancient  time.Time         `protobuf:"3"`
	Zero     time.Time         `protobuf:"4"`
	Epoch    *time.Time        `protobuf:"5"`
	Duration time.Duration     `protobuf:"6"`
	Number   std.Number        `protobuf:"7"`
	Raw      std.RawMessage    `protobuf:"8"`
	Text     sql.NullString    `protobuf:"9"`
	Null     sql.NullInt64     `protobuf:"10"`
	When     sql.NullTime      `protobuf:"11"`
	Generic  sql.Null[float64] `protobuf:"12"`
	Nulls    []sql.NullBool    `protobuf:"13"`
}

var standards = standard{
	noon, instant, ancient, time.Time{}, new(time.Unix(0, 0).UTC()), -1500 * time.Millisecond, "12.50", std.RawMessage(`{"a":1}`),
	sql.NullString{Valid: true}, sql.NullInt64{}, sql.NullTime{Time: noon, Valid: true}, sql.Null[float64]{V: 2.5, Valid: true},
	[]sql.NullBool{{Bool: true, Valid: true}, {}},
}

type open struct {
	Values []any `protobuf:"1"`
}

var opens = open{[]any{
	nil, true, "text", 2.5, int64(-3), uint64(math.MaxUint64), []byte{1},
	[]any{int64(1), "a"}, map[string]any{"b": nil, "a": map[string]any{}},
}}

// A status is an enum with text methods.
type status int32

var statuses = []string{"unknown", "paid", "shipped"}

func (s status) MarshalText() ([]byte, error) { return []byte(statuses[s]), nil }

func (s *status) UnmarshalText(text []byte) error {
	*s = status(slices.Index(statuses, string(text)))
	return nil
}

// An id has the methods of a UUID.
type id [4]byte

func (x id) MarshalText() ([]byte, error)   { return hex.AppendEncode(nil, x[:]), nil }
func (x id) MarshalBinary() ([]byte, error) { return x[:], nil }

func (x *id) UnmarshalText(text []byte) error {
	_, err := hex.Decode(x[:], text)
	return err
}

func (x *id) UnmarshalBinary(data []byte) error {
	if len(data) != len(x) {
		return errors.New("an id has four bytes")
	}
	*x = id(data)
	return nil
}

// A nullID writes no bytes when it is null, and cannot read that.
type nullID struct {
	ID    id
	Valid bool
}

func (n nullID) MarshalBinary() ([]byte, error) {
	if !n.Valid {
		return nil, nil
	}
	return n.ID[:], nil
}

func (n *nullID) UnmarshalBinary(data []byte) error {
	n.Valid = true
	return n.ID.UnmarshalBinary(data)
}

// A token is masked in JSON alone.
type token string

func (token) MarshalJSON() ([]byte, error) { return []byte(`"***"`), nil }

type withMethods struct {
	Status status         `protobuf:"1"`
	ID     id             `protobuf:"2"`
	Token  token          `protobuf:"3"`
	Counts map[status]int `protobuf:"4"`
}

var methods = withMethods{2, id{1, 2, 3, 4}, "hunter2", map[status]int{1: 5}}

// A session has a JSON method, and unexported fields that hold nothing to store.
type session struct {
	mu    sync.Mutex //nolint:unused // what matters is that it is there
	cache []byte     //nolint:unused // likewise
	Token string     `protobuf:"1"`
}

func (*session) MarshalJSON() ([]byte, error) { return []byte("{}"), nil }

// Of money, the first release stored only the currency.
type money struct {
	cents    int64
	Currency string `protobuf:"1"`
}

func (m money) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `"%d %s"`, m.cents, m.Currency), nil
}

// Of a link, it stored only the URL.
type link struct {
	url.URL
	Title string
}

type Base struct {
	ID   int64  `json:"id" protobuf:"1"`
	Role string `json:"role" protobuf:"2"`
}

type Extra struct {
	Note string `json:"note" protobuf:"1"`
}

type embedding struct {
	Base
	*Extra `protobuf:"3"`
	Name   string `json:"name" protobuf:"4"`
	Hidden string `json:"-"`
	Stored string `json:"-" msgpack:"stored" protobuf:"5"`
}

var (
	embedded     = embedding{Base{7, "admin"}, &Extra{"hello"}, "ann", "hidden", "kept"}
	embeddedBack = embedding{Base{7, "admin"}, &Extra{"hello"}, "ann", "", "kept"}
)

type converted struct {
	At     time.Time         `protobuf:"1"`
	Times  []time.Time       `protobuf:"2"`
	Text   sql.NullString    `protobuf:"3"`
	ByTime map[time.Time]int `protobuf:"4"`
	Later  *time.Time        `protobuf:"5"`
}

var (
	converts    = converted{noon, []time.Time{noon}, sql.NullString{String: "paid", Valid: true}, map[time.Time]int{noon: 1}, &noon}
	conversions = []json.Conversion{
		json.Convert(
			func(t time.Time) (int64, error) { return t.UnixMilli(), nil },
			func(ms int64) (time.Time, error) { return time.UnixMilli(ms).UTC(), nil }),
		json.Convert(
			func(s sql.NullString) (*string, error) { return &s.String, nil },
			func(s *string) (sql.NullString, error) { return sql.NullString{String: *s, Valid: true}, nil }),
	}
)
