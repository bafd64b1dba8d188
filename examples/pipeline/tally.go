package main

import "fmt"

// A tally counts the records of each format, and their bytes.
type tally struct {
	json, protobuf struct{ records, bytes int }
}

func (t *tally) add(value []byte) {
	format := &t.json
	if isProtobuf(value) {
		format = &t.protobuf
	}
	format.records++
	format.bytes += len(value)
}

func (t tally) String() string {
	return fmt.Sprintf("%d JSON records in %d bytes, %d Protobuf records in %d bytes",
		t.json.records, t.json.bytes, t.protobuf.records, t.protobuf.bytes)
}
