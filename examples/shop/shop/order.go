// Package shop has the orders of a web shop.
package shop

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// An Order is one purchase.
type Order struct {
	ID        uuid.UUID       `json:"id"`
	Status    Status          `json:"status"`
	Total     decimal.Decimal `json:"total"`
	Items     []Item          `json:"items"`
	ShipTo    Address         `json:"ship_to"`
	CreatedAt time.Time       `json:"created_at"`
}

// An Item is one line of an order.
type Item struct {
	SKU      string          `json:"sku"`
	Name     string          `json:"name"`
	Quantity int64           `json:"quantity"`
	Price    decimal.Decimal `json:"price"`
}

// An Address is where an order goes.
type Address struct {
	Name     string `json:"name"`
	Street   string `json:"street"`
	City     string `json:"city"`
	Postcode string `json:"postcode"`
}

// A Status is how far an order has come. In JSON it is a word.
type Status int32

// The statuses.
const (
	Pending Status = iota
	Paid
	Shipped
)

var statusWords = []string{"pending", "paid", "shipped"}

// MarshalText returns the status's word.
func (s Status) MarshalText() ([]byte, error) {
	if s < 0 || int(s) >= len(statusWords) {
		return nil, fmt.Errorf("unknown status %d", s)
	}
	return []byte(statusWords[s]), nil
}

// UnmarshalText takes a status's word.
func (s *Status) UnmarshalText(word []byte) error {
	i := slices.Index(statusWords, string(word))
	if i < 0 {
		return fmt.Errorf("unknown status %q", word)
	}
	*s = Status(i)
	return nil
}
