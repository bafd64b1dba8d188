package build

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
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

const (
	// CopiesDir is the folder of the module that holds the copies of the types.
	// Its underscore hides it from go:embed and from patterns.
	CopiesDir = harnessDir + "/_run"

	runnerPackage = module + "/" + harnessDir + "/runner"
)

// files are sources by their slash-separated names beneath [CopiesDir].
type files map[string][]byte

// A typeCopy is the measured types as some codecs need them. Generated methods
// would be picked up by other libraries, so each generator has its own. The
// package at dir lists the types as the variable Types.
type typeCopy struct {
	dir   string
	needs []string // packages to download, besides a codec's adapter
	// prepare fills in all that can be made without running another program.
	prepare func(d *sourceSet) error
	// generate, if set, then adds a generator's code.
	generate func(ctx context.Context, w *Workspace, d *sourceSet) error
	// method is one that the generator writes. A user's type that has it needs no copy.
	method      string
	unsupported string // continues "cannot take the type T" with the cause, if there is only one
}

var typeCopies = map[codecs.TypeCopy]*typeCopy{
	codecs.OwnTypes:        ownCopy,
	codecs.EasyjsonTypes:   easyjsonCopy,
	codecs.MsgpTypes:       msgpCopy,
	codecs.ProtocTypes:     protobufCopy,
	codecs.VtprotobufTypes: vtprotobufCopy,
	codecs.PooledTypes:     pooledCopy,
	codecs.OpaqueTypes:     opaqueCopy,
	codecs.PlainProtoTypes: protoPlainCopy,
	codecs.AvroTypes:       avroCopy,
	codecs.DeepCopyTypes:   copierCopy,
}

// ownCopy is the types as they are, for the codecs that work by reflection.
var ownCopy = &typeCopy{dir: "own", prepare: func(src *sourceSet) error {
	for _, root := range src.Roots {
		src.list(root, src.own(root))
	}
	return nil
}}

// A sourceSet is the sources of a typeCopy.
type sourceSet struct {
	*typeSet
	dir   string
	files files
	// converts marks a copy that the user could not get by adding tags or running a generator,
	// and so would have to convert to.
	converts bool
	standIn  string // as in [result.Behaviour]

	imports []string // of the list of types
	entries bytes.Buffer
}

func (set *typeSet) sourcesOf(c *typeCopy) (*sourceSet, error) {
	src := &sourceSet{typeSet: set, dir: c.dir, files: files{}}
	if err := src.copyFiles(TypesPackage); err != nil {
		return nil, err
	}
	if err := c.prepare(src); err != nil {
		return nil, err
	}
	list := fmt.Appendf(nil, "package types\n\nimport (\n\t%q\n", runnerPackage)
	for i, imported := range src.imports {
		list = fmt.Appendf(list, "\tp%d %q\n", i, imported)
	}
	src.files[src.dir+"/types.go"] = fmt.Appendf(list, ")\n\nvar Types = runner.Types{\n%s}\n", &src.entries)
	return src, nil
}

// copyFiles puts the package of [Types.Files] at dir.
func (src *sourceSet) copyFiles(dir string) (err error) {
	for name, source := range src.Files {
		if src.files[path.Join(dir, name)], err = addMsgpackTags(name, source); err != nil {
			return err
		}
	}
	return nil
}

// importPath is that of a folder beneath [CopiesDir].
func (set *typeSet) importPath(dir string) string { return path.Join(set.path, dir) }

// use returns the Go expression by which the list refers to a name of a package.
func (src *sourceSet) use(importPath, name string) string {
	if !slices.Contains(src.imports, importPath) {
		src.imports = append(src.imports, importPath)
	}
	return fmt.Sprintf("p%d.%s", slices.Index(src.imports, importPath), name)
}

