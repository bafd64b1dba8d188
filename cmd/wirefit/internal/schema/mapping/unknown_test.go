package mapping

import (
	"encoding/hex"
	"strings"
	"testing"
)

func TestDroppedFields(t *testing.T) {
	for _, test := range []struct{ record, kept, want string }{
		{"0801", "08011200", ""},                                         // the type writes its zeros
		{"08001200", "", ""},                                             // and the reverse
		{"0a0208010a020802", "0a0208020a020801", ""},                     // a map in another order
		{"7801", "0a001200", "$: the type has no field 15"},              // though more is written
		{"0a0408011001", "0a0408011800", "$.1: the type has no field 2"}, // within a message
	} {
		record, _ := hex.DecodeString(test.record)
		kept, _ := hex.DecodeString(test.kept)
		var got []string
		for _, lost := range droppedFields(record, kept, "$", 0) {
			got = append(got, lost.Error())
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s kept as %s: got %q, want %q", test.record, test.kept, got, test.want)
		}
	}
}
