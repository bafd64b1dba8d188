package msgpack_test

import (
	"bytes"
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/msgpack"
)

// A suiteCase is a value of kawanet/msgpack-test-suite, with all its encodings.
type suiteCase struct {
	Bool      *bool
	Binary    *string
	Number    json.Number
	Bignum    json.Number
	String    *string
	Array     []any
	Map       map[string]any
	Timestamp []int64
	Ext       []any
	Msgpack   []string
}

func TestMsgpackTestSuite(t *testing.T) {
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		t.Skip("WIREFIT_TESTDATA does not name a folder that holds msgpack-test-suite")
	}
	data, err := os.ReadFile(filepath.Join(root, "msgpack-test-suite", "msgpack-test-suite.json"))
	if err != nil {
		t.Fatal(err)
	}
	var groups map[string][]suiteCase
	if err := json.Unmarshal(data, &groups); err != nil {
		t.Fatal(err)
	}
	values, encodings := 0, 0
	for name, cases := range groups {
		t.Run(name, func(t *testing.T) {
			for _, c := range cases {
				values++
				encodings += len(c.Msgpack)
				c.check(t)
			}
		})
	}
	if values != 85 || encodings != 233 {
		t.Errorf("checked %d values and %d encodings, want 85 and 233", values, encodings)
	}
}

func (c suiteCase) check(t *testing.T) {
	value := c.value()
	var ours [][]byte // the encodings that suit the Go type of value
	for _, text := range c.Msgpack {
		text = spaced(text)
		data, inAny := wire(text), value
		switch data[0] {
		case 0xca:
			inAny = float32(c.exact())
		case 0xcb:
			inAny = c.exact()
		}
		if _, fraction := value.(float32); fraction || data[0] != 0xca && data[0] != 0xcb {
			ours = append(ours, data)
		}
		if value == nil {
			reads(t, defaults, []pair{{(*any)(nil), text}, {[]any{nil}, "91 " + text}, {0, text}})
			continue
		}
		reads(t, defaults, []pair{{new(inAny), text}, {value, text}, {msgpack.RawMessage(data), text}})
		c.checkNumber(t, text)
	}
	shortest := len(slices.MinFunc(ours, func(a, b []byte) int { return len(a) - len(b) }))
	got, err := msgpack.Marshal(value)
	if err != nil || len(got) != shortest || !slices.ContainsFunc(ours, func(b []byte) bool { return bytes.Equal(b, got) }) {
		t.Errorf("Marshal(%v) = %x, %v; want the shortest of %x", value, got, err, ours)
	}
}

// checkNumber decodes a number into types that hold it exactly, and ones that do not.
func (c suiteCase) checkNumber(t *testing.T, text string) {
	n := c.number()
	if n == nil {
		return
	}
	i, _ := n.Int64()
	u, _ := n.Uint64()
	f, _ := n.Float64()
	for _, target := range []any{int8(i), int16(i), int32(i), i, uint8(u), uint16(u), uint32(u), u, float32(f), f} {
		if exactly(target).Cmp(n) == 0 {
			reads(t, defaults, []pair{{target, text}})
		} else if _, narrow := target.(float32); !narrow || !strings.HasPrefix(text, "cb") {
			refuses(t, defaults, []pair{{target, text}})
		}
	}
}

// number returns the value if it is a number.
func (c suiteCase) number() *big.Float {
	text := c.Bignum
	if text == "" {
		text = c.Number
	}
	n, _ := new(big.Float).SetString(text.String())
	return n
}

func (c suiteCase) exact() float64 {
	f, _ := c.number().Float64()
	return f
}

func (c suiteCase) value() any {
	switch n := c.number(); {
	case n != nil && !n.IsInt():
		return float32(c.exact())
	case n != nil:
		if i, accuracy := n.Int64(); accuracy == big.Exact {
			return i
		}
		u, _ := n.Uint64()
		return u
	case c.Bool != nil:
		return *c.Bool
	case c.Binary != nil:
		return wire(spaced(*c.Binary))
	case c.String != nil:
		return *c.String
	case c.Array != nil:
		return withIntegers(c.Array)
	case c.Map != nil:
		return withIntegers(c.Map)
	case c.Timestamp != nil:
		return utc(c.Timestamp[0], c.Timestamp[1])
	case c.Ext != nil:
		return msgpack.Ext{Type: int8(c.Ext[0].(float64)), Data: wire(spaced(c.Ext[1].(string)))}
	}
	return nil
}

func spaced(text string) string { return strings.ReplaceAll(text, "-", " ") }

// withIntegers turns the numbers of a decoded JSON value into int64.
func withIntegers(v any) any {
	switch v := v.(type) {
	case float64:
		return int64(v)
	case []any:
		for i := range v {
			v[i] = withIntegers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withIntegers(v[key])
		}
	}
	return v
}
