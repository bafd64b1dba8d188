package build

import (
	"path"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/bridge"
)

var copierCopy = &typeCopy{dir: "copier", prepare: prepareCopier}

// prepareCopier lists the plain types, each with its deep copy.
func prepareCopier(src *sourceSet) error {
	described, err := src.described()
	if err != nil {
		return err
	}
	dir := path.Join(src.dir, "deep")
	if src.files[dir+"/deep.go"], err = bridge.DeepCopies("deep", described); err != nil {
		return err
	}
	for _, root := range src.protoRoots() {
		if !slices.Contains(src.Roots, root) {
			src.list(root, "any") // it has only bytes to copy
			continue
		}
		copier := "Copy: " + src.use(src.importPath(dir), bridge.CopyFunc(root))
		if _, given := src.Protos[root]; !given {
			src.list(root, src.own(root), copier)
			continue
		}
		importPath, name, err := src.protoc(root, protobufDir)
		if err != nil {
			return err
		}
		src.listGiven(root, src.own(root), src.use(importPath, name), copier)
	}
	return nil
}
