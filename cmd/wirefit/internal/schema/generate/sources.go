package generate

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// read makes the model.
func (j *job) read(ctx context.Context) error {
	if j.Previous != "" {
		if err := j.readPrevious(ctx); err != nil {
			return fmt.Errorf("--previous: %w", err)
		}
	}
	switch {
	case j.Proto != "":
		return j.readProto(ctx)
	case j.GoType != "":
		return j.readType(ctx)
	}
	return j.infer(ctx)
}

func (j *job) sourceAt(path string) protosource.Source {
	return protosource.Source{Path: path, ImportPaths: j.ImportPaths, Stdin: j.Samples.Options.Stdin}
}

func (j *job) readPrevious(ctx context.Context) error {
	old, err := j.sourceAt(j.Previous).Open(ctx, j.Message)
	if err != nil {
		return err
	}
	if j.old, err = schema.FromMessage(old.Message); err != nil {
		return err
	}
	if !j.ToGo {
		j.LeftOut = j.old.LeftOut(old.Message.ParentFile(), old.Text)
	}
	j.oldMessage = old.Message
	j.goPackage = goPackageOf(old.Message.ParentFile())
	return nil
}

// readProto takes all of the file, unless one message is named or has samples.
func (j *job) readProto(ctx context.Context) (err error) {
	if j.Message != "" || j.hasSamples() {
		if j.source, err = j.sourceAt(j.Proto).Open(ctx, j.Message); err == nil {
			j.model, err = schema.FromMessage(j.source.Message)
		}
	} else if j.source, err = j.sourceAt(j.Proto).OpenFirst(ctx); err == nil {
		j.model, err = schema.FromFile(j.source.Message.ParentFile())
	}
	if err == nil {
		j.goPackage = goPackageOf(j.source.Message.ParentFile())
	}
	return err
}

var version = regexp.MustCompile(`^v\d`)

// goPackageOf returns the name that a file suggests for a Go package, or nothing.
func goPackageOf(file protoreflect.FileDescriptor) string {
	names := strings.Split(strings.ToLower(string(file.Package())), ".")
	if options, ok := file.Options().(*descriptorpb.FileOptions); ok {
		importPath, name, _ := strings.Cut(options.GetGoPackage(), ";")
		names = append(names, path.Base(importPath), name)
	}
	for _, name := range slices.Backward(names) {
		if naming.CheckPackage(name, true) == nil && !version.MatchString(name) {
			return name
		}
	}
	return ""
}

func (j *job) infer(ctx context.Context) error {
	options := j.Inference
	if options.Name = j.Name; j.old != nil {
		options.Name = cmp.Or(j.Name, j.old.Name)
	}
	inference, err := infer.Start(options)
	if err != nil {
		return err
	}
	var check *schema.GoCheck
	visit := inference.Add
	if j.old != nil {
		check = j.old.CheckGo()
		visit = func(message []byte) error { return cmp.Or(inference.Add(message), check.Add(message)) }
	}
	if err := j.each(ctx, "reading", visit); err != nil {
		return err
	}
	if j.model, err = inference.Model(j.old); err != nil {
		return err
	}
	return j.upgrade(check)
}

func (j *job) upgrade(check *schema.GoCheck) (err error) {
	if j.old == nil {
		return nil
	}
	if j.Changes, err = j.model.UpgradeFrom(j.old, check); err != nil {
		return &Conflict{fmt.Errorf("cannot follow %s: %w", j.Previous, err)}
	}
	return nil
}
