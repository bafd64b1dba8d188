//go:build goexperiment.jsonv2 && !go1.27

package json

import (
	stdv2 "encoding/json/v2"
	"reflect"
)

// Go 1.26 with GOEXPERIMENT=jsonv2 is treated as Go 1.27, which it previews.
// It has its own file because vet refuses the import in one shared with 1.27.
const v2, bracketLevel = true, 1

var marshalerTo, unmarshalerFrom = reflect.TypeFor[stdv2.MarshalerTo](), reflect.TypeFor[stdv2.UnmarshalerFrom]()
