// Package kinds has a field of each kind that services use. Package protoc has Google's
// compiler decode it by the schema that the command prints.
package kinds

import (
	"database/sql"
	"encoding/json"
	"errors"
	"math/big"
	"net/netip"
	"slices"
	"time"

	gogo "github.com/gogo/protobuf/types"
	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// A Status is text in JSON, and as wide as an int.
type Status int

// The statuses.
const (
	StatusNew Status = iota
	StatusPaid
)

var statusNames = []string{"new", "paid"}

// MarshalText returns the name.
func (s Status) MarshalText() ([]byte, error) { return []byte(statusNames[s]), nil }

// UnmarshalText takes a name.
func (s *Status) UnmarshalText(text []byte) error {
	if *s = Status(slices.Index(statusNames, string(text))); *s < 0 {
		return errors.New("no such status")
	}
	return nil
}

// A Level has no constant for zero.
type Level int8

// The levels.
const (
	Low  Level = -1
	High Level = 5
)

// Cents has constants, but is no enum.
type Cents int64

// The units.
const (
	Cent   Cents = 1
	Dollar Cents = 100
)

// A Row is embedded.
type Row struct {
	ID      uuid.UUID `json:"id"`
	Created time.Time `json:"created"`
}

// A Page is generic.
type Page[T any] struct {
	Items []T      `json:"items"`
	Next  *Page[T] `json:"next,omitempty"`
}

// A Tree holds itself.
type Tree map[string]Tree

// Tagged has its numbers, and options.
type Tagged struct {
	Delta   int32    `json:"delta" protobuf:"7,zigzag"`
	Hash    uint64   `json:"hash" protobuf:"2,fixed"`
	Card    *string  `json:"card,omitempty" protobuf:"3,oneof=payment"`
	Voucher *int64   `json:"voucher,omitempty" protobuf:"4,oneof=payment"`
	Loose   []int32  `json:"loose" protobuf:"varint,5,rep"`
	Gaps    []*point `json:"gaps" protobuf:"6,nullable"`
}

type point struct {
	X float32 `json:"x"`
}

// All has no numbers.
type All struct {
	Row
	Status    Status                        `json:"status"`
	History   []Status                      `json:"history"`
	Level     Level                         `json:"level"`
	Cents     Cents                         `json:"cents"`
	Total     decimal.Decimal               `json:"total"`
	Discount  decimal.NullDecimal           `json:"discount"`
	Parent    uuid.NullUUID                 `json:"parent"`
	Shares    map[uuid.UUID]decimal.Decimal `json:"shares"`
	Coupon    sql.NullString                `json:"coupon"`
	Host      netip.Addr                    `json:"host"`
	Huge      *big.Int                      `json:"huge"`
	Wait      time.Duration                 `json:"wait"`
	Count     *uint16                       `json:"count"`
	Blob      []byte                        `json:"blob"`
	Raw       json.RawMessage               `json:"raw"`
	Number    json.Number                   `json:"number"`
	Meta      map[string]any                `json:"meta"`
	Grid      [][]float64                   `json:"grid"`
	Maybe     []*string                     `json:"maybe"`
	Tree      Tree                          `json:"tree"`
	Page      Page[point]                   `json:"page"`
	Unnamed   struct{ On bool }             `json:"unnamed"`
	Tagged    Tagged                        `json:"tagged"`
	Generated *wrapperspb.StringValue       `json:"generated"`
	Gogo      *gogo.Mixin                   `json:"gogo"`
	Hidden    string                        `json:"-"`
}
