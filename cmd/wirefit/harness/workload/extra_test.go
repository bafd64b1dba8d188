package workload

import (
	"bytes"
	"encoding/json"
	"testing"
)

func TestExtraInput(t *testing.T) {
	all := map[string][]byte{}
	for _, x := range Extras() {
		all[x.Name] = bytes.Join(x.Messages(1), nil)
	}
	count := func(name, text string) int { return bytes.Count(all[name], []byte(text)) }
	if keys, unknown := count("order-unknown", `":`), count("order-unknown", `"previous_`); keys-4*many != 2*unknown {
		t.Errorf("%d of %d keys are unknown, not counting the four within those", unknown, keys)
	}
	within(t, "orders with a status", count("order-absent", `"status"`), many*45/100, many*55/100)
	var first json.RawMessage
	if err := json.NewDecoder(bytes.NewReader(all["order-indented"])).Decode(&first); err != nil || !bytes.Contains(first, []byte("\n      \"")) {
		t.Errorf("%v: %s", err, first)
	}
}
