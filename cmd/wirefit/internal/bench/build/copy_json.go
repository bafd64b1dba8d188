package build

import (
	"context"
	"errors"
	"fmt"
	"path"
)

const easyjsonGenerator = harnessDir + "/peer/easyjson/generator"

var easyjsonCopy = &typeCopy{
	dir: "easyjson", needs: []string{"./" + easyjsonGenerator}, method: "MarshalEasyJSON",
	prepare: prepareEasyjson, generate: generateEasyjson,
}

// prepareEasyjson adds a program that shows the types to the generator, which works
// by reflection.
func prepareEasyjson(d *sourceSet) error {
	if d.User != nil {
		switch t, err := d.describe(d.User.Name); {
		case err != nil:
			return err
		case t.Wrapped(): // so the mirror's JSON is not the user's
			return errors.New("it is measured only on structs that have no marshaling methods")
		case t.HasRecursiveCollection():
			return errors.New("its generator never ends on a slice or map that holds itself")
		}
	}
	d.files[d.dir+"/generate/main.go"] = fmt.Appendf(nil,
		"package main\n\nimport (\n\ttypes %q\n\t%q\n)\n\nfunc main() { generator.Main(types.Types) }\n",
		d.importPath(d.dir), path.Join(module, easyjsonGenerator))
	return d.listPrivate()
}

func generateEasyjson(ctx context.Context, w *Workspace, d *sourceSet) error {
	_, err := w.runGenerator(ctx, nil, "./"+path.Join(CopiesDir, d.dir, "generate"), path.Join(CopiesDir, d.privateDir(), "generated.go"))
	return err
}
