package marshal

import (
	"testing"

	"github.com/wirefit/wirefit/internal/engine/fault"
)

func TestAHintGrowsAndRecovers(t *testing.T) {
	var h Hint
	var s State
	review := func(n int) {
		for range retryPeriod {
			s.Review(&h, n)
		}
	}
	for i, step := range []struct {
		do   func()
		want int
	}{
		{func() { review(1) }, 0},
		{h.Allow, Small},
		{func() { h.Failed(Small) }, Medium},
		{func() { h.Failed(Medium) }, tooLarge},
		{func() { review(Medium) }, tooLarge},
		{func() { review(1) }, Medium},
	} {
		if step.do(); h.Space() != step.want {
			t.Fatalf("step %d: the space is %d, want %d", i, h.Space(), step.want)
		}
	}
}

func TestExtendLeavesSpaceOnlyWhenItGrows(t *testing.T) {
	message := make([]byte, 64)
	if out := Extend(nil, message); cap(out)-len(out) < MinSpare {
		t.Errorf("%d bytes are spare", cap(out)-len(out))
	}
	if exact := make([]byte, 64); &Extend(exact[:0], message)[0] != &exact[0] {
		t.Error("a slice with room was replaced")
	}
}

func TestAKernelStopsNestingWhileItWastesWork(t *testing.T) {
	s := State{Abandoned: 10 * Medium}
	if s.Levels(Medium, fault.MaxDepth) != 0 || s.Levels(100*Medium, fault.MaxDepth) == 0 || s.Levels(100*Medium, CycleDepthLeft) != 0 {
		t.Error("the levels do not follow the waste and the depth")
	}
}
