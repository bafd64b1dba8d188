package json_test

import (
	"encoding/base64"
	std "encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

var numberTypes = append(enginetest.TypesOf(std.Number(""), 0.0, float32(0), int64(0), uint64(0)), anyType)

func TestHardNumbers(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	long := []string{"1" + strings.Repeat("0", 400), "0." + strings.Repeat("3", 1000), "1" + strings.Repeat("0", 900) + "e-900"}
	for _, typ := range slices.Concat(enginetest.Scalars, numberTypes) {
		for _, number := range slices.Concat(hardNumbers, badNumbers, long) {
			check(m.unmarshal([]byte(number), zero(typ)))
			check(m.unmarshal([]byte(`{"A":`+number+`,"B":1,"room":"for wide loads"}`), zero(structOf(typ, ""))))
			check(m.unmarshal([]byte(`{"A":"`+number+`","B":1}`), zero(structOf(typ, ",string"))))
		}
	}
}

func TestRandomNumbers(t *testing.T) {
	m := newComparison(t, json.Config{})
	enginetest.Run(t, 30_000, func(r enginetest.Rand) error {
		input := "[" + randomNumber(r) + "]" + strings.Repeat(" ", r.IntN(20))
		return m.unmarshal(damaged(r, 5, []byte(input)), zero(reflect.SliceOf(enginetest.Pick(r, numberTypes...))))
	})
}

// compareString uses text as a Go string, and between quotes as a value, a key,
// a skipped value and a raw value.
func (m *comparison) compareString(text string) error {
	type holder struct {
		S string
		M map[string]any
		T ValueText
		R std.RawMessage
	}
	q := `"` + text + `"`
	return errors.Join(
		m.marshal(text),
		m.marshal(std.RawMessage(q)),
		m.unmarshal([]byte(q), zero(reflect.TypeFor[string]())),
		m.unmarshal([]byte(`{`+q+`:`+q+`}`), zero(reflect.TypeFor[holder]())),
		m.unmarshal([]byte(`{"S":`+q+`,"M":{`+q+`:`+q+`},"T":`+q+`,"R":`+q+`}`), zero(reflect.TypeFor[holder]())),
		compareSyntax([]byte(q)),
	)
}

var pieces = slices.Concat(enginetest.Fragments, escapes, badEscapes)

// TestStringsAtBoundaries lays each special piece across the end of a word, a
// vector and a block.
func TestStringsAtBoundaries(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	for _, piece := range pieces {
		check(m.compareString(piece))
		for _, boundary := range []int{8, 16, 32, 64} {
			for at := max(boundary-len(piece)-1, 0); at <= boundary; at++ {
				check(m.compareString(strings.Repeat("a", at) + piece + strings.Repeat("z", at%2*40)))
			}
		}
	}
	enginetest.Run(t, 150, func(r enginetest.Rand) error {
		filler := enginetest.Pick(r, "a", "é", "世", "😀")
		return m.compareString(strings.Repeat(filler, (4084+r.IntN(16))/len(filler)) + enginetest.Pick(r, pieces...))
	})
}

func TestRandomStrings(t *testing.T) {
	matches := []*comparison{newComparison(t, json.Config{}), newComparison(t, json.Config{DisableHTMLEscape: true})}
	enginetest.Run(t, 3000, func(r enginetest.Rand) error {
		var text strings.Builder
		for range 1 + r.IntN(4) {
			text.WriteString(strings.Repeat(enginetest.Pick(r, "a", "é", "世", "😀", `\n`, `\\`, `\u4e16`), r.IntN(36)))
			if r.Chance(60) {
				text.WriteString(enginetest.Pick(r, pieces...))
			}
		}
		return enginetest.Pick(r, matches...).compareString(text.String())
	})
}

// TestLongEscapedStrings mixes text and escapes over many blocks of the kernels.
func TestLongEscapedStrings(t *testing.T) {
	m := newComparison(t, json.Config{})
	usual := []string{`\n`, "a", `\\`, `\"`, "<", "plain text", `\u00e9`, `\u4e16`, "é", "世", "😀", `\ud83d\ude00`}
	enginetest.Run(t, 500, func(r enginetest.Rand) error {
		var text strings.Builder
		some := usual[:1+r.IntN(len(usual))]
		for _, odd := range []string{enginetest.Pick(r, pieces...), ""} {
			for range r.IntN(enginetest.Pick(r, 50, 1500)) {
				text.WriteString(enginetest.Pick(r, some...))
			}
			text.WriteString(odd)
		}
		return m.compareString(text.String())
	})
}

func TestBase64(t *testing.T) {
	m := newComparison(t, json.Config{})
	enginetest.Run(t, 3000, func(r enginetest.Rand) error {
		blob := make([]byte, r.IntN(enginetest.Pick(r, 8, 200)))
		for i := range blob {
			blob[i] = byte(r.Uint32())
		}
		text := base64.StdEncoding.AppendEncode(nil, blob)
		if r.Chance(50) {
			text = enginetest.Damage(r, text, "=", "==", "-", "_", " ", "\n", `\n`, `\r\n`, `\/`, `\u0041`, "é")
		}
		return errors.Join(m.marshal(blob), m.unmarshal([]byte(`"`+string(text)+`"`), randomTarget(r, reflect.TypeOf(blob))))
	})
}

func TestTimes(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	typ := reflect.TypeFor[time.Time]()
	for text := range strings.FieldsSeq(`0000-01-01T00:00:00Z 9999-12-31T23:59:59.999999999Z 10000-01-01T00:00:00Z
		2023-02-29T00:00:00Z 1900-02-29T00:00:00Z 2000-02-29T00:00:00Z 2024-04-31T00:00:00Z 2024-00-01T00:00:00Z
		2024-01-00T00:00:00Z 2024-01-01T24:00:00Z 2024-01-01T23:59:60Z 2024-01-01T1:00:00Z 2024-01-01t00:00:00z
		2024-01-01T00:00:00,5Z 2024-01-01T00:00:00.Z 2024-01-01T00:00:00.1234567891234Z 2024-01-01T00:00:00
		2024-01-01T00:00:00+00:00 2024-01-01T00:00:00-00:00 2024-01-01T00:00:00+24:00 2024-01-01T00:00:00+00:60
		2024-01-01T00:00:00+0800 2024-01-01T00:00:00\u002b08:00 2024-01-01T00:00:00\u005a 2024-01-01`) {
		check(m.unmarshal([]byte(`"`+text+`"`), prefilled(typ, 1)))
	}
	enginetest.Run(t, 3000, func(r enginetest.Rand) error {
		text := r.Time().AppendFormat(nil, time.RFC3339Nano)
		if r.Chance(50) {
			text = enginetest.Damage(r, text, "0", "3", "6", "9", "Z", "+", "-", ":", ".", ",", " ")
		}
		return m.unmarshal([]byte(`"`+string(text)+`"`), randomTarget(r, typ))
	})
}
