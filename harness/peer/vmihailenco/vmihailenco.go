// Package vmihailenco adapts vmihailenco/msgpack, which is also the referee of its
// format.
package vmihailenco

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/wirefit/wirefit/harness/codec"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{Marshal: msgpack.Marshal, Unmarshal: msgpack.Unmarshal}

// Referee writes the shortest integer forms, as the specification asks and other
// languages do.
var Referee = &codec.Referee{
	Marshal: func(v any) ([]byte, error) {
		var buf bytes.Buffer
		encoder := msgpack.NewEncoder(&buf).SetSortMapKeys(true)
		encoder.UseCompactInts(true)
		err := encoder.Encode(v)
		return buf.Bytes(), err
	},
	Unmarshal: msgpack.Unmarshal,
	Meaning:   meaning,
}

// meaning reads a message without its Go type, so that another name for a key, or
// an array in place of a map, shows.
func meaning(data []byte) ([]byte, error) {
	input := bytes.NewReader(data)
	value, err := msgpack.NewDecoder(input).DecodeInterface()
	if err != nil {
		return nil, err
	}
	if input.Len() > 0 {
		return nil, fmt.Errorf("%d bytes follow the message", input.Len())
	}
	return json.Marshal(value)
}
