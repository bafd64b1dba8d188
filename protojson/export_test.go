package protojson

import "sync/atomic"

var referenceCalls atomic.Int64

func init() { referenceHook = func() { referenceCalls.Add(1) } }

// ReferenceCalls returns how often this package has handed something to protobuf-go.
func ReferenceCalls() int64 { return referenceCalls.Load() }
