package proto_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wirefit/wirefit/proto"
)

func ExampleConvert() {
	millis := proto.Convert(
		func(t time.Time) (int64, error) { return t.UnixMilli(), nil },
		func(ms int64) (time.Time, error) { return time.UnixMilli(ms).UTC(), nil },
	)
	codec, err := proto.New(proto.Config{Conversions: []proto.Conversion{millis}})
	if err != nil {
		log.Fatal(err)
	}
	type Order struct {
		Created time.Time  `protobuf:"1"`
		Paid    *time.Time `protobuf:"2"`
	}
	var order Order
	if err := codec.Unmarshal(nil, &order); err != nil { // an absent int64 is zero
		log.Fatal(err)
	}
	fmt.Println(order.Created, order.Paid)
	text, err := codec.Schema(Order{}, "")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// 1970-01-01 00:00:00 +0000 UTC <nil>
	// syntax = "proto3";
	//
	// message Order {
	//   int64 created = 1;
	//   optional int64 paid = 2;
	// }
}
