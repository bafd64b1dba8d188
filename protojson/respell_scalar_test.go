package protojson_test

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// value writes one value of a field.
func (s speller) value(field protoreflect.FieldDescriptor, n node) string {
	text := fmt.Sprint(n.token)
	switch kind := field.Kind(); {
	case n.token == nil, kind == protoreflect.BoolKind:
		return s.plain(n)
	case field.Message() != nil:
		return s.message(field.Message(), n)
	case kind == protoreflect.StringKind:
		return s.scalar(n, stringLiterals, func() string { return s.quote(text) })
	case kind == protoreflect.BytesKind:
		return s.scalar(n, bytesLiterals, func() string { return s.quote(s.base64(text)) })
	case kind == protoreflect.EnumKind:
		return s.scalar(n, enumLiterals, func() string {
			if value := field.Enum().Values().ByName(protoreflect.Name(text)); value != nil {
				return s.number(fmt.Sprint(value.Number()))
			}
			return s.plain(n)
		})
	}
	return s.scalar(n, numberLiterals, func() string {
		if strings.ContainsAny(text, "NI") { // NaN or Infinity
			return s.quote(text)
		}
		number := s.number(text)
		return enginetest.Pick(s.Rand, number, s.quote(number))
	})
}

// scalar writes n as it is, or another spelling of the same value, or one of the edges.
func (s speller) scalar(n node, edges []string, other func() string) string {
	switch {
	case s.Chance(s.edge):
		return enginetest.Pick(s.Rand, edges...)
	case s.Chance(s.scalars):
		return other()
	}
	return s.plain(n)
}

// number adds zeros to a decimal or moves its point, and makes up for that with an exponent.
func (s speller) number(text string) string {
	digits, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(digits, ".")
	if strings.Contains(text, "e") || whole == "0" || s.Chance(40) {
		return text
	}
	e, zeros := enginetest.Pick(s.Rand, "e", "E"), strings.Repeat("0", 1+s.IntN(3))
	switch at, form := 1+s.IntN(len(whole)), s.IntN(4); {
	case fraction == "" && form == 0:
		digits = fmt.Sprint(whole, zeros, e, -len(zeros))
	case fraction == "" && form == 1:
		short := strings.TrimRight(whole, "0")
		digits = fmt.Sprint(short, e, len(whole)-len(short))
	default:
		digits = fmt.Sprint(whole[:at], ".", whole[at:], fraction, zeros, e, enginetest.Pick(s.Rand, "", "+", "0"), len(whole)-at)
	}
	if negative {
		return "-" + digits
	}
	return digits
}

func (s speller) base64(text string) string {
	if s.Chance(50) {
		text = strings.NewReplacer("+", "-", "/", "_").Replace(text)
	}
	return enginetest.Pick(s.Rand, text, strings.TrimRight(text, "="))
}

// time moves a time to another zone, and drops the zeros that end its fraction.
func (s speller) time(text string) string {
	t, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		panic(err)
	}
	return t.In(time.FixedZone("", 60*enginetest.Pick(s.Rand, 0, s.IntN(2*1439+1)-1439))).Format(time.RFC3339Nano)
}

func (s speller) duration(text string) string {
	whole, fraction, _ := strings.Cut(strings.TrimSuffix(text, "s"), ".")
	if whole[0] != '-' && s.Chance(30) {
		whole = "+" + whole
	}
	return whole + "." + enginetest.Pick(s.Rand, strings.TrimRight(fraction, "0"), (fraction + "000000000")[:9]) + "s"
}
