//go:build !goexperiment.jsonv2

package json

import "reflect"

// v2 says whether the toolchain's encoding/json is built on its second version, as it is
// from Go 1.27 on. The two differ in edge cases.
const v2 = false

// bracketLevel is what a struct or array adds to the level of an encodeFunc.
// A pointer adds one in the version where these add nothing.
const bracketLevel = 0

var marshalerTo, unmarshalerFrom reflect.Type
