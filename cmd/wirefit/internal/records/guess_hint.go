package records

import (
	"bytes"
	"fmt"
)

// foreignRecords returns a clause for the user if a head that no reading fits has Confluent's
// header, which most often comes before Avro.
func foreignRecords(head []byte) string {
	var header ConfluentHeader
	record := firstRecord(head)
	if _, err := header.parse(record, Msgpack); err != nil || header.score() < 0 { // the indexes are Protobuf's alone
		return ""
	}
	if len(firstRecord(record)) < len(record) { // a gRPC frame starts in the same way
		return ""
	}
	rest := "may be Avro, which is not read, or have another schema"
	if startsAsJSON(record[confluentFixed:]) {
		rest = "is JSON, which is read only without that header"
	}
	return fmt.Sprintf("the first record seems to start with Confluent's header, with the schema id %d, and what follows %s", header.SchemaID, rest)
}

// firstRecord returns the first message of a framing whose first frames are whole, or else all of head.
func firstRecord(head []byte) []byte {
	for _, framing := range []Framing{GRPC, BigEndian, LittleEndian, Hex, Base64, Delimited} {
		frames := newHeadReader(head, true, Reading{Proto, framing}, nil)
		f, damage := frames.Salvage()
		if f == nil || damage != nil || len(f.Message) == 0 {
			continue
		}
		first := bytes.Clone(f.Message)
		if _, damage = frames.Salvage(); damage == nil {
			return first
		}
	}
	return head
}

// encodedRun returns a clause for the user if a head that no reading fits is hex or base64.
func encodedRun(head []byte) string {
	const enough = 16 // characters
	text := bytes.TrimSpace(bytes.TrimPrefix(head, []byte(utf8Mark)))
	switch {
	case len(text) < enough:
	case len(bytes.TrimLeft(text, hexDigits+"\r\n")) == 0:
		return "if this hex is wrapped or spells whole frames, decode it first with xxd -r -p"
	case len(bytes.TrimLeft(text, base64Digits+"+/=\r\n")) == 0:
		return "if this base64 is wrapped or spells whole frames, as gRPC-Web text does, decode it first with base64 -d"
	}
	return ""
}
