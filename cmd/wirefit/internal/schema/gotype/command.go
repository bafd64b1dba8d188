package gotype

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// A goCommand runs the user's go command in one folder.
type goCommand struct {
	dir       string
	env       []string
	listFlags []string
}

func (g goCommand) run(ctx context.Context, args ...string) ([]byte, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return nil, errors.New("reading a Go type needs the go command: install it from https://go.dev/dl/ and put its bin folder on your PATH")
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Stderr = g.dir, &stderr
	cmd.Env = append(cmd.Environ(), g.env...)
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && stderr.Len() > 0:
		return nil, fmt.Errorf("go %s: %s", args[0], complaint(stderr.String()))
	case err != nil:
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}

// decode runs a command that prints one JSON value.
func (g goCommand) decode(ctx context.Context, v any, args ...string) error {
	out, err := g.run(ctx, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, v)
}

// A listedPackage is what "go list" says of a package.
type listedPackage struct {
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	ImportMap             map[string]string
	Standard, DepOnly     bool
	Error                 *struct{ Err string }
	Module                *struct {
		Path, Dir string
		Main      bool
	}
}

const listedFields = "ImportPath,Name,Dir,GoFiles,CgoFiles,ImportMap,Standard,DepOnly,Error,Module"

// isOwn reports whether p is in the user's module or workspace.
func (p *listedPackage) isOwn() bool { return p.Module != nil && p.Module.Main }

// list returns packages after their dependencies.
func (g goCommand) list(ctx context.Context, args ...string) ([]*listedPackage, error) {
	out, err := g.run(ctx, slices.Concat([]string{"list", "-e", "-json=" + listedFields}, g.listFlags, args)...)
	if err != nil {
		return nil, err
	}
	var listed []*listedPackage
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		p := new(listedPackage)
		if err := d.Decode(p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		listed = append(listed, p)
	}
	return listed, nil
}

// complaint puts the first lines of the go command's reason on one line.
func complaint(output string) string {
	const most = 3
	var lines []string
	for line := range strings.Lines(output) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "go: ")
		if line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "downloading ") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[:min(len(lines), most)], " ")
}
