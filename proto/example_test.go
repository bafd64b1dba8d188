package proto_test

import (
	"fmt"
	"log"

	"github.com/wirefit/wirefit/proto"
)

func Example() {
	type Order struct {
		ID    string   `json:"id" protobuf:"1"`
		Items []string `json:"items" protobuf:"2"`
	}
	data, err := proto.Marshal(&Order{ID: "A", Items: []string{"tea"}})
	if err != nil {
		log.Fatal(err)
	}
	var order Order
	if err := proto.Unmarshal(data, &order); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n%+v\n", data, order)
	// Output:
	// 0a 01 41 12 03 74 65 61
	// {ID:A Items:[tea]}
}

func ExampleSchema() {
	type Order struct {
		UserID int64   `protobuf:"1"`
		Note   *string `protobuf:"2"`
	}
	text, err := proto.Schema(Order{}, "shop")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// syntax = "proto3";
	//
	// package shop;
	//
	// message Order {
	//   int64 user_id = 1;
	//   optional string note = 2;
	// }
}
