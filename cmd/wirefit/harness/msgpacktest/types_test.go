// Package msgpacktest tests the MessagePack codec against its peers.
package msgpacktest

import "time"

//go:generate go run -modfile=../peers.mod github.com/tinylib/msgp -file types_test.go -o types_gen_test.go -tests=false -io=false

//msgp:tuple Point

// A Record has a field of each kind that both msgp and the codec support.
type Record struct {
	Stamp   `msg:",flatten"`
	ID      uint64           `msg:"id"`
	Small   int8             `msg:"small"`
	Wide    int64            `msg:"wide"`
	Ratio   float32          `msg:"ratio"`
	Note    *string          `msg:"note,omitempty"`
	Done    bool             `msg:"done,omitempty"`
	Blob    []byte           `msg:"blob,allownil"`
	Hash    [4]byte          `msg:"hash"`
	Path    []Point          `msg:"path,allownil"`
	Counts  map[string]int32 `msg:"counts,allownil"`
	Next    *Record          `msg:"next"`
	Open    any              `msg:"open"`
	Wait    time.Duration
	Skipped string `msg:"-"`
}

// A Stamp is embedded.
type Stamp struct {
	Author string `msg:"author"`
}

// A Point is an array on the wire.
type Point struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // a marker
	X, Y     float64
}

// An Event holds a time, which msgp writes as its own extension 5.
type Event struct {
	At time.Time `msg:"at"`
}
