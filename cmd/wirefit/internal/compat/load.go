package compat

import (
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
	before, err := s.load(ctx, s.Old, s.New)
	if err != nil {
		return nil, err
	}
	after, err := s.load(ctx, s.New, s.Old)
	if err != nil {
		return nil, err
	}
	return Compare(before, after, options)
}

func (s Sources) load(ctx context.Context, source, other string) (*model.Schema, error) {
	if !isGoType(source) {
		return protomodel.Load(ctx, source, protomodel.Options{ImportPaths: s.ImportPaths, Beside: other, Stdin: s.Stdin, ProtoJSON: s.ProtoJSON})
	}
	loaded, err := gotype.Load(ctx, ".", source)
	if err != nil {
		return nil, err
	}
	return gomodel.Describe(source, loaded.Type, loaded.Positions)
}

// isGoType reports whether a source is not a path, and ends in an exported name.
func isGoType(source string) bool {
	_, err := os.Stat(source)
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Ext(source), "."), "[")
	return err != nil && token.IsExported(name) && !strings.EqualFold(name, "proto")
}
