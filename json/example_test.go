package json_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/wirefit/wirefit/json"
)

func Example() {
	type Order struct {
		ID    string   `json:"id"`
		Items []string `json:"items,omitempty"`
	}
	var order Order
	if err := json.Unmarshal([]byte(`{"id": "A-17", "items": ["tea"]}`), &order); err != nil {
		log.Fatal(err)
	}
	order.Items = append(order.Items, "milk")
	data, err := json.Marshal(&order)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(data))
	// Output: {"id":"A-17","items":["tea","milk"]}
}

func ExampleAppend() {
	line, err := json.Append([]byte("data: "), map[string]int{"done": 3, "all": 4})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(line))
	// Output: data: {"all":4,"done":3}
}

func ExampleNew() {
	codec, err := json.New(json.Config{MaxSize: 1 << 20, MaxDepth: 2})
	if err != nil {
		log.Fatal(err)
	}
	var v any
	fmt.Println(codec.NewDecoder(strings.NewReader(`[[[1]]]`)).Decode(&v))
	// Output: json: input exceeds Config.MaxDepth of 2
}

func ExampleDecoder() {
	type Event struct {
		Level string `json:"level"`
		Text  string `json:"text"`
	}
	dec := json.NewDecoder(strings.NewReader(`
		{"level": "info", "text": "started"}
		{"level": "error", "text": "disk is full"}
	`))
	enc := json.NewEncoder(os.Stdout)
	for {
		var event Event
		if err := dec.Decode(&event); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		if event.Level != "error" {
			continue
		}
		if err := enc.Encode(&event); err != nil {
			log.Fatal(err)
		}
	}
	// Output: {"level":"error","text":"disk is full"}
}

// Token opens an array of any length, and Decode then holds one element at a time.
func ExampleDecoder_Token() {
	dec := json.NewDecoder(strings.NewReader(`[{"cents": 450}, {"cents": 900}]`))
	if token, err := dec.Token(); err != nil || token != json.Delim('[') {
		log.Fatal("want an array, got ", token, err)
	}
	total := 0
	for dec.More() {
		var item struct{ Cents int }
		if err := dec.Decode(&item); err != nil {
			log.Fatal(err)
		}
		total += item.Cents
	}
	if _, err := dec.Token(); err != nil { // the array may have been cut off
		log.Fatal(err)
	}
	fmt.Println(total)
	// Output: 1350
}

// A cache keeps one small part of each message, so that part must hold no other.
func ExampleConfig_ownership() {
	codec, err := json.New(json.Config{Ownership: json.Separate})
	if err != nil {
		log.Fatal(err)
	}
	var order struct{ ID, Note string }
	if err := codec.Unmarshal([]byte(`{"id": "A-17", "note": "leave it at the door"}`), &order); err != nil {
		log.Fatal(err)
	}
	seen := map[string]bool{order.ID: true} // the note can be collected
	fmt.Println(seen)
	// Output: map[A-17:true]
}

func ExampleLimitError() {
	codec, err := json.New(json.Config{MaxSize: 16})
	if err != nil {
		log.Fatal(err)
	}
	var text string
	err = codec.Unmarshal([]byte(`"more than sixteen bytes"`), &text)
	if e, ok := errors.AsType[*json.LimitError](err); ok {
		fmt.Println(e.Limit, "is", e.Max)
	}
	// Output: MaxSize is 16
}
