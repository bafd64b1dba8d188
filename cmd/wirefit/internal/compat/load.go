package compat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/gomodel"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/protomodel"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// Sources name the two schemas to compare: .proto files, folders of them, or Go types.
type Sources struct {
	Old, New string // "-" is standard input

	// These apply to .proto files.
	ImportPaths []string
	ProtoJSON   bool // JSON is Protobuf's canonical mapping
	Stdin       io.Reader
}

// CheckExist returns an error for a source that is neither a path nor the name of a Go type.
func (s Sources) CheckExist() error {
	for _, source := range []string{s.Old, s.New} {
		if _, err := os.Stat(source); err != nil && source != "-" && !isGoType(source) {
			return fmt.Errorf("cannot read %s: %w", source, errors.Unwrap(err))
		}
	}
	return nil
}

// Check returns an error if the sources do not go with each other, or with the options.
func (s Sources) Check(options Options) error {
	switch isGo := isGoType(s.Old); {
	case isGo != isGoType(s.New):
		return errors.New("a Go type can only be compared with another; wirefit schema --type prints its .proto")
	case isGo && (options.Messages != nil || s.ImportPaths != nil || s.ProtoJSON):
		return errors.New("--message, --proto-path and --protojson are for .proto files")
	}
	return nil
}

// Run loads the two schemas, and calls [Compare].
func Run(ctx context.Context, s Sources, options Options) (*Report, error) {
	if isGoType(s.Old) {
		return compareGoTypes(ctx, [2]string{s.Old, s.New}, options)
	}
	source := func(path string) protosource.Source {
		return protosource.Source{Path: path, ImportPaths: s.ImportPaths, Stdin: s.Stdin}
	}
	schemas, err := protomodel.Load(ctx, [2]protosource.Source{source(s.Old), source(s.New)}, s.ProtoJSON)
	if err != nil {
		return nil, err
	}
	return Compare(schemas[0], schemas[1], options)
}

// compareGoTypes finds both types before it builds either, so that a mistake shows at once.
func compareGoTypes(ctx context.Context, sources [2]string, options Options) (_ *Report, err error) {
	var users [2]*gotype.Loaded
	for i, source := range sources {
		if users[i], err = gotype.Load(ctx, ".", source); err != nil {
			return nil, err
		}
		if gotype.IsGenerated(users[i].Type) {
			return nil, fmt.Errorf("%s is generated from a .proto file; compare the two versions of that", source)
		}
	}
	var programs [2]*mapping.Program
	var schemas [2]*model.Schema
	for i, user := range users {
		if programs[i], err = mapping.Build(ctx, user, nil); err != nil {
			return nil, err
		}
		defer programs[i].Close()
		types, err := programs[i].Types(ctx)
		if err != nil {
			return nil, err
		}
		if schemas[i], err = gomodel.Describe(ctx, sources[i], programs[i], types[0], user.Positions); err != nil {
			return nil, err
		}
	}
	report, err := Compare(schemas[0], schemas[1], options)
	// To the comparison, a program that has ended looks like values that cannot be written.
	return report, cmp.Or(programs[0].Err(), programs[1].Err(), err)
}

// isGoType reports whether a source is not a path, and has the form of a type's name. An
// unexported name must follow a folder, since it looks like the ending of a file.
func isGoType(source string) bool {
	if _, err := os.Stat(source); err == nil {
		return false
	}
	if strings.HasSuffix(source, "]") {
		return true
	}
	name := strings.TrimPrefix(filepath.Ext(source), ".")
	folder, err := os.Stat(strings.TrimSuffix(source, "."+name))
	return (token.IsExported(name) || token.IsIdentifier(name) && err == nil && folder.IsDir()) && !strings.EqualFold(name, "proto")
}
