// Package shop has types as users write them.
package shop

import (
	"database/sql"
	"encoding/json"
	"net/netip"
	"time"
)

type Status int32

const (
	StatusPaid Status = iota + 1
	StatusOnHold
)

type Tree map[string]Tree

type Audit struct {
	Created time.Time `json:"created" protobuf:"20"`
}

// Order has its numbers.
type Order struct {
	Audit
	ID      int64           `json:"id,string" protobuf:"1"`
	Lines   []*Line         `json:"lines" protobuf:"2"`
	Status  Status          `json:"status" protobuf:"3"`
	Balance int16           `json:"balance,omitempty" protobuf:"4,zigzag"`
	Wait    time.Duration   `json:"wait" protobuf:"5"`
	Card    *string         `json:"card,omitempty" protobuf:"6,oneof=payment"`
	Voucher *Line           `json:"voucher,omitempty" protobuf:"7,oneof=payment"`
	Tree    Tree            `json:"tree,omitempty" protobuf:"8"`
	Extra   json.RawMessage `json:"extra,omitempty" protobuf:"9"`
	Grid    [][]float32     `json:"grid,omitempty" protobuf:"10"`
	Note    *string         `protobuf:"11"`
	Secret  string          `json:"-"`
}

type Line struct {
	SKU string `json:"sku" protobuf:"1"`
}

// Untagged has none.
type Untagged struct {
	Tags  []string       `json:"tags"`
	Lines []*Line        `json:"lines,omitempty"`
	Host  netip.Addr     `json:"host"`
	Name  sql.NullString `json:"name,omitzero"`
	Sum   *[4]byte       `json:"sum,omitempty"`
}

type Lines []Line
