package protojson_test

import (
	"errors"
	"fmt"
	"log"

	"google.golang.org/protobuf/types/known/apipb"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/protojson"
)

func Example() {
	var method apipb.Method
	if err := protojson.Unmarshal([]byte(`{"name": "Watch", "response_streaming": true}`), &method); err != nil {
		log.Fatal(err)
	}
	text, err := protojson.Marshal(&method)
	fmt.Println(string(text), err)
	// Output: {"name":"Watch","responseStreaming":true} <nil>
}

func ExampleUnmarshalIn() {
	var a arena.Arena
	for _, record := range []string{`{"name":"Get"}`, `{"name":"List"}`} {
		method := arena.New[apipb.Method](&a)
		if err := protojson.UnmarshalIn(&a, []byte(record), method); err != nil {
			log.Fatal(err)
		}
		fmt.Println(method.GetName())
		a.Reset()
	}
	// Output:
	// Get
	// List
}

func ExampleNew() {
	codec, err := protojson.New(protojson.Config{MaxSize: 1 << 20, MaxMemory: 16 << 20, MaxDepth: 1, DiscardUnknown: true})
	if err != nil {
		log.Fatal(err)
	}
	err = codec.Unmarshal([]byte(`{"methods":[{"name":"Get"}]}`), new(apipb.Api))
	if limit, ok := errors.AsType[*protojson.LimitError](err); ok {
		fmt.Println(limit.Limit, limit.Max)
	}
	// Output: MaxDepth 1
}
