package workload

import (
	"math"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

func (s source) config() model.Config { return s.configTree(200) }

// configTree returns a tree of exactly n objects.
func (s source) configTree(n int) model.Config {
	node := model.Config{
		Name:      s.phrase(1, 3, "_"),
		Enabled:   s.chance(70),
		TimeoutMs: int32(s.digits(1, 3) * 50),
		Weight:    float64(s.between(0, 100)) / 100,
	}
	if n == 1 {
		node.Value = s.pick(s.phrase(1, 2, "-"), "/etc/"+s.phrase(1, 3, "/"), s.url())
	}
	for left := n - 1; left > 0; {
		size := s.between(1, min(left, n/2))
		node.Children = append(node.Children, s.configTree(size))
		left -= size
	}
	return node
}

func (s source) floats() model.Floats {
	return model.Floats{
		Short: listOf(s.between(50, 450), func() float64 {
			return s.sign() * float64(s.digits(1, 6)) / math.Pow10(s.between(1, 3))
		}),
		Full: listOf(s.between(50, 450), func() float64 {
			return s.sign() * s.Float64() * math.Pow10(s.between(-4, 6))
		}),
	}
}

func (s source) sign() float64 {
	if s.chance(30) {
		return -1
	}
	return 1
}
