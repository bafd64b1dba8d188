//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"
	"time"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/json/v2"
)

func Example() {
	type Order struct {
		ID    string   `json:"id"`
		Items []string `json:"items"`
	}
	var order Order
	if err := json.Unmarshal([]byte(`{"id": "A-17"}`), &order); err != nil {
		log.Fatal(err)
	}
	data, err := json.Marshal(&order)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(data))

	err = json.Unmarshal([]byte(`{"id": "A-17", "id": "B-4"}`), new(Order))
	fmt.Println(errors.Is(err, jsontext.ErrDuplicateName))
	// Output:
	// {"id":"A-17","items":[]}
	// true
}

func ExampleAppend() {
	line, err := json.Append([]byte("data: "), map[string]int{"done": 3, "all": 4}, json.Deterministic(true))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(line))
	// Output: data: {"all":4,"done":3}
}

func ExampleNew() {
	codec, err := json.New(json.Config{MaxSize: 1 << 20, MaxDepth: 2, Options: json.RejectUnknownMembers(true)})
	if err != nil {
		log.Fatal(err)
	}
	var v struct{ Tags any }
	fmt.Println(codec.UnmarshalRead(strings.NewReader(`{"Tags": [[1]]}`), &v))
	fmt.Println(errors.Is(codec.Unmarshal([]byte(`{"Tag": 1}`), &v), json.ErrUnknownName))
	// Output:
	// json: input exceeds Config.MaxDepth of 2
	// true
}

func ExampleUnmarshalIn() {
	type Event struct {
		Tags []string `json:"tags"`
	}
	var a arena.Arena
	for _, record := range []string{`{"tags": ["a", "b"]}`, `{"tags": ["c"]}`} {
		event := arena.New[Event](&a)
		if err := json.UnmarshalIn(&a, []byte(record), event); err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Tags)
		a.Reset() // event is no longer valid
	}
	// Output:
	// [a b]
	// [c]
}

func ExampleUnmarshalDecode() {
	in := jsontext.NewDecoder(strings.NewReader(`{"text": "started"} {"text": "disk is full"}`))
	for {
		var event struct {
			Text string `json:"text"`
		}
		if err := json.UnmarshalDecode(in, &event); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Text)
	}
	// Output:
	// started
	// disk is full
}

func ExampleWithUnmarshalers() {
	durations := json.WithUnmarshalers(json.UnmarshalFunc(func(data []byte, d *time.Duration) error {
		var text string
		err := json.Unmarshal(data, &text)
		if err == nil {
			*d, err = time.ParseDuration(text)
		}
		return err
	}))
	var settings struct {
		Timeout time.Duration `json:"timeout"`
	}
	if err := json.Unmarshal([]byte(`{"timeout": "1m30s"}`), &settings, durations); err != nil {
		log.Fatal(err)
	}
	fmt.Println(settings.Timeout.Seconds())
	// Output: 90
}
