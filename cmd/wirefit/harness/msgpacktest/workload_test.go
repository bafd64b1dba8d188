package msgpacktest

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
)

func TestPackedWorkloadsMatchTheirJSON(t *testing.T) {
	for _, x := range workload.Extras() {
		if x.Packed == nil {
			continue
		}
		packed := x.Packed(1)
		for i, message := range x.Messages(1) {
			var unpacked, got, want any
			if err := msgpack.Unmarshal(packed[i], &unpacked); err != nil {
				t.Fatalf("%s: %v", x.Name, err)
			}
			text, err := json.Marshal(unpacked)
			if err = errors.Join(err, json.Unmarshal(text, &got), json.Unmarshal(message, &want)); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %v, want %v; error: %v", x.Name, got, want, err)
			}
		}
	}
}
