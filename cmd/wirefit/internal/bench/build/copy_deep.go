package build

import (
	"path"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/bridge"
)

var copierCopy = &typeCopy{dir: "copier", prepare: prepareCopier}

// prepareCopier lists the plain types, each with its deep copy.
func prepareCopier(d *sourceSet) error {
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
