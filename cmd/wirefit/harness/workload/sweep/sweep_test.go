package sweep_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/sweep"
)

// observations holds every measured value of each property, taken from the JSON alone.
type observations map[string][]float64

func (s observations) record(property string, n int) { s[property] = append(s[property], float64(n)) }

// A member is a key and its value, in the order of the text.
type member struct {
	key   string
	value json.RawMessage
}

func members(t *testing.T, object []byte) (list []member) {
	t.Helper()
	d := json.NewDecoder(bytes.NewReader(object))
	_, err := d.Token()
	for err == nil && d.More() {
		var key json.Token
		var value json.RawMessage
		if key, err = d.Token(); err == nil {
			err = d.Decode(&value)
			list = append(list, member{key.(string), value})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func parse[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// message records the properties of a root object, whose last members are the array, the
// map and the payload.
func (s observations) message(t *testing.T, message []byte) {
	t.Helper()
	all := members(t, message)
	rest := all[len(all)-3:]
	s.record("depth", s.object(t, all[:len(all)-3]))
	array, entries := parse[[]json.RawMessage](t, rest[0].value), members(t, rest[1].value)
	s.record("array-length", len(array))
	s.record("map-entries", len(entries))
	for _, element := range array {
		s.scalar(t, element)
	}
	for _, entry := range entries {
		s.record("key-length", len(entry.key))
		s.scalar(t, entry.value)
	}
	payload, err := base64.StdEncoding.DecodeString(parse[string](t, rest[2].value))
	if err != nil {
		t.Fatal(err)
	}
	s.record("payload", len(payload))
}

func (s observations) object(t *testing.T, list []member) (depth int) {
	t.Helper()
	scalars := 0
	for _, m := range list {
		if s.record("key-length", len(m.key)); m.value[0] == '{' {
			depth = 1 + s.object(t, members(t, m.value))
		} else {
			scalars++
			s.scalar(t, m.value)
		}
	}
	s.record("fields", scalars)
	return depth
}

func (s observations) scalar(t *testing.T, value []byte) {
	t.Helper()
	switch text := string(value); {
	case text[0] == '"':
		text = parse[string](t, value)
		length := utf8.RuneCountInString(text)
		s.record("string-length", length)
		share := func(is func(rune) bool) float64 {
			return 100 * float64(length-len(slices.DeleteFunc([]rune(text), is))) / float64(length)
		}
		s["non-ascii"] = append(s["non-ascii"], share(func(r rune) bool { return r >= utf8.RuneSelf }))
		s["escaped"] = append(s["escaped"], share(func(r rune) bool { return r < ' ' || strings.ContainsRune(`"\<>&`, r) }))
	case strings.Contains(text, "."):
		s.record("float-digits", len(text)-1)
	default:
		s.record("int-digits", len(text))
	}
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func TestOnlyOnePropertyVaries(t *testing.T) {
	for _, d := range sweep.Dimensions() {
		for _, p := range d.Points {
			t.Run(d.Name+"/"+p.Label, func(t *testing.T) {
				messages := p.Messages(1)
				checkDistinctAndSized(t, messages)
				if d.Name == "size" {
					if i := slices.IndexFunc(messages, func(m []byte) bool { return len(m) != p.Value || !json.Valid(m) }); i >= 0 {
						t.Errorf("message %d has %d bytes, or is not JSON", i, len(messages[i]))
					}
					return
				}
				s := observations{}
				for _, message := range messages {
					s.message(t, message)
				}
				checkObservations(t, s, d.Name, float64(p.Value))
			})
		}
	}
}

func checkObservations(t *testing.T, s observations, dimension string, value float64) {
	t.Helper()
	want := map[string]float64{
		"depth": 1, "fields": 8, "string-length": 32, "float-digits": 7, "array-length": 8, "map-entries": 2,
		"int-digits": 6, "key-length": 8, "non-ascii": 0, "escaped": 0, "payload": 32,
	}
	want[dimension] = value
	switch {
	case dimension == "absent":
		s["absent"] = []float64{100 * (1 - mean(s["fields"])/8)}
		delete(want, "fields")
	case dimension == "fields" && value < 3:
		delete(want, "float-digits") // the third field is the first float
	case dimension == "float-digits" && value == 3: // 123 is spelled like an integer
		s["int-digits"] = slices.DeleteFunc(s["int-digits"], func(n float64) bool { return n == 3 })
	}
	for property, n := range want {
		seen := s[property]
		switch isShare := slices.Contains([]string{"non-ascii", "escaped", "absent"}, property); {
		case len(seen) == 0:
			t.Errorf("%s was never seen", property)
		case isShare && math.Abs(mean(seen)-n) > min(2, n/5):
			t.Errorf("%s is %.2f%%, want %v%%", property, mean(seen), n)
		case !isShare && (slices.Min(seen) != n || slices.Max(seen) != n):
			t.Errorf("%s is from %v to %v, want %v", property, slices.Min(seen), slices.Max(seen), n)
		}
	}
}

func checkDistinctAndSized(t *testing.T, messages [][]byte) {
	t.Helper()
	distinct, total := map[string]bool{}, 0
	for _, m := range messages {
		distinct[string(m)] = true
		total += len(m)
	}
	if n := len(messages); len(distinct) != n || n > 1 && total > sweep.Budget || n < 256 && total < sweep.Budget/2 {
		t.Errorf("%d messages, %d of them distinct, in %d bytes", n, len(distinct), total)
	}
}

func TestSeedDecidesTheMessages(t *testing.T) {
	p := sweep.Dimensions()[0].Points[2]
	messages := p.Messages(1)
	if !reflect.DeepEqual(messages, p.Messages(1)) || reflect.DeepEqual(messages, p.Messages(2)) {
		t.Error("the messages do not follow the seed")
	}
	for i, want := range p.Values(1) {
		got := p.New()
		if err := json.Unmarshal(messages[i], got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("message %d decodes to %v, %v; want %v", i, got, err, want)
		}
	}
}
