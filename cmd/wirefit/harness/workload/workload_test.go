package workload

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

func TestRows(t *testing.T) {
	seen := map[string]bool{}
	for _, w := range All() {
		if seen[w.Name] {
			t.Errorf("two rows are named %s", w.Name)
		}
		seen[w.Name] = true
		if (w.Document == "") == (w.Messages == nil) {
			t.Errorf("%s must have either a document or messages", w.Name)
		}
		if (w.Mode != "") != (w.Name == "order-stream") {
			t.Errorf("%s has the mode %q", w.Name, w.Mode)
		}
		if a, b := w.New(), w.New(); a == b {
			t.Errorf("%s: New returns the same pointer twice", w.Name)
		}
	}
}

func TestMessagesAreSeededDistinctAndExact(t *testing.T) {
	for _, w := range All() {
		if w.Messages == nil {
			continue
		}
		t.Run(w.Name, func(t *testing.T) {
			messages := w.Messages(1)
			if !reflect.DeepEqual(messages, w.Messages(1)) {
				t.Error("one seed gives different messages")
			}
			if bytes.Equal(messages[0], w.Messages(2)[0]) {
				t.Error("two seeds give the same message")
			}
			seen, total := map[string]bool{}, 0
			for _, data := range messages {
				seen[string(data)] = true
				total += len(data)
				v := w.New()
				decode(t, data, v)
				if w.Name != "order-shuffled" && !bytes.Equal(encode(v), data) {
					t.Fatalf("changes in a round trip through its type: %.200s", data)
				}
			}
			within(t, "distinct messages", len(seen), len(messages), len(messages))
			if len(messages) > 1 {
				within(t, "bytes in the row", total, 50_000, 1_100_000)
			}
		})
	}
}

func TestSizes(t *testing.T) {
	for name, limits := range map[string][2]int{
		"click":        {200, 800},
		"log":          {9_000, 11_500},
		"upload-1kb":   {900, 1_100},
		"upload-100kb": {90_000, 110_000},
		"upload-10mb":  {9_000_000, 11_000_000},
	} {
		for _, data := range row(t, name) {
			within(t, "bytes of "+name, len(data), limits[0], limits[1])
		}
	}
}

func TestCounts(t *testing.T) {
	for _, v := range values[model.Names](t, "names") {
		within(t, "aliases", len(v.Aliases), 6, 6)
		within(t, "characters of an alias", len([]rune(v.Aliases[0])), 9, 17)
	}
	chinese := 0
	for _, v := range values[model.Order](t, "order") {
		within(t, "items", len(v.Items), 1, 4)
		if strings.ContainsFunc(v.Address.City, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			chinese++
		}
	}
	within(t, "Chinese orders", chinese, many/4, many*3/4)
	for _, data := range row(t, "config") {
		within(t, "objects of a config", bytes.Count(data, []byte("{")), 200, 200)
	}
	for _, v := range values[model.Upload](t, "upload-1kb") {
		within(t, "orders of an upload", len(v.Orders), 1, 2)
		within(t, "payload", len(v.Payload), 1, 1_000)
	}
	within(t, "fields of a profile", reflect.TypeFor[model.Profile]().NumField(), 12, 12)
	within(t, "users", len(values[model.Users](t, "users")[0].Users), 10_000, 10_000)
}

func TestContent(t *testing.T) {
	for name, wanted := range map[string][]string{
		"click":  {"🎉", `"Valid":true`, `"Valid":false`, `Z"`, `+08:00"`},
		"log":    {`\n\t`, `\"`, `\\`, `\u003c`},
		"splice": {`"parts":[{"id":`},
	} {
		all := bytes.Join(row(t, name), nil)
		for _, text := range wanted {
			if !bytes.Contains(all, []byte(text)) {
				t.Errorf("no %s holds %s", name, text)
			}
		}
	}
	for _, v := range values[model.Floats](t, "floats") {
		within(t, "bytes of a short float", len(encode(v.Short))/len(v.Short), 4, 8)
		within(t, "bytes of a full float", len(encode(v.Full))/len(v.Full), 17, 22)
	}
}

func TestStatusRowsHoldTheSameJobs(t *testing.T) {
	enums := values[model.StatusEnums](t, "status-enum")
	for i, batch := range values[model.StatusStrings](t, "status-string") {
		if !slices.EqualFunc(batch.Jobs, enums[i].Jobs, func(a model.JobString, b model.JobEnum) bool {
			return a.ID == b.ID && a.State == states[b.State]
		}) {
			t.Fatalf("batch %d differs", i)
		}
	}
}

func TestShuffledOrders(t *testing.T) {
	for seed := range uint64(20) {
		var got model.Order
		decode(t, encode(newSource(seed).shuffledOrder()), &got)
		if want := newSource(seed).order(); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	idFirst, unknown := 0, 0
	for _, data := range row(t, "order-shuffled") {
		if bytes.HasPrefix(data, []byte(`{"id"`)) {
			idFirst++
		}
		d := json.NewDecoder(bytes.NewReader(data))
		d.DisallowUnknownFields()
		if d.Decode(new(model.Order)) != nil {
			unknown++
		}
	}
	within(t, "orders that start with their id", idFirst, 1, many/4)
	within(t, "orders with unknown keys", unknown, many/2, many)
}

func row(t *testing.T, name string) [][]byte {
	t.Helper()
	all := All()
	i := slices.IndexFunc(all, func(w Workload) bool { return w.Name == name })
	if i < 0 {
		t.Fatalf("no row is named %s", name)
	}
	return all[i].Messages(1)
}

func values[T any](t *testing.T, name string) []T {
	t.Helper()
	messages := row(t, name)
	out := make([]T, len(messages))
	for i, data := range messages {
		decode(t, data, &out[i])
	}
	return out
}

func decode(t *testing.T, data []byte, v any) {
	t.Helper()
	if err := json.Unmarshal(data, v); err != nil {
		t.Fatal(err)
	}
}

func within(t *testing.T, what string, got, lo, hi int) {
	t.Helper()
	if got < lo || got > hi {
		t.Fatalf("%s: got %d, want %d to %d", what, got, lo, hi)
	}
}
