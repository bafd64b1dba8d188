// Package tag writes Protobuf field numbers into the user's source. Package numbering chooses
// them; this one has the compiler and the library check the result.
package tag

import (
	"context"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/numbering"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Result is a change that has not been made yet.
type Result struct {
	*numbering.Result
	Name string // of the type
	// Refusal is the library's error for the type with its new tags, if Problems do not explain one.
	Refusal string
}

// Has reports whether there is a problem of one of the kinds.
func (r *Result) Has(kinds ...numbering.Kind) bool {
	return slices.ContainsFunc(r.Problems, func(p numbering.Problem) bool { return slices.Contains(kinds, p.Kind) })
}

// IsComplete reports whether the edits are all that the type needs in this build.
func (r *Result) IsComplete() bool {
	return r.Refusal == "" && !r.Has(numbering.Locked, numbering.Unmapped, numbering.Conflict)
}

// Plan numbers the type that spec names, as seen from dir. Previous may be nil. Plan writes
// nothing to the user's tree, but the init functions of the type's package run.
func Plan(ctx context.Context, dir, spec string, previous protoreflect.MessageDescriptor) (*Result, error) {
	user, err := gotype.Load(ctx, dir, spec)
	if err != nil {
		return nil, err
	}
	r := &Result{Name: user.Name}
	var neverNil []string
	nullable := func(field *types.Var) bool {
		neverNil = append(neverNil, field.Name())
		return false
	}
	if r.Result, err = numbering.Assign(user, numbering.Options{Previous: previous, Nullable: nullable}); err != nil {
		return nil, err
	}
	if len(neverNil) > 0 && previous == nil {
		r.Notes = append(r.Notes, "Encoding fails for a nil within "+text.List(neverNil, 5)+". Where one can occur, add the option nullable before any message is stored.")
	}
	if len(r.Edits) > 0 {
		if err := checkCompiles(ctx, user.ModuleDir, r.Edits); err != nil {
			return nil, err
		}
	}
	if r.IsComplete() {
		// A package may refuse to start outside its service, which says nothing about its tags.
		if r.Refusal, err = askLibrary(ctx, user, r.Edits); err != nil {
			r.Notes = append(r.Notes, "The library could not be run on the result: "+err.Error())
		}
	}
	return r, context.Cause(ctx)
}

// checkCompiles is needed because tags are part of a struct's type, wherever that has no name.
func checkCompiles(ctx context.Context, dir string, edits []files.Edit) error {
	m, err := gomodule.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer m.Close()
	after, err := gomodule.Compile(ctx, m.Runner, files.Contents(edits))
	if err != nil || len(after) == 0 {
		return err
	}
	before, err := gomodule.CompileUnchanged(ctx, m.Runner, after)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if _, failedBefore := before[name]; !failedBefore && after[name].Output != "" {
			return fmt.Errorf("with the tags, %s would not compile; convert the value there to the type that it is used as, and run this again: %w", name, after[name].Err())
		}
	}
	return nil
}

func askLibrary(ctx context.Context, user *gotype.Loaded, edits []files.Edit) (refusal string, err error) {
	program, err := mapping.Build(ctx, user, mapping.Overlay(user, edits))
	if err != nil {
		return "", err
	}
	defer program.Close()
	described, err := program.Describe(ctx, "")
	if err != nil {
		return "", err
	}
	return described.Proto.Refusal, nil
}
