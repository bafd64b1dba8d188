package json

import (
	"sync/atomic"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
)

var referenceCalls atomic.Int64

func init() { jsonrules.ReferenceHook = func() { referenceCalls.Add(1) } }

// ReferenceCalls returns how often this package has turned to encoding/json.
func ReferenceCalls() int64 { return referenceCalls.Load() }
