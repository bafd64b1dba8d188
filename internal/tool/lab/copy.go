package lab

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

const (
	// CopiesDir is the folder of the module that holds the copies of the types.
	// Its underscore hides it from go:embed and from patterns.
	CopiesDir = "harness/_run"

	runnerPackage = module + "/harness/runner"
)

// files are sources by their slash-separated names in the module.
type files map[string][]byte

// A typeCopy is the measured types as some codecs need them. Generated methods
// would be picked up by other libraries, so each generator has its own. The
// package at dir lists the types as the variable Types.
type typeCopy struct {
	dir   string
	needs []string // packages to download, beside a codec's adapter
	// sources returns all that can be made without running another program.
	sources func(dir string, types Types) (files, error)
	// generate, if set, then adds a generator's code, by "go run" with command.
	generate func(ctx context.Context, l *Lab, c *typeCopy, types Types) error
	command  []string
	unable   string // continues "cannot take the type T" with the cause, if there is only one
}

func (c *typeCopy) files(types Types) (files, error) { return c.sources(c.dir, types) }

// runGenerator returns what the copy's generator prints.
func (c *typeCopy) runGenerator(ctx context.Context, l *Lab, stdin io.Reader) ([]byte, error) {
	return l.tool.pipe(ctx, stdin, io.Discard, append([]string{"run", "-mod=readonly", "-buildvcs=false"}, c.command...)...)
}

func (l *Lab) writeCopy(ctx context.Context, c *typeCopy, types Types, sources files) error {
	for name, data := range sources {
		if err := l.writeFile(name, data); err != nil {
			return err
		}
	}
	if c.generate == nil {
		return nil
	}
	return c.generate(ctx, l, c, types)
}

// Generate writes the copies of the types that a format's codecs take, generated
// code included, for [Lab.Export].
func (l *Lab) Generate(ctx context.Context, format string, types Types) error {
	for _, c := range codecs {
		if c.Format != format {
			continue
		}
		sources, err := c.copy.files(types)
		if err == nil {
			err = l.writeCopy(ctx, c.copy, types, sources)
		}
		if err != nil {
			return fmt.Errorf("generating code for %s: %w", c.Name, err)
		}
	}
	return nil
}

// Export replaces [CopiesDir] in a checkout with what the Lab has generated.
func (l *Lab) Export(checkout string) error {
	to := filepath.Join(checkout, CopiesDir)
	if err := os.RemoveAll(to); err != nil {
		return err
	}
	return os.CopyFS(to, os.DirFS(filepath.Join(l.moduleDir(), CopiesDir)))
}

// A typeList is the source of the package that lists a copy's types.
type typeList struct {
	imports map[string]string // paths by name
	entries bytes.Buffer
}

// use imports a package of this module, and returns the name that it has there.
func (t *typeList) use(dir string) string {
	if t.imports == nil {
		t.imports = map[string]string{}
	}
	t.imports[path.Base(dir)] = path.Join(module, dir)
	return path.Base(dir)
}

// plain returns the Go expression for a root of the package beneath dir.
func (t *typeList) plain(dir, root string) string {
	if root == "any" {
		return root
	}
	return t.use(path.Join(dir, TypesPackage)) + "." + root
}

// add lists a root, given Go expressions for its type and its referee.
func (t *typeList) add(root, typ, referee string) {
	fmt.Fprintf(&t.entries, "\t%q: {New: func() any { return new(%s) }, Referee: %s},\n", root, typ, referee)
}

func (t *typeList) source() []byte {
	b := fmt.Appendf(nil, "package types\n\nimport (\n\t%q\n", runnerPackage)
	for _, name := range slices.Sorted(maps.Keys(t.imports)) {
		b = fmt.Appendf(b, "\t%s %q\n", name, t.imports[name])
	}
	return fmt.Appendf(b, ")\n\nvar Types = runner.Types{\n%s}\n", &t.entries)
}

// plainSources returns the types as they are, with a list that gives each root
// the referee named by a Go expression.
func plainSources(dir string, types Types, referee func(list *typeList, root string) string) files {
	var list typeList
	for _, root := range types.Roots {
		list.add(root, list.plain(dir, root), referee(&list, root))
	}
	sources := files{dir + "/types.go": list.source()}
	for name, data := range types.Files {
		sources[path.Join(dir, TypesPackage, name)] = data
	}
	return sources
}
