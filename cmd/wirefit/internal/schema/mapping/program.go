// Package mapping runs the library on a user's real type, and returns what the library says:
// the schema, the numbers and keys of the fields, the bytes of a value, or its refusal. The
// command has no rules of its own for these.
//
// The type is linked into a small program, package typeserver, which is built in the user's
// module with the library that this command embeds. Nothing is written to their tree, but the
// init functions of their package run.
package mapping

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
)

//go:embed typeserver/*.go
var serverSources embed.FS

const mainSource = `package main

import (
	"reflect"

	user %q
	%q
)

func main() { typeserver.Serve(reflect.TypeFor[user.%s]()) }
`

// patience is how long the user's code may take to start, or to handle one record.
const patience = 2 * time.Minute

// A Program runs the library on one type. It is not safe for concurrent use.
type Program struct {
	user  *gotype.Loaded
	dir   string
	child *process.Child
	err   error // why the child has ended
}

// Build compiles and starts a Program, which the caller must close. The overlay comes from
// [Overlay]; with nil, the type is taken as it is.
func Build(ctx context.Context, user *gotype.Loaded, overlay map[string][]byte) (_ *Program, err error) {
	p := &Program{user: user}
	if overlay == nil {
		overlay = user.Overlay
	}
	if p.dir, err = os.MkdirTemp("", "wirefit-type-"); err != nil {
		return nil, err
	}
	path, err := p.compile(ctx, overlay)
	if err == nil {
		p.child, err = process.Start(process.Options{Path: path, Marker: typeserver.Marker})
	}
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("building %s with the library: %w", user.Package.Path(), err)
	}
	_ = os.RemoveAll(p.dir) // where a running program can be removed, a killed command leaves nothing
	return p, nil
}

func (p *Program) compile(ctx context.Context, overlay map[string][]byte) (executable string, err error) {
	// The go command compares its folder, with links resolved, with the path of go.work.
	dir, err := filepath.EvalSymlinks(p.dir)
	if err != nil {
		return "", err
	}
	module, err := gomodule.Open(ctx, p.user.ModuleDir)
	if err != nil {
		return "", err
	}
	defer module.Close()
	joined, err := module.JoinLibrary(ctx, dir, gomodule.Options{Packages: []string{p.user.Package.Path()}, Overlay: overlay})
	if err != nil {
		return "", err
	}
	server, _ := fs.Sub(serverSources, "typeserver") // the name is valid
	main := fmt.Appendf(nil, mainSource, p.user.Package.Path(), gomodule.Library+"/typeserver", p.user.Exported)
	if err := errors.Join(
		os.CopyFS(filepath.Join(joined.LibraryDir, "typeserver"), server),
		os.WriteFile(filepath.Join(joined.Dir, "main.go"), main, 0o600),
	); err != nil {
		return "", err
	}
	executable = filepath.Join(dir, "typeserver.exe") // Windows needs the ending
	build := []string{"build", "-o", executable}
	if !strings.Contains(strings.Join(joined.Env, " "), "-ldflags") {
		build = append(build, "-ldflags=-w") // debugging information takes most of the linker's time
	}
	_, err = joined.Run(ctx, append(build, ".")...)
	return executable, err
}

// Close ends the program, and removes its files.
func (p *Program) Close() {
	if p.child != nil {
		_ = p.child.Close() // it is killed
	}
	_ = os.RemoveAll(p.dir)
}

// Err returns why the program has ended before it was closed, if it has. Every later call
// returns the same error.
func (p *Program) Err() error { return p.err }

// A Refusal is an error of the library, or of the user's methods. The Program still works.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// ask returns a response with a [Refusal] too.
func (p *Program) ask(ctx context.Context, request *typeserver.Request) (response typeserver.Response, err error) {
	if p.err != nil {
		return response, p.err
	}
	p.child.Send(request)
	if err := p.child.Receive(ctx, patience, &response); err != nil {
		if p.err = err; ctx.Err() == nil {
			p.err = fmt.Errorf("running %s, whose init functions and methods must work here: %w", p.user.Package.Path(), err)
		}
		return response, p.err
	}
	if response.Err != "" {
		return response, Refusal(strings.ReplaceAll(response.Err, gotype.MainName+".", "main."))
	}
	return response, nil
}

// Write encodes a value of type t, in the form that package typeserver gives. Of each struct it
// writes only the fields that the value has, unless the struct writes itself.
func (p *Program) Write(ctx context.Context, t *Type, f typeserver.Format, value any) ([]byte, error) {
	response, err := p.ask(ctx, &typeserver.Request{Op: typeserver.Write, Type: t.index, To: f, Value: value})
	return response.Data, err
}

// Read decodes a value of type t.
func (p *Program) Read(ctx context.Context, t *Type, f typeserver.Format, data []byte) (any, error) {
	response, err := p.ask(ctx, &typeserver.Request{Op: typeserver.Read, Type: t.index, From: f, Data: data})
	return response.Value, err
}
