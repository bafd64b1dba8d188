package proto

import "sync/atomic"

var refereeCalls atomic.Int64

func init() { refereeHook = func() { refereeCalls.Add(1) } }

// RefereeCalls returns how often this package has handed a message to protobuf-go.
func RefereeCalls() int64 { return refereeCalls.Load() }
