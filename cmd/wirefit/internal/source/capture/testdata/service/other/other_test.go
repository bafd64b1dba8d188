package other_test

import (
	. "encoding/json"
	"io"
	"testing"

	"example.com/service/model"
)

func TestOther(t *testing.T) {
	var e interface{ Encode(interface{}) error } = NewEncoder(io.Discard)
	defer e.Encode(&model.Order{ID: 6})
}
