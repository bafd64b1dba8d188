package json_test

import (
	"fmt"
	"log"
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
