package json_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/wirefit/wirefit/json"
)

func ExampleGet() {
	data := []byte(`{"id": "A-17", "items": [{"name": "tea", "price": 12.5}]}`)
	price, err := json.Get(data, "items", 0, "price")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(price))

	if _, err := json.Get(data, "items", 1, "price"); errors.Is(err, json.ErrNotFound) {
		fmt.Println(err)
	}
	// Output:
	// 12.5
	// json: value not found: path[1]: no index 1 in an array
}
