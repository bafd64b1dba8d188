package jsondiff

import (
	"bytes"
	"encoding/json"
	"regexp"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// Instants returns doc with every string that is an RFC 3339 time rewritten in UTC,
// so that two texts for one instant become the same. No digit of a second is lost.
// It does not change doc, and returns it as it is if it is not JSON.
func Instants(doc []byte) []byte {
	if !json.Valid(doc) {
		return doc
	}
	out := make([]byte, 0, len(doc))
	for {
		start := bytes.IndexByte(doc, '"')
		if start < 0 {
			return append(out, doc...)
		}
		end := start + jsonwalk.StringLen(doc[start:])
		out = appendInUTC(append(out, doc[:start]...), doc[start:end])
		doc = doc[end:]
	}
}

// rfc3339 sets the fraction apart, since package time would cut it to nine digits.
var rfc3339 = regexp.MustCompile(`^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)$`)

func appendInUTC(out, quoted []byte) []byte {
	parts := rfc3339.FindSubmatch(jsonwalk.Unquote(quoted))
	if parts == nil {
		return append(out, quoted...)
	}
	t, err := time.Parse(time.RFC3339, string(parts[1])+string(parts[3]))
	if err != nil {
		return append(out, quoted...)
	}
	out = t.UTC().AppendFormat(out, `"2006-01-02T15:04:05`)
	out = append(out, bytes.TrimRight(parts[2], ".0")...)
	return append(out, `Z"`...)
}
