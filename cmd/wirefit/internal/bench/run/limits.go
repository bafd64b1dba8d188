package run

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// newCopier returns the variant that measures the limits, in the same rounds as the codecs.
func (s *session) newCopier(p *build.Program) *variant {
	v := s.newVariant(p)
	for i, w := range s.Workloads {
		if !w.Limits {
			v.cells[i].status = result.Skipped
		}
	}
	return v
}

func (s *session) limits(workload int) *result.Limits {
	if !s.Workloads[workload].Limits {
		return nil
	}
	c := s.copier.cells[workload]
	if !c.status.Timed() {
		return &result.Limits{Reason: c.reason}
	}
	return &result.Limits{Value: figures(c.decode), Bytes: figures(c.encode)}
}
