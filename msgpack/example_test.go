package msgpack_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net/netip"

	"github.com/wirefit/wirefit/msgpack"
)

func Example() {
	type Reading struct {
		Room    string `json:"room"`
		Degrees int    `json:"deg"`
	}
	data, err := msgpack.Marshal(Reading{"lab", 21})
	if err != nil {
		log.Fatal(err)
	}
	var reading Reading
	if err := msgpack.Unmarshal(data, &reading); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n%+v\n", data, reading)
	// Output:
	// "\x82\xa4room\xa3lab\xa3deg\x15"
	// {Room:lab Degrees:21}
}

func ExampleDecoder() {
	var stream bytes.Buffer
	enc := msgpack.NewEncoder(&stream)
	for _, v := range []any{"tea", 3, []bool{true}} {
		if err := enc.Encode(v); err != nil {
			log.Fatal(err)
		}
	}
	for dec := msgpack.NewDecoder(&stream); ; {
		var v any
		if err := dec.Decode(&v); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%T %v\n", v, v)
	}
	// Output:
	// string tea
	// int64 3
	// []interface {} [true]
}

func ExampleConfig_extensions() {
	codec, err := msgpack.New(msgpack.Config{Extensions: map[int8]any{7: netip.Addr{}}})
	if err != nil {
		log.Fatal(err)
	}
	data, err := codec.Marshal(netip.MustParseAddr("192.0.2.1"))
	if err != nil {
		log.Fatal(err)
	}
	var v any
	if err := codec.Unmarshal(data, &v); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n%T %v\n", data, v, v)
	// Output:
	// d6 07 c0 00 02 01
	// netip.Addr 192.0.2.1
}

func ExampleUnmarshalTypeError() {
	var target struct{ Ages []uint8 }
	err := msgpack.Unmarshal([]byte("\x81\xa4Ages\x92\x07\xcd\x01\x2c"), &target)
	if e, ok := errors.AsType[*msgpack.UnmarshalTypeError](err); ok {
		fmt.Println(e.Path, "at offset", e.Offset, "does not fit", e.Type)
	}
	// Output: Ages[1] at offset 8 does not fit uint8
}

func ExampleAppend() {
	var buf []byte
	for _, v := range []any{[]int{1, 2, 300}, "tea"} {
		var err error
		if buf, err = msgpack.Append(buf[:0], v); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("% x\n", buf)
	}
	// Output:
	// 93 01 02 cd 01 2c
	// a3 74 65 61
}

func ExampleNew() {
	codec, err := msgpack.New(msgpack.Config{MaxSize: 1 << 20, MaxDepth: 2})
	if err != nil {
		log.Fatal(err)
	}
	var v any
	fmt.Println(codec.Unmarshal([]byte("\x91\x91\x91\x01"), &v)) // [[[1]]]
	// Output: msgpack: input exceeds Config.MaxDepth of 2 at offset 2
}

// An array is smaller than a map, but then fields may only be added at the end.
func ExampleConfig_structAsArray() {
	type Point struct{ X, Y int }
	codec, err := msgpack.New(msgpack.Config{StructAsArray: true})
	if err != nil {
		log.Fatal(err)
	}
	data, err := codec.Marshal(Point{3, 4})
	if err != nil {
		log.Fatal(err)
	}
	var point Point
	if err := msgpack.Unmarshal(data, &point); err != nil { // any codec reads both forms
		log.Fatal(err)
	}
	fmt.Printf("% x\n%+v\n", data, point)
	// Output:
	// 92 03 04
	// {X:3 Y:4}
}

// A RawMessage waits until another field has told its type.
func ExampleRawMessage() {
	data, err := msgpack.Marshal(map[string]any{"kind": "sizes", "body": []int{38, 40}})
	if err != nil {
		log.Fatal(err)
	}
	var envelope struct {
		Kind string             `msgpack:"kind"`
		Body msgpack.RawMessage `msgpack:"body"`
	}
	if err := msgpack.Unmarshal(data, &envelope); err != nil {
		log.Fatal(err)
	}
	if envelope.Kind == "sizes" {
		var sizes []int
		err := msgpack.Unmarshal(envelope.Body, &sizes)
		fmt.Println(sizes, err)
	}
	// Output: [38 40] <nil>
}
