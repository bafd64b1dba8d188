package main

import (
	"errors"
	"slices"
	"time"
	"unicode/utf8"
)

// An Order is one struct for every format and both protocols. MessagePack takes
// its names from the json tags.
type Order struct {
	ID        string    `json:"id" protobuf:"1"`
	Customer  string    `json:"customer" protobuf:"2"`
	Items     []Item    `json:"items" protobuf:"3"`
	CreatedAt time.Time `json:"created_at" protobuf:"4"`
}

// An Item is one line of an order.
type Item struct {
	Name     string `json:"name" protobuf:"1"`
	Quantity int32  `json:"quantity" protobuf:"2"`
	Cents    int64  `json:"cents" protobuf:"3"`
}

// A GetOrderRequest is the argument of GetOrder over gRPC.
type GetOrderRequest struct {
	ID string `json:"id" protobuf:"1"`
}

func (o *Order) validate() error {
	if !isName(o.Customer) {
		return errors.New("an order needs a customer's name in UTF-8")
	}
	bad := func(item Item) bool { return !isName(item.Name) || item.Quantity < 1 || item.Cents < 0 }
	if len(o.Items) == 0 || slices.ContainsFunc(o.Items, bad) {
		return errors.New("an order needs items, each with a name in UTF-8, a quantity and no negative price")
	}
	return nil
}

// isName checks UTF-8 because MessagePack does not, and Protobuf could then not
// write the order out.
func isName(text string) bool { return text != "" && utf8.ValidString(text) }
