package json

import "sync/atomic"

var referenceCalls atomic.Int64

func init() { referenceHook = func() { referenceCalls.Add(1) } }

// ReferenceCalls returns how often this package has turned to encoding/json.
func ReferenceCalls() int64 { return referenceCalls.Load() }
