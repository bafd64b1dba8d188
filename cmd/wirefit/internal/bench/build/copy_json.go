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
func prepareEasyjson(src *sourceSet) error {
	if src.User != nil {
		switch t, err := src.describe(src.User.Name); {
		case err != nil:
			return err
		case t.Wrapped(): // so the mirror's JSON is not the user's
			return errors.New("it is measured only on structs that have no marshaling methods")
		case t.HasRecursiveCollection():
			return errors.New("its generator never ends on a slice or map that holds itself")
		}
	}
	src.files[src.dir+"/generate/main.go"] = fmt.Appendf(nil,
		"package main\n\nimport (\n\ttypes %q\n\t%q\n)\n\nfunc main() { generator.Main(types.Types) }\n",
		src.importPath(src.dir), path.Join(module, easyjsonGenerator))
	return src.listPrivate()
}

func generateEasyjson(ctx context.Context, w *Workspace, src *sourceSet) error {
	_, err := w.runGenerator(ctx, nil, "./"+path.Join(CopiesDir, src.dir, "generate"), path.Join(CopiesDir, src.privateDir(), "generated.go"))
	return err
}
