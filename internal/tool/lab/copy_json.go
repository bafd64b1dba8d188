package lab

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"path"
)

const easyjsonGenerator = "harness/peer/easyjson/generator"

var easyjsonCopy = &typeCopy{
	dir: "easyjson", needs: []string{"./" + easyjsonGenerator}, method: "MarshalEasyJSON",
	draft: draftEasyjson, generate: generateEasyjson,
}

// draftEasyjson adds a program that shows the types to the generator, which works
// by reflection.
func draftEasyjson(d *draft) error {
	if d.User != nil {
		// A mirror wraps such a type in a struct, which would change its JSON.
		_, isStruct := d.User.Type.Underlying().(*types.Struct)
		if !isStruct || d.hasMethod("MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText") {
			return errors.New("it is measured only on structs that have no marshaling methods")
		}
	}
	d.files[d.dir+"/generate/main.go"] = fmt.Appendf(nil,
		"package main\n\nimport (\n\ttypes %q\n\t%q\n)\n\nfunc main() { generator.Main(types.Types) }\n",
		d.importPath(d.dir), path.Join(module, easyjsonGenerator))
	return d.listPrivate()
}

func generateEasyjson(ctx context.Context, l *Lab, d *draft) error {
	_, err := l.runGenerator(ctx, nil, "./"+path.Join(CopiesDir, d.dir, "generate"), path.Join(CopiesDir, d.privateDir(), "generated.go"))
	return err
}
