package guard

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// UUIDs, decimals, addresses and enums have text methods, and so does a type that masks a
// secret. Often only a value tells them apart: see roundtrip.go.

var marshaling = []typeinfo.Method{
	typeinfo.MarshalJSON, typeinfo.MarshalJSONTo, typeinfo.UnmarshalJSON, typeinfo.UnmarshalJSONFrom,
	typeinfo.MarshalText, typeinfo.AppendText, typeinfo.UnmarshalText, typeinfo.MarshalBinary,
}

func hasTextMethod(t reflect.Type) bool {
	return typeinfo.MarshalText.On(t) || typeinfo.AppendText.On(t) || typeinfo.UnmarshalText.On(t)
}

func declaresMethods(t reflect.Type) bool {
	return slices.ContainsFunc(marshaling, func(m typeinfo.Method) bool { return m.DeclaredOn(t) })
}

// byMethods is for a type that has JSON, text or binary methods, and none of the format's own.
func (g *Guard) byMethods(n *node, form adapt.Form) {
	t := n.typ
	paired := typeinfo.MarshalText.On(t) && typeinfo.UnmarshalText.On(t)
	switch {
	case isWellBehaved(t):
	case paired:
		n.zeroIsAbsent = true
		g.byTextMethods(n, form.Strategy)
	case typeinfo.HasJSONMethods(t):
		n.unsafe = bypassesJSON
	case form.Strategy == adapt.ByBinary:
		n.unsafe = binaryMethod
	case g.Format == "msgpack" && !typeinfo.AppendText.On(t) && t.Kind() != reflect.Struct && !n.isByte:
		g.byKind(n, form) // it uses the one method that there is, as JSON does
	default:
		n.unsafe = bypassesText
		if named := g.namedValues(t); named != nil && !typeinfo.UnmarshalText.On(t) {
			n.unsafe, n.checks[Outgoing] = "", named.or(refuseValue) // JSON reads it as its number
		}
	}
}

// byTextMethods is for a type that has both text methods.
func (g *Guard) byTextMethods(n *node, strategy adapt.Strategy) {
	t, roundTrips := n.typ, g.roundTrips(n.typ, strategy)
	switch {
	case strategy == adapt.ByKind && (!isScalar(t) || textMasksValue(t)):
		n.unsafe = bypassesText
	case strategy == adapt.ByKind && t.Kind() == reflect.String:
		n.checks = [passes]check{g.sameText, g.readThroughJSON, g.readThroughJSON}
	case strategy == adapt.ByText: // the same methods run as in JSON, unless that has its own
		if typeinfo.MarshalJSON.On(t) || typeinfo.MarshalJSONTo.On(t) {
			n.checks[Outgoing] = roundTrips
		}
		if typeinfo.UnmarshalJSON.On(t) || typeinfo.UnmarshalJSONFrom.On(t) {
			n.checks[Response], n.checks[Request] = roundTrips, roundTrips
		} else if g.Format == "proto" { // which reads the text of zero as zero, whatever the method says
			n.checks[Response], n.checks[Request] = ifZero(roundTrips), ifZero(roundTrips)
		}
	default:
		n.checks = [passes]check{g.namedValues(t).or(roundTrips), roundTrips, roundTrips}
	}
	if isAddress(t) {
		n.checks[Outgoing] = nil
	}
}

func ifZero(c check) check {
	return func(v reflect.Value, in *call) error {
		if !v.IsZero() {
			return nil
		}
		return c(v, in)
	}
}

func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String || typeinfo.IsBytes(t)
}

// isWellBehaved lists common types whose JSON can represent every value, and which need no
// round-trip test. That test would also be slow for a decimal, whose text can be far
// longer than its bytes.
func isWellBehaved(t reflect.Type) bool {
	if wraps(t) && !declaresMethods(t) {
		return isWellBehaved(t.Field(0).Type)
	}
	switch strings.TrimSuffix(t.PkgPath(), "/v5") {
	case "uuid", "github.com/google/uuid", "github.com/gofrs/uuid":
		return t.Name() == "UUID" || t.Name() == "NullUUID"
	case "github.com/shopspring/decimal", "math/big":
		return true
	}
	return false
}

// wraps reports whether t is a struct that only embeds another type.
func wraps(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Anonymous && t.Field(0).IsExported()
}

func isAddress(t reflect.Type) bool { return t.PkgPath() == "net" || t.PkgPath() == "net/netip" }

// textMasksValue reports whether the text of a string or an integer type hides its value,
// as a mask or a scrambled id does. An enum does not: for an arbitrary value it fails, or
// prints the number.
func textMasksValue(t reflect.Type) bool {
	const text, number = "sample", 94741925
	sample, back := reflect.New(t), reflect.New(t)
	switch v := sample.Elem(); {
	case t.Kind() == reflect.String:
		v.SetString(text)
		got, err := marshalText(sample)
		return err == nil && string(got) != text && (unmarshalText(back, []byte(text)) == nil || bytes.Contains(got, []byte(text)))
	case !typeinfo.IsInteger(t) || t.Size() < 4:
		return false
	}
	setInteger(sample.Elem(), number)
	got, err := marshalText(sample)
	if err != nil || unmarshalText(back, got) != nil || !back.Elem().Equal(sample.Elem()) {
		return false
	}
	digits := slices.DeleteFunc(slices.Clone(got), func(c byte) bool { return c < '0' || c > '9' })
	return !bytes.Contains(digits, []byte(strconv.Itoa(number)[:4]))
}
