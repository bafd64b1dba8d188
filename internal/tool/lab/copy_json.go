package lab

import (
	"context"
	"fmt"
	"path"
)

const easyjsonGenerator = "harness/peer/easyjson/generator"

var (
	jsonCopy     = &typeCopy{dir: CopiesDir + "/json", sources: jsonSources}
	easyjsonCopy = &typeCopy{
		dir: CopiesDir + "/easyjson", needs: []string{"./" + easyjsonGenerator},
		sources: easyjsonSources, generate: generateEasyjson, command: []string{"./" + CopiesDir + "/easyjson/generate"},
	}
)

func jsonSources(dir string, types Types) (files, error) {
	return plainSources(dir, types, func(*typeList, string) string { return "nil" }), nil
}

// easyjsonSources adds a program that shows the types to the generator, which
// works by reflection.
func easyjsonSources(dir string, types Types) (files, error) {
	sources, err := jsonSources(dir, types)
	sources[dir+"/generate/main.go"] = fmt.Appendf(nil,
		"package main\n\nimport (\n\ttypes %q\n\t%q\n)\n\nfunc main() { generator.Main(types.Types) }\n",
		path.Join(module, dir), path.Join(module, easyjsonGenerator))
	return sources, err
}

func generateEasyjson(ctx context.Context, l *Lab, c *typeCopy, _ Types) error {
	code, err := c.runGenerator(ctx, l, nil)
	if err != nil {
		return err
	}
	return l.writeFile(path.Join(c.dir, TypesPackage, "generated.go"), code)
}
