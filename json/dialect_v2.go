//go:build goexperiment.jsonv2 && go1.27

package json

import (
	stdv2 "encoding/json/v2"
	"reflect"
)

// v2 says whether the toolchain's encoding/json is built on its second version, as it is
// from Go 1.27 on. The two differ in edge cases.
const v2 = true

// bracketLevel is what a struct or array adds to the level of an encodeFunc.
// A pointer adds one in the version where these add nothing.
const bracketLevel = 1

var (
	marshalerTo     = reflect.TypeFor[stdv2.MarshalerTo]()
	unmarshalerFrom = reflect.TypeFor[stdv2.UnmarshalerFrom]()
)
