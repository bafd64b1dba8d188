package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/captured"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// typesShown bounds the types of a capture that a sentence names.
const typesShown = 5

// A choice is one file of a capture.
type choice struct {
	index *captured.Index
	captured.File
}

// findType returns the Go type of the samples, if --type or a capture names it. It replaces
// each capture's folder among the paths with its file for that type.
func (o Input) findType(ctx context.Context, in *dataset) (user *gotype.Loaded, err error) {
	if o.GoType != "" {
		if user, err = gotype.Load(ctx, ".", o.GoType); err != nil {
			return nil, err
		}
	}
	var first *choice
	in.Paths = slices.Clone(in.Paths)
	for i, path := range in.Paths {
		chosen, err := o.choose(in, i, user, first)
		switch {
		case err != nil:
			return nil, err
		case chosen == nil:
		case first == nil:
			first = chosen
		case user == nil && !o.Untyped && chosen.GoType != first.GoType:
			return nil, fmt.Errorf("%s holds %s and %s holds %s; measure one type at a time",
				text.FileName(first.Name), text.Escape(first.GoType), text.FileName(path), text.Escape(chosen.GoType))
		}
	}
	if first != nil {
		in.captured = codecNamed(first.Codec)
	}
	if user != nil || first == nil || o.Untyped || o.Proto.Path != "" || o.infers() {
		return user, nil
	}
	return first.load(ctx, in)
}

// infers reports whether the options ask for inferred types.
func (o Input) infers() bool {
	return o.typesOnly || o.Schema.MapPaths != nil || o.Schema.StructPaths != nil
}

// choose returns the captured file that a path stands for, or nil. From a folder it takes the
// file of the user's type, or of the type chosen earlier, or else the first.
func (o Input) choose(in *dataset, path int, user *gotype.Loaded, earlier *choice) (*choice, error) {
	dir := in.Paths[path]
	if info, err := os.Stat(dir); err != nil || !info.IsDir() { // reading it reports the error
		if index, file := captured.Find(dir); file != nil && dir != standardStream {
			return &choice{index, *file}, nil
		}
		return nil, nil
	}
	index, err := captured.Read(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var names, fileNames []string
	for _, f := range index.Files {
		names, fileNames = append(names, text.Escape(f.GoType)), append(fileNames, text.Escape(f.Name))
	}
	i, wanted := 0, ""
	switch {
	case len(names) == 0:
		return nil, fmt.Errorf("the capture in %s has no messages", text.FileName(dir))
	case user != nil:
		i, wanted = o.fileOf(index, user), typeName(user, (*types.Package).Name)
	case earlier != nil:
		i, wanted = slices.IndexFunc(index.Files, func(f captured.File) bool { return f.Name == earlier.Name }), earlier.GoType
	case len(names) > 1 && o.Proto.Path != "":
		return nil, fmt.Errorf("the capture in %s has several types; name the file of one: %s", text.FileName(dir), text.List(fileNames, typesShown))
	case len(names) > 1:
		in.Notes = append(in.Notes, fmt.Sprintf("This is %s, the first type of the capture. For another, name its file: %s.", names[0], text.List(fileNames[1:], typesShown)))
	}
	if i < 0 {
		return nil, fmt.Errorf("the capture in %s has no messages of %s; it has %s", text.FileName(dir), text.Escape(wanted), text.List(names, typesShown))
	}
	in.Paths[path] = filepath.Join(dir, index.Files[i].Name)
	return &choice{index, index.Files[i]}, nil
}

// fileOf returns the index of the user's type, or -1. A generated message may have two files,
// of which the current codec reads one.
func (o Input) fileOf(index *captured.Index, user *gotype.Loaded) int {
	i := slices.IndexFunc(index.Files, func(f captured.File) bool { return holds(f, user) && codecNamed(f.Codec).Format == o.currentFormat })
	if i < 0 {
		i = slices.IndexFunc(index.Files, func(f captured.File) bool { return holds(f, user) })
	}
	return i
}

// codecNamed returns the zero Codec for a name that is not known.
func codecNamed(name string) codecs.Codec {
	if known, err := codecs.Select(codecs.All(), name); err == nil {
		return known[0]
	}
	return codecs.Codec{}
}

// holds reports whether a file has the messages of the user's type, which may be an alias.
func holds(f captured.File, user *gotype.Loaded) bool {
	qualifier := (*types.Package).Path
	if f.Type == "" {
		qualifier = (*types.Package).Name
	}
	compact := strings.NewReplacer(" ", "", "interface{}", "any").Replace
	return compact(cmp.Or(f.Type, f.GoType)) == compact(types.TypeString(types.Unalias(user.Type), qualifier))
}

// load returns nil if the capture could not name the type.
func (c *choice) load(ctx context.Context, in *dataset) (*gotype.Loaded, error) {
	if c.Type == "" {
		in.Notes = append(in.Notes, fmt.Sprintf("The messages are of %s, which --type cannot name, so their type was inferred.", text.Escape(c.GoType)))
		return nil, nil
	}
	dir := c.index.Dir
	if _, err := os.Stat(dir); err != nil { // it was captured on another machine
		dir = "."
	}
	user, err := gotype.Load(ctx, dir, c.Type)
	if err != nil {
		return nil, fmt.Errorf("the captured type %s: %w; run this in its module, or give %s on standard input to infer a type",
			text.Escape(c.GoType), err, text.FileName(c.Name))
	}
	return user, nil
}
