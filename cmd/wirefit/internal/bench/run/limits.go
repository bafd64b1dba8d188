package run

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// newCopier returns the variant that measures the limits, in the same rounds as the codecs.
func (r *session) newCopier(p *build.Program) *variant {
	e := r.newVariant(p)
	for i, w := range r.Workloads {
		if !w.Limits {
			e.cells[i].status = result.Skipped
		}
	}
	return e
}

func (r *session) limits(workload int) *result.Limits {
	if !r.Workloads[workload].Limits {
		return nil
	}
	c := r.copier.cells[workload]
	if !c.status.Timed() {
		return &result.Limits{Reason: c.reason}
	}
	return &result.Limits{Value: figures(c.decode), Bytes: figures(c.encode)}
}
