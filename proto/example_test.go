package proto_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"

	"google.golang.org/protobuf/types/known/apipb"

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

// A message from protoc-gen-go needs no change.
func Example_generated() {
	data, err := proto.Marshal(&apipb.Method{Name: "Get", ResponseStreaming: true})
	if err != nil {
		log.Fatal(err)
	}
	var method apipb.Method
	if err := proto.Unmarshal(data, &method); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n%s %v\n", data, method.GetName(), method.GetResponseStreaming())
	// Output:
	// 0a 03 47 65 74 28 01
	// Get true
}

func Example_oneof() {
	type Contact struct {
		Email *string `protobuf:"1,oneof=way"`
		Desk  *int32  `protobuf:"2,oneof=way"`
	}
	data, err := proto.Marshal(&Contact{Desk: new(int32(0))})
	fmt.Printf("% x %v\n", data, err)
	_, err = proto.Marshal(&Contact{Email: new("desk@example.com"), Desk: new(int32(12))})
	fmt.Println(err)
	// Output:
	// 10 00 <nil>
	// proto: cannot marshal a value in Desk: Email is set too, and both are in the oneof way
}

// A relay that knows only the ID passes the newer fields on.
func Example_unknownFields() {
	var order struct {
		ID   string `protobuf:"1"`
		Rest []byte `protobuf:",unknown"`
	}
	if err := proto.Unmarshal([]byte("\x0a\x01A\x12\x03tea"), &order); err != nil {
		log.Fatal(err)
	}
	order.ID = "B"
	data, err := proto.Marshal(&order)
	fmt.Printf("%q %v\n", data, err)
	// Output: "\n\x01B\x12\x03tea" <nil>
}

func ExampleDecoder() {
	type Item struct {
		Name string `protobuf:"1"`
	}
	var stream bytes.Buffer
	enc := proto.NewEncoder(&stream)
	for _, item := range []Item{{"tea"}, {"milk"}} {
		if err := enc.Encode(&item); err != nil {
			log.Fatal(err)
		}
	}
	for dec := proto.NewDecoder(&stream); ; {
		var item Item
		if err := dec.Decode(&item); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(item.Name)
	}
	// Output:
	// tea
	// milk
}

func ExampleNew() {
	codec, err := proto.New(proto.Config{MaxSize: 1 << 20, Merge: true})
	if err != nil {
		log.Fatal(err)
	}
	type Settings struct {
		Region  string `protobuf:"1"`
		Retries int32  `protobuf:"2"`
	}
	settings := Settings{Region: "north", Retries: 3}
	if err := codec.Unmarshal([]byte("\x10\x05"), &settings); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", settings)
	// Output: {Region:north Retries:5}
}

func ExampleSyntaxError() {
	var order struct {
		Items []string `protobuf:"2"`
	}
	err := proto.Unmarshal([]byte("\x12\x03tea\x12\x01\xff"), &order)
	if e, ok := errors.AsType[*proto.SyntaxError](err); ok {
		fmt.Println(e.Path, "at offset", e.Offset, errors.Is(err, proto.ErrInvalidUTF8))
	}
	// Output: Items[1] at offset 7 true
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
