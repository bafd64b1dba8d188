// Package generate does the work of wirefit schema: it makes a blueprint of samples, a Go
// type or a .proto file, prints it, and checks what it printed against the samples.
package generate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protoinput"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// defaultPackage is that of Go code whose source suggests none.
const defaultPackage = "model"

// A Request says what to write, and from what.
type Request struct {
	// The type comes from GoType or Proto, and with neither is inferred from the samples.
	Samples records.Stream
	Forms   infer.Options
	GoType  string
	Proto   string

	Previous    string   // a .proto file; it does not go with Proto
	Message     string   // in Proto or Previous
	ImportPaths []string // likewise

	ToGo          bool
	Name, Package string

	Progress func(stage string, done, total int) // may be nil
}

// A Conflict is a type that cannot follow the previous one.
type Conflict struct{ error }

// A job is a request that is being carried out.
type job struct {
	*Request
	Result
	plan, old *schema.Blueprint
	source    *protoinput.Schema // where the plan comes from a .proto file
	oldSyntax protoreflect.Syntax
	goPackage string // as the source suggests
}

// Write carries out a request.
func Write(ctx context.Context, r *Request) (*Result, error) {
	defer r.Samples.Close()
	j := &job{Request: r}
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
		j.plan.Rename(r.Name)
	}
	write := j.writeProto
	if r.ToGo {
		write = j.writeGo
	}
	check, err := write()
	if err == nil && j.hasSamples() {
		err = j.each(ctx, "checking", check.Add)
		j.Counted, j.Checked = check.Losses(), r.Samples.Total
	}
	j.Notes, j.Hints = slices.Concat(r.Samples.Notes, j.Notes), j.plan.Hints
	return &j.Result, err
}

// A checker finds what one target loses of the samples.
type checker interface {
	Add(message []byte) error
	Losses() []loss.Count
}

func (j *job) writeGo() (_ checker, err error) {
	j.Losses = slices.Concat(j.plan.Losses, j.plan.GoLimits())
	j.Text, err = j.plan.Go(cmp.Or(j.Package, j.goPackage, defaultPackage))
	return j.plan.Survey(), err
}

func (j *job) writeProto() (_ checker, err error) {
	if j.source != nil {
		j.Text = []byte(j.source.Text)
		return j.plan.RoundTrip(j.source.Message, j.source.Types)
	}
	j.Losses, j.plan.Package = j.plan.Losses, cmp.Or(j.Package, j.plan.Package)
	text, err := j.plan.Proto()
	if err != nil {
		return nil, err
	}
	files, err := protofile.CompileBeside("schema.proto", text, j.plan.Imports())
	if err != nil && j.old != nil && j.oldSyntax != protoreflect.Proto3 {
		return nil, &Conflict{fmt.Errorf("cannot follow %s in proto3 (%w); edit it by hand, and check that with wirefit compat", j.Previous, err)}
	}
	if err != nil {
		return nil, fmt.Errorf("this type has no valid .proto file: %w", err)
	}
	j.Text = []byte(text)
	return j.plan.RoundTrip(files[0].Messages().Get(0), nil)
}

func (j *job) hasSamples() bool { return len(j.Samples.Paths) > 0 }

// each reads all samples once.
func (j *job) each(ctx context.Context, stage string, visit func([]byte) error) error {
	const between = 4096 // messages from one report to the next
	done := 0
	return j.Samples.Each(ctx, func(message []byte) error {
		if done++; done%between == 0 && j.Progress != nil {
			if total := j.Samples.Total; total > 0 {
				j.Progress(stage, done, total)
			} else {
				j.Progress(stage+" "+records.Count(done, "message"), 0, 1)
			}
		}
		return visit(message)
	})
}
