//go:build !go1.27 || !goexperiment.jsonv2

package json

import "github.com/wirefit/wirefit/internal/engine/mem"

// Without encoding/json/v2 there are no rules of that version, and nothing calls these.

type (
	decoderV2 struct{}
	planV2    struct{} //nolint:unused // see its field
	objectV2  struct{} //nolint:unused // likewise
)

func (decoderV2) inV2() bool { return false }

func (decoderV2) stopFollowing() {}

func (decoderV2) methodFailedV2(any, *mem.Type, int) int { return failed }

func (decoderV2) runKernelV2(*decodePlan, mem.Pointer, int, int, int) (end, count int) {
	return failed, 0
}

func decodeByReference(*decoder, *decodePlan, mem.Pointer, int, int) int { return failed }

func (plan *decodePlan) useDecoderMethod() { plan.needsReference = true }
