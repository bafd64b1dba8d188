// Package generate does the work of wirefit schema: it makes a model of samples, a Go
// type or a .proto file, prints it, and checks what it printed against the samples.
package generate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// defaultPackage is that of Go code whose source suggests none.
const defaultPackage = "model"

// A Conflict is the error for a type that cannot keep the numbers of the previous file.
type Conflict struct{ error }

// A job is a request in progress.
type job struct {
	*Request
	Result
	model, old *schema.Model
	source     *protosource.Schema // where the model comes from a .proto file
	running    *mapping.Numbered   // where it comes from a Go type
	oldMessage protoreflect.MessageDescriptor
	goPackage  string // as the source suggests
}

// Write generates the file that a request asks for, and returns it. It closes the samples.
func Write(ctx context.Context, r *Request) (*Result, error) {
	defer r.Samples.Close()
	j := &job{Request: r}
	defer func() { j.running.Close() }()
	if r.Name != "" {
		if err := naming.CheckExported(r.Name); err != nil {
			return nil, fmt.Errorf("--name: %w", err)
		}
	}
	if err := naming.CheckPackage(r.Package, r.ToGo); r.Package != "" && err != nil {
		return nil, fmt.Errorf("--package: %w", err)
	}
	if err := j.read(ctx); err != nil {
		return nil, err
	}
	if r.Name != "" {
		j.model.Rename(r.Name)
	}
	write := j.writeProto
	if r.ToGo {
		write = j.writeGo
	}
	check, err := write()
	if j.running != nil && !j.ToGo {
		check = j.checkType(ctx)
	}
	if err == nil && j.hasSamples() {
		err = j.each(ctx, "checking", check.Add)
		j.Counted, j.Checked = check.Losses(), r.Samples.Total
	}
	j.Notes, j.Hints = slices.Concat(r.Samples.Notes, j.Notes), j.model.Hints
	return &j.Result, err
}

// A checker finds what one target loses of the samples.
type checker interface {
	Add(message []byte) error
	Losses() []loss.Count
}

func (j *job) writeGo() (_ checker, err error) {
	j.Losses = slices.Concat(j.model.Losses, j.model.GoLimits())
	j.Text, err = j.model.Go(schema.GoOptions{Package: cmp.Or(j.Package, j.goPackage, defaultPackage)})
	return j.model.CheckGo(), err
}

func (j *job) writeProto() (_ checker, err error) {
	if j.source != nil && j.source.Text == "" {
		return nil, fmt.Errorf("%s is not one .proto file, so there is no text to check and print; give --to go", j.Proto)
	}
	if j.source != nil {
		j.Text = []byte(j.source.Text)
		return j.model.CheckProto(j.source.Message, j.source.Types)
	}
	j.Losses, j.model.Package = j.model.Losses, cmp.Or(j.Package, j.model.Package)
	source, err := j.model.Proto()
	if err != nil {
		return nil, err
	}
	files, err := protofile.CompileBeside("schema.proto", source, j.model.Imports())
	if err != nil && j.old != nil && j.oldMessage.Syntax() != protoreflect.Proto3 {
		return nil, &Conflict{fmt.Errorf("cannot follow %s in proto3 (%w); edit it by hand, and check that with wirefit compat", j.Previous, err)}
	}
	if err != nil {
		return nil, fmt.Errorf("this type has no valid .proto file: %w", err)
	}
	j.Text = []byte(source)
	return j.model.CheckProto(files[0].Messages().Get(0), nil)
}

// each reads all samples once.
func (j *job) each(ctx context.Context, stage string, visit func([]byte) error) error {
	const between = 4096 // messages from one report to the next
	done := 0
	return j.Samples.Each(ctx, func(message []byte) error {
		if done++; done%between == 0 && j.Progress != nil {
			if total := j.Samples.Total; total > 0 {
				j.Progress(stage, done, total)
			} else {
				j.Progress(stage+" "+text.Count(done, "message"), 0, 1)
			}
		}
		return visit(message)
	})
}
