package prototest

import (
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// Run is [enginetest.Run], with fewer rounds under the race detector, which
// makes each ten times slower.
func Run(t *testing.T, n int, round func(enginetest.Rand) error) bool {
	t.Helper()
	if enginetest.Race {
		n = (n + 7) / 8
	}
	return enginetest.Run(t, n, round)
}
