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
	codecs.PlainProtoTypes: protoPlainCopy,
	codecs.DeepCopyTypes:   copierCopy,
}

// ownCopy is the types as they are, for the codecs that work by reflection.
var ownCopy = &typeCopy{dir: "own", prepare: func(d *sourceSet) error {
	for _, root := range d.Roots {
		d.list(root, d.own(root))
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

	imports []string // of the list of types
	entries bytes.Buffer
}

func (m *typeSet) sourcesOf(c *typeCopy) (*sourceSet, error) {
	d := &sourceSet{typeSet: m, dir: c.dir, files: files{}}
	if err := d.copyFiles(TypesPackage); err != nil {
		return nil, err
	}
	if err := c.prepare(d); err != nil {
		return nil, err
	}
	list := fmt.Appendf(nil, "package types\n\nimport (\n\t%q\n", runnerPackage)
	for i, imported := range d.imports {
		list = fmt.Appendf(list, "\tp%d %q\n", i, imported)
	}
	d.files[d.dir+"/types.go"] = fmt.Appendf(list, ")\n\nvar Types = runner.Types{\n%s}\n", &d.entries)
	return d, nil
}

// copyFiles puts the package of [Types.Files] at dir.
func (d *sourceSet) copyFiles(dir string) (err error) {
	for name, source := range d.Files {
		if d.files[path.Join(dir, name)], err = addMsgpackTags(name, source); err != nil {
			return err
		}
	}
	return nil
}

// importPath is that of a folder beneath [CopiesDir].
func (m *typeSet) importPath(dir string) string { return path.Join(m.path, dir) }

// use returns the Go expression by which the list refers to a name of a package.
func (d *sourceSet) use(importPath, name string) string {
	if !slices.Contains(d.imports, importPath) {
		d.imports = append(d.imports, importPath)
	}
	return fmt.Sprintf("p%d.%s", slices.Index(d.imports, importPath), name)
}

// own returns the Go expression for a root as it is.
func (d *sourceSet) own(root string) string {
	switch {
	case d.User != nil:
		return d.use(d.User.Package.Path(), root)
	case root == "any":
		return root
	}
	return d.use(d.importPath(TypesPackage), root)
}

// list adds a root to the variable Types, given Go expressions for its type and for more
// fields of a runner.Type.
func (d *sourceSet) list(root, typ string, fields ...string) {
	fmt.Fprintf(&d.entries, "\t%q: {New: func() any { return new(%s) }, %s},\n", root, typ, strings.Join(fields, ", "))
}

// listBridged adds a root whose values reach the codec through a bridge.
func (d *sourceSet) listBridged(root string, bridge []byte, fields ...string) {
	dir := path.Join(d.dir, "bridge"+root)
	d.files[dir+"/bridge.go"] = bridge
	name := func(name string) string { return d.use(d.importPath(dir), name) }
	d.list(root, name("Carrier"), append(fields, fmt.Sprintf("Bridge: runner.NewBridge(%s, %s)", name("To"), name("From")))...)
}

// listMirrored adds a root by way of a copy without methods, in the package at dir.
func (d *sourceSet) listMirrored(root, dir string) error {
	t, err := d.describe(root)
	if err != nil {
		return err
	}
	mirror, faithful, err := t.Mirror(TypesPackage, root)
	if err != nil {
		return err
	}
	d.converts = d.converts || !faithful
	if d.files[dir+"/mirror.go"], err = addMsgpackTags("mirror.go", mirror); err != nil {
		return err
	}
	bridge, err := t.BridgeToMirror("bridge", d.importPath(dir), root)
	d.listBridged(root, bridge)
	return err
}

// privateDir is the package of the types that a generator adds methods to.
func (d *sourceSet) privateDir() string { return path.Join(d.dir, TypesPackage) }

// listPrivate adds every root by way of the package at privateDir.
func (d *sourceSet) listPrivate() error {
	if d.User != nil {
		return d.listMirrored(d.User.Name, d.privateDir())
	}
	for _, root := range d.Roots {
		if root == "any" {
			d.list(root, root)
		} else {
			d.list(root, d.use(d.importPath(d.privateDir()), root))
		}
	}
	return d.copyFiles(d.privateDir())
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

func (w *Workspace) writeCopy(ctx context.Context, c *typeCopy, d *sourceSet) error {
	if err := w.writeFiles(d.files); err != nil || c.generate == nil {
		return err
	}
	return c.generate(ctx, w, d)
}

// Generate writes the copies of the types that some formats' codecs take, generated
// code included, and replaces [CopiesDir] in a checkout with them.
func (w *Workspace) Generate(ctx context.Context, checkout string, types Types, formats ...string) error {
	m, err := w.newTypeSet(ctx, types)
	if err != nil {
		return err
	}
	for _, c := range codecs.All() {
		if !slices.Contains(formats, c.Format) {
			continue
		}
		needed := typeCopies[codecs.EntryOf(c).Types]
		d, err := m.sourcesOf(needed)
		if err == nil {
			err = w.writeCopy(ctx, needed, d)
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
