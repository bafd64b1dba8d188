//go:build !never
// +build !never

package model

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
)

type Order struct {
	ID   int    `json:"id"`
	Note string `json:"note,omitempty"`
}

type Reply struct {
	Data interface{} `json:"data"`
}

// Counter is encoded as the number of times that it has been.
type Counter struct{ N int }

func (c *Counter) MarshalJSON() ([]byte, error) {
	c.N++
	return []byte{'0' + byte(c.N)}, nil
}

var marshal = json.Marshal

// Encode also returns its own file and line.
func Encode(v interface{}) (data []byte, place string, err error) {
	data, err = marshal(v)
	_, file, line, _ := runtime.Caller(0)
	return data, fmt.Sprint(file, ":", line), err
}

// ReadArray reads an array one element at a time.
func ReadArray(r io.Reader) (orders []Order, err error) {
	d := json.NewDecoder(r)
	for _, err = d.Token(); err == nil && d.More(); {
		var o Order
		err = d.Decode(&o)
		orders = append(orders, o)
	}
	return orders, err
}
