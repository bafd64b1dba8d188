package generate

import (
	"context"
	"errors"
	"fmt"
	"go/types"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/numbering"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// readType takes the model from the library, which runs on the user's type.
func (j *job) readType(ctx context.Context) error {
	user, err := gotype.Load(ctx, ".", j.GoType)
	if err != nil {
		return err
	}
	j.goPackage = user.Package.Name()
	nullable := map[*types.Var]bool{}
	model, err := j.askLibrary(ctx, user, nullable)
	if err == nil && j.hasSamples() && !j.running.Proto.Generated {
		model, err = j.fitToSamples(ctx, user, model, nullable)
	} else if err == nil && !j.ToGo {
		model.HintAtAssumptions()
	}
	if err != nil {
		return err
	}
	j.model = model.Model
	j.noteNumbers(user.Name, len(nullable) > 0 || j.old != nil)
	j.noteOwnJSON(model.OwnJSON)
	return j.upgrade(nil)
}

// askLibrary starts the program for the type, with the numbers that wirefit tag would add.
func (j *job) askLibrary(ctx context.Context, user *gotype.Loaded, nullable map[*types.Var]bool) (_ *mapping.Model, err error) {
	if j.Progress != nil {
		j.Progress("building "+user.Package.Path(), 0, 1)
	}
	j.running.Close()
	options := numbering.Options{Previous: j.oldMessage, Nullable: func(field *types.Var) bool { return nullable[field.Origin()] }}
	j.running, err = mapping.Number(ctx, user, options)
	if _, ok := errors.AsType[mapping.Conflict](err); ok {
		return nil, &Conflict{fmt.Errorf("cannot follow %s: %w", j.Previous, err)}
	} else if err != nil {
		return nil, err
	}
	switch proto := j.running.Proto; {
	case proto.Message == nil:
		return nil, fmt.Errorf("%s is generated without a descriptor; name its .proto file instead", user.Name)
	case proto.Generated && j.old != nil:
		return nil, fmt.Errorf("%s is generated, and has its numbers already; compare the .proto files by wirefit compat", user.Name)
	}
	return j.running.Model(user.Name, func(path string) bool { return !j.old.HasInteger(path) })
}

// fitToSamples asks the library again if a field that gets its number here must be nullable.
func (j *job) fitToSamples(ctx context.Context, user *gotype.Loaded, model *mapping.Model, nullable map[*types.Var]bool) (*mapping.Model, error) {
	check := model.CheckGo()
	if err := j.each(ctx, "reading", check.Add); err != nil {
		return nil, err
	}
	known := len(nullable)
	for field, declared := range model.Vars {
		if declared != nil && check.SawNil(field) && j.running.Numbers.Tags[declared.Origin()] != "" {
			nullable[declared.Origin()] = true
		}
	}
	if len(nullable) == known {
		check.ApplyToModel()
		return model, nil
	}
	model, err := j.askLibrary(ctx, user, nullable)
	if err != nil {
		return nil, err
	}
	return j.fitToSamples(ctx, user, model, nullable)
}

func (j *job) noteNumbers(name string, needsFile bool) {
	numbers := j.running.Numbers
	if len(numbers.Edits) > 0 && !j.ToGo {
		command := "wirefit tag --type"
		if needsFile {
			command += ", with this file as --previous,"
		}
		j.Notes = append(j.Notes, fmt.Sprintf("%s needs these numbers in protobuf tags before wirefit/proto can write it; %s adds them.", name, command))
	}
	for _, problem := range numbers.Problems {
		if problem.Kind == numbering.Locked {
			j.Notes = append(j.Notes, problem.String()+".")
		}
	}
}

// noteOwnJSON says what only the user's type can do. A copy of it in Go loses that.
func (j *job) noteOwnJSON(places []schema.Note) {
	const few = 5
	if j.ToGo {
		j.model.Losses = append(j.model.Losses, places...)
		return
	}
	var paths []string
	for _, place := range places {
		paths = append(paths, place.Path)
	}
	if paths != nil {
		j.Notes = append(j.Notes, fmt.Sprintf("The file describes the bytes, but not the JSON, of %s. To convert messages, use wirefit convert --type, not --proto.", text.List(paths, few)))
	}
}

// A typeCheck takes samples through the user's type to Protobuf and back.
type typeCheck struct {
	convert func(message []byte) ([]byte, []loss.Error, error)
	model   *schema.Model
	losses  loss.Counter
}

func (j *job) checkType(ctx context.Context) *typeCheck {
	conversion := mapping.Conversion{Program: j.running.Program, From: typeserver.JSON, To: typeserver.Proto}
	return &typeCheck{model: j.model, convert: func(message []byte) ([]byte, []loss.Error, error) { return conversion.Convert(ctx, message) }}
}

func (c *typeCheck) Add(message []byte) error {
	_, lost, err := c.convert(message)
	if refusal, ok := errors.AsType[mapping.Refusal](err); ok {
		return c.losses.Add(jsonwalk.Root, "the type refuses the message: "+refusal.Error())
	}
	for _, l := range lost {
		_ = c.losses.Add(c.model.GeneralPath(l.Path), l.Reason) // this Counter accepts all
	}
	return err
}

func (c *typeCheck) Losses() []loss.Count { return c.losses.Counts() }
