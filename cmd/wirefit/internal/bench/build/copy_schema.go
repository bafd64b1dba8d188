package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// This file asks the library for the schema from which the Protobuf peers' code is generated.

const describeMain = harnessDir + "/describe"

// A schemaSource runs the library on the measured types. Nothing is built until it is asked.
type schemaSource struct {
	user func() (*mapping.Description, error)
	// listed prints the schema of a root as [protoPlainCopy] lists it.
	listed func(root, pkg string) (string, error)
}

func (b *Builder) newSchemaSource(ctx context.Context) schemaSource {
	describer := sync.OnceValues(func() (*Program, error) {
		p := b.NewProgram(codecs.PlainProto()).WithMain(describeMain)
		return p, b.Build(ctx, []*Program{p})
	})
	printed := map[string]string{}
	return schemaSource{
		user: sync.OnceValues(func() (*mapping.Description, error) {
			b.observer.Progress("asking for the schema of "+b.types.User.Name, 0, 1)
			return b.types.Describe(ctx)
		}),
		listed: func(root, pkg string) (string, error) {
			p, err := describer()
			if key := root + " " + pkg; err == nil && printed[key] == "" {
				printed[key], err = b.printSchema(ctx, p, root, pkg)
			}
			return printed[root+" "+pkg], err
		},
	}
}

// A missingProgram is the reason why a program that others need was not built.
type missingProgram string

func (reason missingProgram) Error() string { return string(reason) }

func (b *Builder) printSchema(ctx context.Context, describer *Program, root, pkg string) (string, error) {
	if describer.Path == "" {
		return "", missingProgram(describer.Reason)
	}
	file := filepath.Join(b.cache.Dir, "schema.proto")
	if out, err := exec.CommandContext(ctx, describer.Path, root, pkg, file).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s (%w)", strings.TrimSpace(string(out)), err)
	}
	text, err := os.ReadFile(file)
	return string(text), err
}

// whyUntaken is the reason of a program whose sources could not be made.
func whyUntaken(err error) string {
	if _, missing := errors.AsType[missingProgram](err); missing {
		return err.Error()
	}
	return "cannot take the type: " + err.Error()
}

// needsMirror reports whether wirefit/proto runs on a root's mirror. For a user's type, refusal
// says why it cannot run on the type itself.
func (set *typeSet) needsMirror(root string) (needed bool, refusal string, err error) {
	if set.User != nil {
		d, err := set.schemas.user()
		if err != nil {
			return false, "", err
		}
		return d.Proto.Refusal != "", d.Proto.Refusal, nil
	}
	t, err := set.describe(root)
	return err == nil && !t.HasTags(), "", err
}

// schema returns the .proto file that the library prints for a root, and the files that it
// imports. The package of a user's own type is always [protoPackage].
func (set *typeSet) schema(root, pkg string) (text string, imports protofile.Files, err error) {
	mirrored, _, err := set.needsMirror(root)
	if err != nil {
		return "", nil, err
	}
	if set.User == nil || mirrored {
		text, err = set.schemas.listed(root, pkg)
		return text, nil, err
	}
	d, _ := set.schemas.user() // needsMirror has had its error
	return d.Proto.Text, protofile.Files{d.Proto.Message.ParentFile()}.WithImports()[1:], nil
}

// derive returns the message of a root that has none given, in the Protobuf package pkg. Its
// file has that name too, so that one program can hold two.
func (set *typeSet) derive(root, pkg string) (p Proto, err error) {
	text, imports, err := set.schema(root, pkg)
	if err != nil {
		return p, err
	}
	if p.Files, err = protofile.CompileBeside(pkg+".proto", text, imports); err != nil {
		return p, err
	}
	message := p.Files[0].Messages().Get(0)
	p.Message, p.Code = message.FullName(), root
	t, err := set.describe(root)
	if err != nil {
		return p, err
	}
	if mirrored, _, _ := set.needsMirror(root); mirrored {
		p.binding, err = t.BindMirror(message)
	} else {
		p.binding, err = t.Bind(message, set.Tags)
	}
	return p, err
}
