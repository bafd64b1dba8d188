package infer

import (
	"fmt"
	"strings"
	"testing"
)

func TestFrequentFieldsGetShortNumbers(t *testing.T) {
	var common string
	for c := 'a'; c < 'a'+shortNumbers; c++ {
		common += fmt.Sprintf(`,"field_%c":1`, c)
	}
	messages := `{"rare":"x","mostly_null":true` + common + "}" + strings.Repeat("\n"+`{"mostly_null":null`+common+"}", 3)
	wantGo(t, infer(t, messages, Options{}),
		`"rare,omitempty" protobuf:"16"`, `"mostly_null" protobuf:"17"`, `"field_a" protobuf:"1"`, `"field_o" protobuf:"15"`)
}

func TestNullAmongMessagesIsNullable(t *testing.T) {
	wantGo(t, infer(t, `{"a":[{"x":1},null],"b":[1,null],"c":[["2020-01-02T03:04:05Z",null]]}`, Options{}),
		`"a" protobuf:"1,nullable"`, `"b" protobuf:"2"`, `"c" protobuf:"3,nullable"`)
}
