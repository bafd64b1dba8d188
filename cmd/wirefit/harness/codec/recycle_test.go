package codec

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"
)

type node struct {
	Name     string         `json:"name"`
	Note     string         `json:"note,omitempty"`
	At       time.Time      `json:"at,omitzero"`
	Optional []int          `json:"optional,omitzero"`
	Labels   map[string]int `json:"labels,omitempty"`
	Next     *node          `json:"next,omitempty"`
	Children []node         `json:"children,omitempty"`
	Shared   []*node        `json:"shared,omitempty"`
}

func TestResetValuesHoldNothingOfEarlierMessages(t *testing.T) {
	const full = `{"name":"a","note":"b","at":"2026-01-02T00:00:00Z","optional":[1],"labels":{"x":1},"next":{"name":"c"},` +
		`"children":[{"name":"d","note":"e"},{"name":"f","note":"g"}],"shared":[{"name":"h","note":"i"}]}`
	messages := []string{full, `{"name":"j"}`, `{"name":"","labels":{"y":2},"children":[{"name":""},{"name":""}],"shared":[{"name":""}]}`, full}
	for _, all := range []bool{true, false} {
		r := resetting(reflect.TypeFor[node](), all)
		for _, message := range messages {
			v := r.New()
			err := json.Unmarshal([]byte(message), v)
			if got, _ := json.Marshal(v); err != nil || string(got) != message {
				t.Errorf("all: %t: got %s, %v, want %s", all, got, err, message)
			}
		}
		n := r.New().(*node)
		if cap(n.Children) < 2 || n.Labels == nil || n.Shared[:1][0] == nil || (n.Name == "") != all {
			t.Errorf("all: %t: the reset value is %+v", all, n)
		}
	}
}
