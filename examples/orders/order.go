package main

import (
	"errors"
	"slices"
	"time"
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
	if o.Customer == "" {
		return errors.New("an order needs a customer's name")
	}
	bad := func(item Item) bool { return item.Name == "" || item.Quantity < 1 || item.Cents < 0 }
	if len(o.Items) == 0 || slices.ContainsFunc(o.Items, bad) {
		return errors.New("an order needs items, each with a name, a quantity and no negative price")
	}
	return nil
}
