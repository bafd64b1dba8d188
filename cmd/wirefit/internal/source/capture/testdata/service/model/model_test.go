package model

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/iotest"
)

func TestModel(t *testing.T) {
	if data, line, err := Encode(new(Counter)); string(data) != "1" || line != 34 || err != nil {
		t.Error(string(data), line, err)
	}
	if _, _, err := Encode(func() {}); err == nil {
		t.Error("encoded a function")
	}
	_, _, _ = Encode(Reply{Data: []*Order{{ID: 1}, nil}})
	_, _ = ReadArray(strings.NewReader("[{\"id\":2},\r\n {\n\"id\": 3, \"note\": \"<é>\"}]"))
	_, _ = ReadArray(iotest.OneByteReader(strings.NewReader(`[{"id":4} , {"id":5}, {"id":"bad"}]`)))

	type Order struct{ Local bool }
	_ = json.Unmarshal([]byte(`{"Local":true}`), new(Order))
}
