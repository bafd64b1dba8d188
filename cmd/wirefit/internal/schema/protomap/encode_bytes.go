package protomap

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// bytes returns what a string spells for a field of bytes.
func (e *encoder) bytes(f *field, s string) (string, bool) {
	switch {
	case marks.IsOTLPID(f.FieldDescriptor):
		if len(s) == 16 || len(s) == 32 { // in base64, an id has 12 characters or 24
			return e.hex(f, s)
		}
	case f.marks.Has(marks.Hex):
		return e.hex(f, s)
	case text.IsUUID(s): // it would pass for 27 bytes in base64's URL alphabet
		return "", e.lose("a UUID, where the schema has bytes in base64")
	case text.IsHexID(s) && !f.exact:
		e.lose("hex digits, where the schema has bytes in base64; if they are hex, mark the field // wirefit:hex and give no --protojson (lossy: read as base64)")
	}
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(s, "-_") {
		encoding = base64.RawURLEncoding
	}
	data, err := encoding.DecodeString(strings.TrimRight(s, "="))
	if err != nil {
		return "", e.lose("a string that is not base64, where the schema has bytes")
	}
	if f.exact && base64.StdEncoding.EncodeToString(data) != s {
		e.loseAs(loss.Spelling, "base64 would come back in its standard spelling")
	}
	return string(data), true
}

func (e *encoder) hex(f *field, s string) (string, bool) {
	data, err := hex.DecodeString(s)
	if err != nil {
		return "", e.lose("a string that is not hex, where the schema has bytes in hex")
	}
	if f.exact && hex.EncodeToString(data) != s {
		e.loseAs(loss.Spelling, "hex would come back in lower case")
	}
	return string(data), true
}
