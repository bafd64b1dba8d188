package arena_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/json"
)

func Example() {
	type Order struct {
		Customer string
		Items    []string
	}
	records := []string{
		`{"Customer": "Ada", "Items": ["tea", "cups"]}`,
		`{"Customer": "Lin", "Items": ["ink"]}`,
	}

	var a arena.Arena
	items := map[string]int{}
	for _, record := range records {
		order := arena.New[Order](&a)
		if err := json.UnmarshalIn(&a, []byte(record), order); err != nil {
			log.Fatal(err)
		}
		items[strings.Clone(order.Customer)] += len(order.Items) // the key outlives Reset
		a.Reset()
	}
	fmt.Println(items)
	// Output: map[Ada:2 Lin:1]
}
