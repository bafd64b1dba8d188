//go:build !go1.27 || !goexperiment.jsonv2

package json_test

import "reflect"

const referenceIsV2 = false

// This encoding/json has no v2 methods, and must ignore v2's tag options.
var (
	v2Types      []reflect.Type
	v2TagOptions = []string{",embed"}
)
