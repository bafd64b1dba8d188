package gotype

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// A lister runs "go list" in one folder.
type lister struct {
	gocmd.Runner
	listFlags []string
}

// explainMissingGo adds advice to [gocmd.ErrNotFound].
func explainMissingGo(err error) error {
	if errors.Is(err, gocmd.ErrNotFound) {
		return errors.New("reading a Go type needs the go command: install it from https://go.dev/dl/ and put its bin folder on your PATH")
	}
	return err
}

// A listedPackage is what "go list" says of a package.
type listedPackage struct {
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	InvalidGoFiles        []string
	IgnoredGoFiles        []string
	Imports               []string
	ImportMap             map[string]string
	Standard, DepOnly     bool
	Error                 *struct{ Err string }
	Module                *struct {
		Path, Dir, GoVersion string
		Main                 bool
	}
}

const listedFields = "ImportPath,Name,Dir,GoFiles,CgoFiles,InvalidGoFiles,IgnoredGoFiles,Imports,ImportMap,Standard,DepOnly,Error,Module"

// isOwn reports whether p is in the user's module or workspace.
func (p *listedPackage) isOwn() bool { return p.Module != nil && p.Module.Main }

// list returns packages after their dependencies.
func (l lister) list(ctx context.Context, args ...string) ([]*listedPackage, error) {
	out, err := l.Run(ctx, slices.Concat([]string{"list", "-e", "-json=" + listedFields}, l.listFlags, args)...)
	if err != nil {
		return nil, explainMissingGo(err)
	}
	var listed []*listedPackage
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		p := new(listedPackage)
		if err := d.Decode(p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		listed = append(listed, p)
	}
	return listed, nil
}
