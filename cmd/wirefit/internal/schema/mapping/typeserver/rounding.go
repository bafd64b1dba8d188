package typeserver

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/msgpack"
)

// roundedFloats finds each float 64 of a MessagePack record that v holds as a float32 with other
// digits. The library rounds those as it decodes, so reading v back cannot show it.
func (s *server) roundedFloats(record []byte, v any) (losses []Loss) {
	if !slices.ContainsFunc(s.nodes, func(n *node) bool { return n.Kind == reflect.Float32 }) {
		return nil
	}
	var given, held any
	written, err := msgpack.Marshal(v)
	if err != nil || msgpack.Unmarshal(record, &given) != nil || msgpack.Unmarshal(written, &held) != nil {
		return nil
	}
	// A float32 is looked for anywhere, since a struct may be read from an array and written as a map.
	narrow, kept := map[float32]bool{}, map[string]bool{}
	eachLeaf(reflect.ValueOf(held), nil, func(path []string, leaf any) {
		switch x := leaf.(type) {
		case float32:
			narrow[x] = true
		case float64:
			kept[fmt.Sprint(path, x)] = true
		}
	})
	eachLeaf(reflect.ValueOf(given), nil, func(path []string, leaf any) {
		if x, ok := leaf.(float64); ok && narrow[float32(x)] && !fitsFloat32(x) && !kept[fmt.Sprint(path, x)] {
			losses = append(losses, Loss{Path: slices.Clone(path), Kind: Rounded})
		}
	})
	slices.SortFunc(losses, func(a, b Loss) int { return slices.Compare(a.Path, b.Path) })
	return losses
}

// fitsFloat32 reports whether a float32 has the value of x or, as with 0.1, its digits.
func fitsFloat32(x float64) bool {
	return float64(float32(x)) == x || strconv.FormatFloat(x, 'e', -1, 32) == strconv.FormatFloat(x, 'e', -1, 64)
}

func eachLeaf(v reflect.Value, path []string, visit func(path []string, leaf any)) {
	switch v.Kind() {
	case reflect.Invalid:
	case reflect.Map:
		for key, value := range v.Seq2() {
			eachLeaf(value.Elem(), append(path, fmt.Sprint(key)), visit)
		}
	default:
		list, isList := reflect.TypeAssert[[]any](v)
		for _, element := range list {
			eachLeaf(reflect.ValueOf(element), append(path, Element), visit)
		}
		if !isList {
			visit(path, v.Interface())
		}
	}
}
