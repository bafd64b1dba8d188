package build

import (
	"context"
	"errors"
	"go/types"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/bridge"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// TypesPackage is the name of the package that declares the measured types.
const TypesPackage = "model"

// Types are what workloads decode into, by the names of their roots.
type Types struct {
	// Files, by base name, are a package named [TypesPackage] that imports only the
	// standard library.
	Files map[string][]byte
	Roots []string // types of that package; "any" is allowed for JSON
	// User replaces Files with a type of the user's, whose name is the one root.
	User *gotype.Loaded
	// Overlay replaces or adds files of the user's, by their absolute paths.
	Overlay map[string][]byte
	// Tags has the tag of each field that Overlay gives a number.
	Tags map[*types.Var]reflect.StructTag
	Kind Kind // of the user's type
	// FromWire says that the values of the user's generated message are loaded from Protobuf,
	// and OnlyProtobuf that they do not pass through encoding/json at all.
	FromWire, OnlyProtobuf bool
	// Samples decide the precision of Avro's times. Those of a user's type let the schema of its
	// mirror omit the wrappers for nulls that never occur.
	Samples [][]byte
	// Protos gives a root the message that Protobuf takes, in place of one that is
	// generated from its Go type. Such a root need not be among Roots.
	Protos map[string]Proto
}

// A Proto is a message and the files that declare it.
type Proto struct {
	Files   protofile.Files
	Message protoreflect.FullName
	Plain   bool // the root's Go type is a plain struct for exactly this message
	// Code names the generated code, for roots that have the same Files: a program can register
	// a file only once. Empty means the root's name.
	Code string

	binding *bridge.Binding // to the root's Go type, unless the message is given
}

// A typeSet is Types as the sources of a harness refer to them.
type typeSet struct {
	Types
	path string // the import path of [CopiesDir]
	// identity is a hash of the sources outside the Workspace that the programs are built
	// from.
	identity string
	// described has a description of each root. Only some codecs need that, and it takes time.
	described func() (map[string]*bridge.Type, error)
	schemas   schemaSource
}

func (w *Workspace) newTypeSet(ctx context.Context, t Types) (*typeSet, error) {
	set := &typeSet{Types: t, path: path.Join(module, CopiesDir)}
	set.described = sync.OnceValues(func() (map[string]*bridge.Type, error) { return set.describeAll(ctx) })
	if t.User != nil {
		return set, w.join(ctx, set)
	}
	return set, nil
}

func (set *typeSet) describeAll(ctx context.Context) (map[string]*bridge.Type, error) {
	if u := set.User; u != nil {
		t := bridge.New(u.Type, u.Package, u.Name).KnownAs(u.Exported)
		if set.Samples != nil {
			t.Fit(set.Samples)
		}
		return map[string]*bridge.Type{u.Name: t}, nil
	}
	pkg, err := gotype.Check(ctx, path.Join(set.path, TypesPackage), set.Files)
	if err != nil {
		return nil, err
	}
	described := map[string]*bridge.Type{}
	for _, root := range set.Roots {
		if declared := pkg.Scope().Lookup(root); declared != nil {
			described[root] = bridge.New(declared.Type(), pkg, root)
		}
	}
	return described, nil
}

// describe returns the description of a root.
func (set *typeSet) describe(root string) (*bridge.Type, error) {
	described, err := set.described()
	if err == nil && described[root] == nil {
		err = errors.New("there is no type " + root)
	}
	return described[root], err
}

// protoRoots lists the roots that have a message, given or generated.
func (set *typeSet) protoRoots() []string {
	roots := slices.Concat(set.Roots, slices.Collect(maps.Keys(set.Protos)))
	slices.Sort(roots)
	return slices.Compact(roots)
}

func protoPackage(root string) string { return "bench." + protoprint.FieldName(strings.ToLower(root)) }
