// Package simdjson adapts minio/simdjson-go.
package simdjson

import (
	"errors"
	"fmt"
	"sync"

	simdjson "github.com/minio/simdjson-go"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec decodes into an any and looks up paths; it has no encoder. It builds Go values
// after parsing, so that it does the same work as the other decoders.
var Codec = codec.Codec{Unmarshal: unmarshal, Getting: getting}

var errCPU = fmt.Errorf("%w: it needs AVX2 and CLMUL", errors.ErrUnsupported)

// tapes are reused, as the library advises.
var tapes sync.Pool

func unmarshal(data []byte, v any) error {
	target, ok := v.(*any)
	if !ok {
		return errors.ErrUnsupported
	}
	if !simdjson.SupportedCPU() {
		return errCPU
	}
	tape, _ := tapes.Get().(*simdjson.ParsedJson)
	tape, err := simdjson.Parse(data, tape)
	if err != nil {
		return err
	}
	defer tapes.Put(tape)
	return tape.ForEach(func(root simdjson.Iter) (err error) {
		*target, err = root.Interface()
		return err
	})
}
