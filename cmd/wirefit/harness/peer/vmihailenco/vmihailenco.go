// Package vmihailenco adapts vmihailenco/msgpack, which is also the reference
// implementation for MessagePack.
package vmihailenco

import (
	"bytes"
	"io"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

var (
	// Codec is the library with its defaults.
	Codec = adapt(msgpack.Marshal, func(*msgpack.Encoder) {})
	// Arrays writes structs as arrays.
	Arrays = configured(func(e *msgpack.Encoder) { e.UseArrayEncodedStructs(true) })
	// Reference is the reference implementation. It writes the shortest integer forms, as
	// the specification recommends and libraries in other languages do.
	Reference = configured(func(e *msgpack.Encoder) { e.SetSortMapKeys(true).UseCompactInts(true) })
)

// configured takes its encoders from the pool that the library's Marshal uses.
func configured(set func(*msgpack.Encoder)) codec.Codec {
	return adapt(func(v any) ([]byte, error) {
		var buf bytes.Buffer
		encoder := msgpack.GetEncoder()
		defer msgpack.PutEncoder(encoder)
		encoder.Reset(&buf)
		set(encoder)
		err := encoder.Encode(v)
		return buf.Bytes(), err
	}, set)
}

func adapt(marshal func(any) ([]byte, error), set func(*msgpack.Encoder)) codec.Codec {
	newEncoder := func(w io.Writer) codec.Encoder {
		encoder := msgpack.NewEncoder(w)
		set(encoder)
		return encoder
	}
	return codec.Codec{
		Marshal:    marshal,
		Unmarshal:  msgpack.Unmarshal,
		NewEncoder: newEncoder,
		NewDecoder: func(r io.Reader) codec.Decoder { return msgpack.NewDecoder(r) },
		Reusing:    codec.Buffering(newEncoder),
	}
}
