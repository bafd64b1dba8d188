package main

import "slices"

// An Order is one struct for both formats. Only its protobuf tags are new.
type Order struct {
	ID         string  `json:"id" protobuf:"1"`
	UserID     int64   `json:"user_id" protobuf:"2"`
	Items      []Item  `json:"items" protobuf:"3"`
	TotalPrice float64 `json:"total_price" protobuf:"4"`
	Status     string  `json:"status" protobuf:"5"`
	CreatedAt  int64   `json:"created_at" protobuf:"6"`
	Address    Address `json:"address" protobuf:"7"`
}

// An Item is one line of an order.
type Item struct {
	ProductID string  `json:"product_id" protobuf:"1"`
	Name      string  `json:"name" protobuf:"2"`
	Quantity  int32   `json:"quantity" protobuf:"3"`
	Price     float64 `json:"price" protobuf:"4"`
}

// An Address is where an order goes.
type Address struct {
	Province string `json:"province" protobuf:"1"`
	City     string `json:"city" protobuf:"2"`
	Street   string `json:"street" protobuf:"3"`
	Zipcode  string `json:"zipcode" protobuf:"4"`
}

// equal takes no items for an empty list, since Protobuf does not tell them apart.
func (o *Order) equal(p *Order) bool {
	return o.ID == p.ID && o.UserID == p.UserID && slices.Equal(o.Items, p.Items) && o.TotalPrice == p.TotalPrice &&
		o.Status == p.Status && o.CreatedAt == p.CreatedAt && o.Address == p.Address
}
