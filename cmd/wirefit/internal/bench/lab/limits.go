package lab

import (
	"path"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/bridge"
)

// Limits are what it costs to make a codec's results with nothing to parse or
// format. Either is nil if it could not be measured.
type Limits struct {
	// Value is a deep copy of the value by typed code, with an allocation for each string,
	// slice, map and pointer. A decoder that allocates less often can beat it.
	Value *Figures `json:"deep_copy,omitempty"`
	// Bytes is a copy of the encoded message into a fresh buffer.
	Bytes *Figures `json:"copy_bytes,omitempty"`
	// Reason says why there are neither.
	Reason string `json:"reason,omitempty"`
}

var copierCopy = &typeCopy{dir: "copier", draft: draftCopier}

// newCopier returns the entrant that measures the limits in the codecs' rounds, if a
// workload asks for them. It calls no codec, so any adapter will do.
func (r *run) newCopier() *entrant {
	if !slices.ContainsFunc(r.Workloads, func(w Workload) bool { return w.Limits }) {
		return nil
	}
	e := r.newEntrant(Codec{Name: "copying", Format: r.formats()[0], adapter: "stdjson.Codec", copy: copierCopy})
	for i, w := range r.Workloads {
		if !w.Limits {
			e.cells[i].status = Skipped
		}
	}
	return e
}

func (r *run) limits(workload int) *Limits {
	if !r.Workloads[workload].Limits {
		return nil
	}
	c := r.copier.cells[workload]
	if !c.status.Timed() {
		return &Limits{Reason: c.reason}
	}
	return &Limits{Value: figures(c.decode), Bytes: figures(c.encode)}
}

// draftCopier lists the plain types, each with its deep copy.
func draftCopier(d *draft) error {
	derived, err := d.derived()
	if err != nil {
		return err
	}
	dir := path.Join(d.dir, "deep")
	if d.files[dir+"/deep.go"], err = bridge.DeepCopies("deep", derived); err != nil {
		return err
	}
	for _, root := range d.protoRoots() {
		if !slices.Contains(d.Roots, root) {
			d.list(root, "any") // it has only bytes to copy
			continue
		}
		copier := "Copy: " + d.use(d.importPath(dir), bridge.CopyFunc(root))
		if _, given := d.Protos[root]; !given {
			d.list(root, d.own(root), copier)
			continue
		}
		importPath, name, err := d.protoc(root, protobufDir)
		if err != nil {
			return err
		}
		d.listGiven(root, d.own(root), d.use(importPath, name), copier)
	}
	return nil
}
