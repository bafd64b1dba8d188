// Package protomodel describes .proto files for a comparison. Their messages are run by
// protobuf-go, and as JSON and MessagePack as wirefit convert runs them.
package protomodel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Load compiles the old version and the new. With protoJSON, JSON is Protobuf's canonical one.
func Load(ctx context.Context, sources [2]protosource.Source, protoJSON bool) (schemas [2]*model.Schema, err error) {
	var trees [2]*protosource.Tree
	for i, from := range sources {
		from.Beside = sources[1-i].Path
		if trees[i], err = from.Compile(ctx); errors.Is(err, protosource.ErrNoFiles) {
			return schemas, fmt.Errorf("%w; for a Go type, add its name: %s.Order", err, from.Path)
		} else if err != nil {
			return schemas, err
		}
	}
	for i, tree := range trees {
		tree.Borrowed = slices.DeleteFunc(tree.Borrowed, func(path string) bool { return !trees[1-i].HasRead(path) })
		if schemas[i], err = Describe(files.DisplayName(sources[i].Path), tree, protoJSON); err != nil {
			return schemas, err
		}
	}
	return schemas, nil
}

// Describe returns one version.
func Describe(name string, tree *protosource.Tree, protoJSON bool) (*model.Schema, error) {
	s, err := describe(name, tree.Files, tree.Locate, protoJSON)
	if err != nil {
		return nil, err
	}
	omit := func(reason string, paths []string) {
		if len(paths) > 0 {
			s.Omissions = append(s.Omissions, "Not compared, since "+reason+": "+text.List(paths, 3))
		}
	}
	omit("buf's configuration leaves them out", tree.Excluded)
	omit("links to folders are not followed", tree.Links)
	omit(name+" has no copy of its own", tree.Borrowed)
	if tree.Uncommented && !protoJSON {
		s.Omissions = append(s.Omissions, name+" has no comments, so it is taken to have no wirefit: marks; protoc keeps them with --include_source_info")
	}
	return s, nil
}
