package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/cli"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// A file is one of an archive, by its slash-separated name.
type file struct {
	name string
	data []byte
	mode fs.FileMode
}

// commonFiles are those that every platform gets: the manual, the samples that it uses,
// and the completions, under the names by which the shells find them.
func commonFiles(ctx context.Context) (files []file, err error) {
	names, err := git(ctx, "ls-files", "LICENSE", "README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs",
		"json/doc.go", "json/v2/doc.go", "msgpack/doc.go", "proto/doc.go", "protojson/doc.go",
		"httpcodec/doc.go", "rpc/doc.go", "arena/arena.go",
		"examples/order.proto", "examples/orders.ndjson")
	if err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(names, "\n") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, data, 0o644})
	}
	for _, script := range []struct{ shell, name string }{
		{"bash", "wirefit.bash"}, {"zsh", "_wirefit"}, {"fish", "wirefit.fish"}, {"powershell", "wirefit.ps1"},
	} {
		var text bytes.Buffer
		if cli.Run(ctx, cli.Env{Stdout: &text, Stderr: os.Stderr}, []string{"completion", script.shell}) != 0 {
			return nil, fmt.Errorf("no completions for %s", script.shell)
		}
		files = append(files, file{"completions/" + script.name, text.Bytes(), 0o644})
	}
	return files, nil
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying)`)

// licences gathers those of Go and of the modules that are linked into the command, which
// ask to go along with it.
func licences(ctx context.Context, tool gocmd.Runner) (file, error) {
	modules, err := tool.Run(ctx, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", command)
	if err != nil {
		return file{}, err
	}
	goroot, err := tool.Run(ctx, "env", "GOROOT")
	if err != nil {
		return file{}, err
	}
	var text []byte
	for _, line := range append([]string{"Go " + strings.TrimSpace(string(goroot))}, slices.Compact(slices.Sorted(strings.SplitSeq(strings.TrimSpace(string(modules)), "\n")))...) {
		name, dir, _ := strings.Cut(line, " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return file{}, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
				licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
				if err != nil {
					return file{}, err
				}
				text = fmt.Appendf(text, "== %s: %s\n\n%s\n", name, entry.Name(), licence)
			}
		}
	}
	return file{"THIRD_PARTY_LICENSES", text, 0o644}, nil
}
