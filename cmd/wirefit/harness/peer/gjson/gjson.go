// Package gjson adapts tidwall/gjson.
package gjson

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec only looks up paths. It is GetBytes without the copy of the result.
var Codec = codec.Codec{Getting: getting}

func getting(path []any) func([]byte) ([]byte, error) {
	steps := make([]string, len(path))
	for i, step := range path {
		steps[i] = gjson.Escape(fmt.Sprint(step))
	}
	query := strings.Join(steps, ".")
	return func(data []byte) ([]byte, error) {
		raw := gjson.Get(unsafe.String(unsafe.SliceData(data), len(data)), query).Raw
		return unsafe.Slice(unsafe.StringData(raw), len(raw)), nil
	}
}
