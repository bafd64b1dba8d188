package sweep

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/sweep/model"
)

// A point has as many messages as fit into Budget bytes of JSON: at least one, and at most
// maxMessages. Either limit is more than a branch predictor can learn.
const (
	Budget      = 256 << 10
	maxMessages = 512
)

// Values returns pointers to the point's distinct values. The same seed gives the
// same values.
func (p Point) Values(seed uint64) []any {
	values, _ := p.generate(seed)
	return values
}

// Messages returns the same values as JSON.
func (p Point) Messages(seed uint64) [][]byte {
	_, messages := p.generate(seed)
	return messages
}

func (p Point) generate(seed uint64) (values []any, messages [][]byte) {
	s := source{rand.New(rand.NewPCG(seed, 0)), p.shape}
	for total := 0; total < Budget && len(values) < maxMessages; {
		value := p.New()
		if batch, ok := value.(*model.Batch); ok {
			s.fillBatch(batch)
		} else {
			s.fill(value)
		}
		message := encode(value)
		if total += len(message); total <= Budget || values == nil {
			values, messages = append(values, value), append(messages, message)
		}
	}
	return values, messages
}

// encode returns a generated value as JSON. Only a faulty generator can make it fail.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("sweep: encoding a generated %T: %v", v, err))
	}
	return data
}

// A source generates random values of a shape. No scalar is zero unless it is absent.
type source struct {
	*rand.Rand
	shape
}

func (s source) chance(percent int) bool { return s.IntN(100) < percent }

// fill sets what a pointer points to.
func (s source) fill(pointer any) {
	switch p := pointer.(type) {
	case *int64:
		*p = unlessAbsent(s, s.digits(s.intDigits))
	case *float64:
		*p = unlessAbsent(s, s.float())
	case *string:
		*p = unlessAbsent(s, s.text(s.stringLength))
	case *[]int64:
		*p = make([]int64, s.array)
		for i := range *p {
			(*p)[i] = s.digits(s.intDigits)
		}
	case *map[string]string:
		for *p = map[string]string{}; len(*p) < s.entries; {
			(*p)[s.key()] = s.text(s.stringLength)
		}
	case *[]byte:
		*p = make([]byte, s.payload)
		for i := range *p {
			(*p)[i] = byte(s.Uint32())
		}
	default:
		for _, field := range reflect.ValueOf(p).Elem().Fields() {
			s.fill(field.Addr().Interface())
		}
	}
}

func unlessAbsent[T any](s source, value T) (zero T) {
	if s.chance(s.absent) {
		return zero
	}
	return value
}

// fillBatch adds records until the batch has s.size bytes as JSON. It adjusts the last
// record's string to make the size exact.
func (s source) fillBatch(b *model.Batch) {
	b.Items = []model.Fields4Keys8Inner0{}
	left := s.size - len(encode(b)) + len(",") // no comma precedes the first record
	for {
		var item model.Fields4Keys8Inner0
		s.fill(&item)
		size := len(",") + len(encode(item))
		if left -= size; left < size {
			item.F2 = s.text(s.stringLength + left)
			b.Items = append(b.Items, item)
			return
		}
		b.Items = append(b.Items, item)
	}
}

// digits returns a positive number of n digits.
func (s source) digits(n int) int64 {
	least, most := int64(math.Pow10(n-1)), int64(math.MaxInt64)
	if n < 19 {
		most = 10*least - 1
	}
	return least + s.Int64N(most-least+1)
}

// float returns a number below 1000 whose shortest decimal form has floatDigits digits.
func (s source) float() float64 {
	for {
		text := fmt.Sprintf("%de%d", s.digits(s.floatDigits), s.IntN(3)-s.floatDigits+1)
		f, _ := strconv.ParseFloat(text, 64) // cannot fail
		if len(strconv.FormatFloat(f, 'e', -1, 64)) == s.floatDigits+len(".e+00") {
			return f
		}
	}
}

const (
	letters = "abcdefghijklmnopqrstuvwxyz"
	plain   = letters + letters + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789          .,-_"
	escapes = "\"\"\\\n\n\t"
)

// wide has characters of two, three and four bytes.
var wide = []rune("éüñßøжщλ天地山川风云雨雪春夏秋冬あのカ한글😀🚀")

func (s source) text(length int) string {
	var text strings.Builder
	for range length {
		switch {
		case s.nonASCII > 0 && s.chance(s.nonASCII):
			text.WriteRune(wide[s.IntN(len(wide))])
		case s.escaped > 0 && s.chance(s.escaped):
			text.WriteByte(escapes[s.IntN(len(escapes))])
		default:
			text.WriteByte(plain[s.IntN(len(plain))])
		}
	}
	return text.String()
}

func (s source) key() string {
	key := make([]byte, s.keyLength)
	for i := range key {
		key[i] = letters[s.IntN(len(letters))]
	}
	return string(key)
}
