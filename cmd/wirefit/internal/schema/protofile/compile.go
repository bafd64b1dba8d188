package protofile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile/experimental/ast"
	"github.com/bufbuild/protocompile/experimental/fdp"
	"github.com/bufbuild/protocompile/experimental/ir"
	"github.com/bufbuild/protocompile/experimental/parser"
	"github.com/bufbuild/protocompile/experimental/report"
	"github.com/bufbuild/protocompile/experimental/source"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
)

// An Opener returns the text of the file that imports know by a name, and the path by which
// errors call it. If its error is [fs.ErrNotExist], a file that comes with protoc may stand in.
type Opener func(name string) (path, text string, err error)

// Compile compiles the named files of root, and returns them in that order.
// Imports are looked up in root, and then among the files that come with protoc.
func Compile(root fs.FS, names ...string) (Files, error) {
	return CompileFrom(func(name string) (string, string, error) {
		text, err := fs.ReadFile(root, name)
		return name, string(text), err
	}, names...)
}

// CompileText is [Compile] for texts by file name. It returns all of them, in
// the order of their names.
func CompileText(texts map[string]string) (Files, error) {
	return CompileFrom(func(name string) (string, string, error) {
		if text, ok := texts[name]; ok {
			return name, text, nil
		}
		return "", "", notFound(name)
	}, slices.Sorted(maps.Keys(texts))...)
}

// CompileBeside is [Compile] for one text, which may use the types of files that are
// compiled already.
func CompileBeside(name, text string, imports Files) (Files, error) {
	imports = imports.WithImports()
	compiled, err := compile(func(wanted string) (string, string, error) {
		if wanted == name {
			return name, text, nil
		} else if file := imports.Named(wanted); file != nil && !WellKnown(wanted) {
			return wanted, outline(file), nil
		}
		return "", "", notFound(wanted)
	}, name)
	if err != nil {
		return nil, err
	}
	return link(compiled, imports, name)
}

// CompileFrom is [Compile] for the files that open returns.
func CompileFrom(open Opener, names ...string) (Files, error) {
	compiled, err := compile(open, names...)
	if err != nil {
		return nil, err
	}
	return link(compiled, nil, names...)
}

func notFound(name string) error { return &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist} }

// Every file needs descriptor.proto, which takes far longer to compile than most. So all
// compilations share it, and with it a session. protocompile's package incremental keeps
// a result for one set of sources only, and so is not used.
var (
	session         ir.Session
	descriptorProto = sync.OnceValues(func() (*ir.File, error) {
		file, err := source.WKTs().Open(ir.DescriptorProtoPath)
		if err != nil {
			return nil, err
		}
		found := new(report.Report)
		parsed, _ := parser.Parse(ir.DescriptorProtoPath, file, found)
		lowered, _ := session.Lower(parsed, found, nil) // it has no imports
		return lowered, new(compiler).firstError(found)
	})
)

// A compiler compiles each file once, after its imports, and stops at the first error.
type compiler struct {
	open    Opener
	done    map[string]*ir.File
	pending []string                // the chain of imports that leads to the current file
	sources map[string]*source.File // by path, for errors
	custom  []*ir.File              // all that is done, but the well-known files
}

// compile returns the descriptors of the named files and of all that they import, apart
// from the well-known files that open does not have.
func compile(open Opener, names ...string) ([]*descriptorpb.FileDescriptorProto, error) {
	c := &compiler{open: open, done: map[string]*ir.File{}, sources: map[string]*source.File{}}
	for _, name := range names {
		if _, err := c.file(name); err != nil {
			return nil, err
		}
	}
	var found report.Report
	ir.DedupExportedSymbols(&found, c.custom...)
	ir.DedupExtensions(&found, c.custom...)
	if err := c.firstError(&found); err != nil {
		return nil, err
	}
	descriptors := make([]*descriptorpb.FileDescriptorProto, len(c.custom))
	for i, file := range c.custom {
		// The compiler leaves options as unknown fields, until they are read from the wire.
		wire, err := fdp.DescriptorProtoBytes(file, fdp.IncludeSourceCodeInfo(true))
		descriptors[i] = new(descriptorpb.FileDescriptorProto)
		if err := cmp.Or(err, proto.Unmarshal(wire, descriptors[i])); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path(), err)
		}
		attachComments(descriptors[i].GetSourceCodeInfo().GetLocation(), file.AST().Stream())
	}
	return descriptors, nil
}

func (c *compiler) file(name string) (file *ir.File, err error) {
	if file := c.done[name]; file != nil {
		return file, nil
	}
	if i := slices.Index(c.pending, name); i >= 0 {
		return nil, fmt.Errorf("the imports form a cycle: %s → %s", strings.Join(c.pending[i:], " → "), name)
	}
	path, text, err := c.open(name)
	from, standard := source.NewFile(path, withValidComments(text)), errors.Is(err, fs.ErrNotExist) && Standard(name)
	if standard && name == ir.DescriptorProtoPath {
		return descriptorProto()
	} else if standard {
		from, err = source.WKTs().Open(name)
	}
	if err != nil {
		return nil, err
	}
	if file, err = c.lower(name, from); err != nil {
		return nil, err
	}
	if c.done[name] = file; !standard || !WellKnown(name) {
		c.custom = append(c.custom, file)
	}
	return file, nil
}

// lower parses a file, compiles its imports, and resolves its names and options.
func (c *compiler) lower(name string, from *source.File) (*ir.File, error) {
	c.sources[from.Path()], c.pending = from, append(c.pending, name)
	defer func() { c.pending = c.pending[:len(c.pending)-1] }()
	if err := checkText(from); err != nil {
		return nil, err
	}
	found := &report.Report{Options: report.Options{SuppressWarnings: true}}
	parsed, _ := parser.Parse(name, from, found)
	if err := c.firstError(found); err != nil {
		return nil, err
	}
	var failed error
	file, _ := session.Lower(parsed, found, func(_ int, imported string, by ast.DeclImport) (file *ir.File, _ error) {
		if by.IsZero() {
			return descriptorProto()
		}
		if failed == nil {
			file, failed = c.file(imported)
			failed = placeAt(by.ImportPath().Span(), failed)
		}
		return file, failed
	})
	return file, cmp.Or(failed, c.firstError(found))
}
