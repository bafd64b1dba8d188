// Package shamaton adapts shamaton/msgpack.
package shamaton

import (
	"github.com/shamaton/msgpack/v3"

	"github.com/wirefit/wirefit/harness/codec"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{Marshal: msgpack.Marshal, Unmarshal: msgpack.Unmarshal}
