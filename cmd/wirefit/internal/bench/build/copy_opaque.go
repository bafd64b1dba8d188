package build

import (
	"fmt"
	"path"
)

// opaqueCopy is protoc-gen-go's code as edition 2024 has it by default: the opaque API, with
// presence on singular scalars.
var opaqueCopy = &typeCopy{dir: "opaque", needs: []string{"./" + protobufAdapter}, prepare: prepareOpaque}

func prepareOpaque(src *sourceSet) error {
	for _, root := range src.protoRoots() {
		if err := src.listOpaque(root); err != nil {
			return err
		}
	}
	return nil
}

// listOpaque adds a root. The values of a Go type reach it by way of the open API, whose fields
// a bridge can set. One program then has both messages, so their packages differ.
func (src *sourceSet) listOpaque(root string) error {
	p, err := src.message(root, "opaque."+protoPackage(root))
	if err != nil {
		return err
	}
	if p.Files, err = p.Files.WithPresence(); err != nil {
		return err
	}
	importPath, name, err := src.addCode(p, append(src.layout(p, src.dir), "default_api_level=API_OPAQUE"))
	if err != nil {
		return err
	}
	opaque := src.use(importPath, name)
	if _, given := src.Protos[root]; given {
		src.listGiven(root, opaque, opaque)
		return nil
	}
	bridge, err := src.bridgeToGenerated(root, protobufDir)
	if err != nil {
		return err
	}
	dir := path.Join(src.dir, "bridge"+root)
	src.files[dir+"/bridge.go"] = bridge
	step := func(name string) string {
		return fmt.Sprintf("%s[%s](%s)", src.adapterFunc(name+"Opaque"), opaque, src.use(src.importPath(dir), name))
	}
	src.list(root, opaque, "Validate: "+src.adapterFunc("RejectUnknown"), fmt.Sprintf("Bridge: runner.NewBridge(%s, %s)", step("To"), step("From")))
	return nil
}