// own returns the Go expression for a root as it is.
func (src *sourceSet) own(root string) string {
	switch {
	case src.User != nil:
		return src.use(src.User.Package.Path(), src.User.Exported)
	case root == "any":
		return root
	}
	return src.use(src.importPath(TypesPackage), root)
}

// list adds a root to the variable Types, given Go expressions for its type and for more
// fields of a runner.Type.
func (src *sourceSet) list(root, typ string, fields ...string) {
	fmt.Fprintf(&src.entries, "\t%q: {New: func() any { return new(%s) }, %s},\n", root, typ, strings.Join(fields, ", "))
}

// listBridged adds a root whose values reach the codec through a bridge.
func (src *sourceSet) listBridged(root string, bridge []byte, fields ...string) {
	dir := path.Join(src.dir, "bridge"+root)
	src.files[dir+"/bridge.go"] = bridge
	name := func(name string) string { return src.use(src.importPath(dir), name) }
	src.list(root, name("Target"), append(fields, fmt.Sprintf("Bridge: runner.NewBridge(%s, %s)", name("To"), name("From")))...)
}

// listMirrored adds a root by way of a copy without methods, in the package at dir.
func (src *sourceSet) listMirrored(root, dir string) error {
	t, err := src.describe(root)
	if err != nil {
		return err
	}
	mirror, faithful, err := t.Mirror(TypesPackage, root)
	if err != nil {
		return err
	}
	if src.converts = src.converts || !faithful; !faithful && src.User != nil {
		src.standIn = "a copy of " + root + " that holds some fields in the form of their JSON"
	}
	if src.files[dir+"/mirror.go"], err = addMsgpackTags("mirror.go", mirror); err != nil {
		return err
	}
	bridge, err := t.BridgeToMirror("bridge", src.importPath(dir), root)
	src.listBridged(root, bridge)
	return err
}

// privateDir is the package of the types that a generator adds methods to.
func (src *sourceSet) privateDir() string { return path.Join(src.dir, TypesPackage) }

// listPrivate adds every root by way of the package at privateDir.
func (src *sourceSet) listPrivate() error {
	if src.User != nil {
		return src.listMirrored(src.User.Name, src.privateDir())
	}
	for _, root := range src.Roots {
		if root == "any" {
			src.list(root, root)
		} else {
			src.list(root, src.use(src.importPath(src.privateDir()), root))
		}
	}
	return src.copyFiles(src.privateDir())
}

// runGenerator returns what "go run" prints.
func (w *Workspace) runGenerator(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	tool := w.tool
	tool.Stdin = stdin
	return tool.build(ctx, "run", args...)
}

func (w *Workspace) writeFiles(sources files) error {
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if err := w.writeFile(path.Join(CopiesDir, name), sources[name]); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) writeCopy(ctx context.Context, c *typeCopy, src *sourceSet) error {
	if err := w.writeFiles(src.files); err != nil || c.generate == nil {
		return err
	}
	return c.generate(ctx, w, src)
}

// Generate writes the copies of the types that some formats' codecs take, generated
// code included, and replaces [CopiesDir] in a checkout with them.
func (w *Workspace) Generate(ctx context.Context, checkout string, types Types, formats ...string) error {
	b, err := w.NewBuilder(ctx, types, Options{})
	if err != nil {
		return err
	}
	written := map[*typeCopy]bool{}
	for _, c := range codecs.Suite(formats...) {
		needed := typeCopies[codecs.EntryOf(c).Types]
		if written[needed] {
			continue
		}
		written[needed] = true
		src, err := b.types.sourcesOf(needed)
		if err == nil {
			err = w.writeCopy(ctx, needed, src)
		}
		if err != nil {
			return fmt.Errorf("generating code for %s: %w", c.Name, err)
		}
	}
	to := filepath.Join(checkout, CopiesDir)
	if err := os.RemoveAll(to); err != nil {
		return err
	}
	return os.CopyFS(to, os.DirFS(filepath.Join(w.moduleDir(), CopiesDir)))
}
