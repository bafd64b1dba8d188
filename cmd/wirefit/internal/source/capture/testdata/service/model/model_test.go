package model

import (
	"encoding/json"
	"path"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

func TestModel(t *testing.T) {
	_, here, _, _ := runtime.Caller(0)
	if data, place, err := Encode(new(Counter)); string(data) != "1" || place != path.Dir(here)+"/model.go:35" || strings.Contains(place, "wirefit-capture") || err != nil {
		t.Error(string(data), place, err)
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
